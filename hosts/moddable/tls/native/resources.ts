// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- mcconfig compiles each file on its own
/// <reference path="./sdk.d.ts" />
import Resource from "Resource";
import "ResourceIterator";
import { SEQUENCE } from "../x509/der";
import type { RootSource } from "../x509/roots";

const PREFIX = "root-";
/** PEM has to come into the heap to be decoded. DER is read in flash, and may be of any size. */
const MAX_PEM_BYTES = 4096;

/** The app's resources whose names start with `root-`. No other certificate in the app is trusted. */
export function* rootResources(): Generator<RootSource> {
  for (const name of Resource as unknown as Iterable<string>)
    if (name.startsWith(PREFIX)) yield { name, read: () => read(name) };
}

function read(name: string): string | Uint8Array {
  const bytes = new Uint8Array(new Resource(name) as unknown as ArrayBuffer);
  if (bytes[0] === SEQUENCE) return bytes;
  if (bytes.length > MAX_PEM_BYTES) throw new RangeError("too long for PEM");
  return String.fromArrayBuffer(new Uint8Array(bytes).buffer);
}

// The linker leaves a generator's prototype in RAM unless it is frozen.
Object.freeze(rootResources.prototype);
