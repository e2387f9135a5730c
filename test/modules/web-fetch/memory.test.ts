import { test } from "uvu";
import * as assert from "uvu/assert";
import { engineName, liveHeapBytes } from "../../support/engine";
import { assertHas } from "../../support/fake-device";
import { streamingConnect, STREAMS } from "./streams";
import { webDevice } from "./support";

/** XS is exact but for the clock's queue. Node compiles code as it goes. */
const SLACK_BYTES = engineName === "node" ? 1_000_000 : 1024;

/** The SDK's XS leaves some garbage for a second collection. */
function settledHeap() {
  liveHeapBytes();
  return liveHeapBytes();
}

async function heapNearEnd(stream, size) {
  let heap;
  const later = (action) => device.clock.at(0, action);
  const connect = streamingConnect(stream, size, later, () => (heap = settledHeap()));
  const device = webDevice({ ports: { connect } });
  const before = settledHeap();
  assertHas(await device.fetch(stream[0]), { status: 200, truncated: false });
  return heap - before;
}

// The others run in test/sdk/web-fetch-memory.test.ts, on a chip's heap.
for (const name of ["jq past an array", "jq in a string", "article"]) {
  test(`${name}: the live heap for 5 MB is that for 500 KB`, async () => {
    const stream = STREAMS[name]();
    await heapNearEnd(stream, 5_000);
    const small = await heapNearEnd(stream, 500_000);
    const large = await heapNearEnd(stream, 5_000_000);
    assert.ok(large - small <= SLACK_BYTES, `${small} bytes, then ${large}`);
  });
}

test.run();
