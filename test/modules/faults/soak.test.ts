import { test } from "uvu";
import * as assert from "uvu/assert";
import { engineName, liveHeapBytes, skipped } from "../../support/engine";
import { SOAK_FILES, SOAK_FLASH_BYTES, soakAnswer, soaker } from "../../support/soak";
import { start, volatileHost } from "./support";

// test/sdk/soak.test.ts holds the SDK's XS to this on real ports.
const CALLS = engineName === "xs" ? 10_000 : 200;
const MAX_DRIFT_BYTES = 256;

const judgesHeap = engineName !== "node";
if (!judgesHeap) skipped("the heap after mixed calls", "Node's heap is too restless to show a small leak");

test(`after ${CALLS} mixed calls the ${judgesHeap ? "heap, " : ""}sockets, timers and files are as they were`, async () => {
  const serve = (request, peer) => soakAnswer(request, (bytes) => (peer.send(bytes), peer.end()));
  const host = volatileHost({ serve, flashBytes: SOAK_FLASH_BYTES });
  const { porthole, credentials } = start(host);
  credentials.add({ host: "b.test", secret: "a-secret-to-mask" });
  const send = (tool, input) => porthole.registry.call(tool, JSON.stringify(input));
  const calls = soaker(send, (path, number) => `${number % 3 ? "http" : "https"}://a.test${path}`);

  /** The fake host's own records would be the largest leak. */
  function forget() {
    host.sockets = host.sockets.filter((it) => !it.closed);
    host.requests = [];
    host.lookups = [];
  }

  async function heapAtRest() {
    await host.clock.run(calls.settle());
    await host.clock.advance(10_000);
    assert.equal(host.held(), { sockets: 0, timers: 0, files: 0 });
    assert.equal(host.files.paths(), SOAK_FILES);
    forget();
    // After one collection alone, the SDK's XS still counts up to 30 KB of garbage.
    liveHeapBytes();
    // XS keeps a note of each rejection until its queue of promise jobs runs empty.
    await new Promise((resolve) => setTimeout(resolve));
    return liveHeapBytes();
  }

  await host.clock.run(calls.mix(100));
  const before = await heapAtRest();
  for (let made = 0; made < CALLS; made += 100, forget()) await host.clock.run(calls.mix(100));
  const drift = (await heapAtRest()) - before;
  if (judgesHeap) assert.ok(drift <= MAX_DRIFT_BYTES, `the heap grew by ${drift} bytes`);
});

test.run();
