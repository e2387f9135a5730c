import { parentPort, workerData } from "node:worker_threads";
import { liveHeapBytes } from "../support/engine";
import { trial } from "./trial";

const WARM_UP_INPUTS = 1000;
const MAX_LEAK_BYTES = 2 << 20;

/** The thread that `fuzz` watches. It says which seed it is on before each input. */
export async function work(targets) {
  const { name, first, last, current } = workerData;
  // V8 goes on compiling for tens of thousands of inputs, and its code is in the heap.
  const warmAt = first + Math.max(WARM_UP_INPUTS, (last - first) >> 2);
  let baseline = Infinity;
  for (let seed = first; seed <= last; seed++) {
    Atomics.store(current, 0, seed);
    if (await trial(targets[name], seed)) Atomics.add(current, 1, 1);
    if (seed === warmAt) baseline = liveHeapBytes();
  }
  const growth = liveHeapBytes() - baseline;
  if (growth > MAX_LEAK_BYTES) throw new Error(`The inputs up to this one left ${growth} bytes in the heap.`);
  parentPort.postMessage("done");
}
