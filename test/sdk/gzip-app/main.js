// Traces what an open gzip decoder and an open mask hold, and what is left when they are closed.
/* global native */
import { Mask } from "porthole/credentials/mask";
import { Heap } from "porthole/moddable/heap";
import { createPorts } from "porthole/moddable/host";

const CHIP_SLOT_BYTES = 16;
/** The start of a stream, which decodes to enough to fill the window. */
const OPENING =
  "1f8b0800000000000203edc13101000000c2a0f54fed650ba00000000000000000000000000000000000000000000000000000000000000000000000000000";

function used() {
  Heap.freeBytes();
  const heap = -Heap.freeBytes() - Heap.freeSlots() * CHIP_SLOT_BYTES;
  return { heap, system: native("xs_mallocated").call(undefined) };
}

function measure(open) {
  const input = Uint8Array.fromHex(OPENING);
  const next = { write: () => true };
  open(next).close();
  const idle = used();
  const sink = open(next);
  sink.write(input);
  const busy = used();
  sink.close();
  return { heap: busy.heap - idle.heap, system: busy.system - idle.system, left: used().system - idle.system };
}

function maskOf(count, chars) {
  return (next) => new Mask(Array.from({ length: count }, (_, at) => `k${at}-`.padEnd(chars, "abc123"))).stream(next);
}

export default function main() {
  const { inflate, sha256 } = createPorts();
  const figures = { gzip: measure(inflate), oneSecret: measure(maskOf(1, 48)), eightSecrets: measure(maskOf(8, 512)) };
  trace(`=${JSON.stringify({ ...figures, hasSha256: !!sha256 })}\n`);
}
