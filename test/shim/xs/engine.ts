// test/support/engine.ts as a suite sees it on XS. `testHost` comes from xsnap.ts or from ../mcsim/main.js.
export const engineName = globalThis.testHost.engineName;
export const readShared = globalThis.testHost.readShared;
export const liveHeapBytes = globalThis.testHost.liveHeapBytes;
export const heapWatch = globalThis.testHost.heapWatch;

export function skipped(what, why) {
  console.log(`skipped: ${what} (${why})`);
}
