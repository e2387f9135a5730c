import type { Charset } from "porthole/base/ports";
import { eastAsianCharset } from "porthole/read/charsets/east-asian/decoders";
import Resource from "Resource";

const TABLES = "east-asian-charsets.bin";

export default function charsets(name: string): Charset | undefined {
  // The firmware's debug build for a chip has no room for them.
  if (!Resource.exists(TABLES)) return undefined;
  return eastAsianCharset(name, () => new Uint8Array(new Resource(TABLES) as unknown as ArrayBuffer));
}
