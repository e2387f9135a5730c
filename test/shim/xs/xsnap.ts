// What a suite needs of xsnap, which has `setImmediate` and no other timer.
declare function issueCommand(request: ArrayBufferLike): ArrayBuffer;
declare function liveHeapBytes(): number;
declare function watchHeap(slots: number, bytes: number, stepSlots: number, stepBytes: number): void;
declare function heapPeak(): object;

function readShared(path) {
  // The first byte says whether the file exists.
  const reply = new Uint8Array(issueCommand(new TextEncoder().encode(path).buffer));
  return reply[0] ? reply.slice(1) : undefined;
}

function setTimeout(callback, delayMs = 0, ...args) {
  const timer = { due: Date.now() + delayMs, cleared: false };
  setImmediate(function poll() {
    if (timer.cleared) return;
    if (Date.now() >= timer.due) callback(...args);
    else setImmediate(poll);
  });
  return timer;
}

function clearTimeout(timer) {
  if (timer) timer.cleared = true;
}

const heapWatch = { start: watchHeap, stop: heapPeak };
const testHost = { engineName: "xs", readShared, liveHeapBytes, heapWatch };
Object.assign(globalThis, { setTimeout, clearTimeout, testHost });
