import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertReceived, assertRefused, meetChain, meeting } from "../../support/tls/behaviour";
import { chainCases, HOST, leaf, longRsaChain, middle, root } from "../../support/tls/chains";
import { hasEngineHost, startEngineHost } from "../../support/tls/engine-host/engine";
import { coreDevice } from "../../support/tls/on-core";
import { tlsServer } from "../../support/tls/servers";

/** A handshake makes tens of thousands of allocations, nearly all for the digits of numbers. */
const nextAllocation = (count) => (count < 120 ? count + 1 : Math.ceil(count * 1.07));

function describeMemory(host) {
  const { run, connect, lastEngine } = coreDevice(host);

  /** The library keeps some blocks from its first use to the end. */
  async function assertNoLeak(work) {
    assertReceived(await meeting(run)({}), "a");
    const before = host.liveBlocks();
    await work();
    assert.is(host.liveBlocks(), before);
  }

  test("a hundred failed handshakes leak nothing", () =>
    assertNoLeak(async () => {
      const refused = chainCases().filter((it) => it.refused);
      for (let at = 0; at < 100; at++) {
        const it = refused[at % refused.length];
        assertRefused(await meetChain(run, it, { maxVersion: it.versions.at(at < 50 ? 0 : -1) }), it.refused);
      }
    }));

  test("a hundred handshakes, cancelled at each of their steps in turn, leak nothing", () =>
    assertNoLeak(async () => {
      const phases = new Set();
      for (let at = 0; at < 100; at++) {
        const server = await tlsServer([leaf, middle], { maxVersion: at < 50 ? "TLSv1.2" : "TLSv1.3" });
        await new Promise<void>((resolve, onError) => {
          const cancel = () => resolve(socket.close());
          const options = { address: "127.0.0.1", port: server.port, tlsHost: HOST, onWritable: cancel, onError };
          const socket = connect(options, { roots: root.pem });
          const engine = lastEngine();
          let steps = at % 50;
          for (const name of ["advance", "judge"]) {
            const step = engine[name];
            engine[name] = (...values) => {
              if (steps-- === 0) queueMicrotask(() => (phases.add(engine.phase), cancel()));
              return step(...values);
            };
          }
        }).finally(server.close);
      }
      assert.ok(phases.size >= 2, "some were cancelled in the handshake, and some while the chain was judged");
    }));

  for (const maxVersion of ["TLSv1.2", "TLSv1.3"])
    test(`wherever the system has no memory, the call is Busy and nothing leaks (up to ${maxVersion})`, () =>
      assertNoLeak(async () => {
        let failures = 0;
        for (let count = 1, wasReached = true; wasReached; count = nextAllocation(count)) {
          host.failAllocation(count);
          const outcome = await meeting(run)({ options: { maxVersion } });
          wasReached = host.failAllocation(0) === 0;
          // The library does without some blocks, and a session that cannot be saved is no loss.
          if (outcome.error) assert.is(outcome.code, "Busy", `allocation ${count}: ${outcome.error}`);
          else assertReceived(outcome, "a");
          if (outcome.error) failures++;
        }
        assert.ok(failures > 100, `${failures} failures`);
      }));

  test("a chain that needs more than the cap is a named failure, where a usual one works", () =>
    assertNoLeak(async () => {
      const limits = [28 * 1024, 96 * 1024];
      const { chain, roots } = longRsaChain();
      const options = { maxVersion: "TLSv1.2" };
      assertRefused(await meeting(run)({ chain, options, job: { roots: roots[0].pem, limits } }), /need more memory/);
      assertReceived(await meeting(run)({ options, job: { limits } }), "a");
    }));
}

if (hasEngineHost("the device's TLS memory")) {
  const host = startEngineHost();
  describeMemory(host);
  test("the leak checker agrees", host.stop);
}

test.run();
