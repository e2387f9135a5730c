// Traces what an open gzip decoder holds, and what is left when it is closed.
/* global native */
import { Pipe } from "porthole/base/stage";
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
  const [input, output] = [new Pipe(), new Pipe()];
  const opening = Uint8Array.fromHex(OPENING);
  open("gzip").close();
  const idle = used();
  const stage = open("gzip");
  input.bytes = opening;
  while (stage.step(input, output, { left: Infinity }) !== "input") output.take();
  const busy = used();
  stage.close();
  return { heap: busy.heap - idle.heap, system: busy.system - idle.system, left: used().system - idle.system };
}

export default function main() {
  const { inflate, sha256 } = createPorts();
  const figures = { gzip: measure(inflate) };
  trace(`=${JSON.stringify({ ...figures, hasSha256: !!sha256 })}\n`);
}
