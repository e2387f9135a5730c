import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Charset } from "../../modules/base/ports";
import { eastAsianCharset } from "../../modules/read/charsets/east-asian/decoders";

// This file runs from hosts/node, or compiled, from dist/hosts/node.
const ROOT = join(__dirname, existsSync(join(__dirname, "../../package.json")) ? "../.." : "../../..");

export function readCharsetTables(): Uint8Array {
  return readFileSync(join(ROOT, "modules/read/charsets/east-asian/data/east-asian-charsets.bin"));
}

export function charsets(name: string): Charset | undefined {
  return eastAsianCharset(name, readCharsetTables);
}
