import Resource from "Resource";
import type { Charset } from "porthole/charsets/charset";
import { eastAsianCharset } from "porthole/charsets/east-asian/decoders";

export default function charsets(name: string): Charset | undefined {
  return eastAsianCharset(
    name,
    () => new Uint8Array(new Resource("east-asian-charsets.bin") as unknown as ArrayBuffer),
  );
}
