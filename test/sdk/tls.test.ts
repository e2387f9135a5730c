// One machine with a stock ESP32's heap takes every case in turn, so each also shows that the last left it working.
import { createHash, randomBytes } from "node:crypto";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { ESP32_C3_CREATION } from "../../simulator/engines/moddable/creation";
import { describeChains, describeProtocol } from "../support/tls/behaviour";
import { HOST, longRsaChain } from "../support/tls/chains";
import { startTlsApp } from "../support/tls/on-mcsim";
import { tlsServer } from "../support/tls/servers";

const test = suite("TLS in mcsim");
let app;

test.before(async () => {
  app = await startTlsApp("tls", {});
});
test.after(() => app?.close());

test("all of the TLS client stays in flash", () => {
  assert.equal(app.warnings, []);
});

// The app takes away all the heap but TLS_HEAP_BYTES, so a connection that needs more aborts the machine.
describeChains(test, (job) => app.run({ ...job, squeeze: true }));
describeProtocol(test, (job) => app.run({ ...job, squeeze: true }));

test("the longest chain and the longest records fit in the heap claimed, and an idle connection gives it back", async () => {
  const { chain, roots } = longRsaChain();
  const body = randomBytes(2 * 16384);
  const server = await tlsServer(chain, {}, (socket) => socket.on("data", () => socket.write(body)));
  const job = { port: server.port, host: HOST, roots: roots[0].pem, expect: body.length, rounds: 2 };
  const { error, received, usedBytes } = await app.run({ ...job, squeeze: true, measure: true }).finally(server.close);
  assert.equal([error, received], [undefined, 2 * body.length]);
  assert.ok(usedBytes.readable > 16384 && usedBytes.idle < usedBytes.readable - 16000, JSON.stringify(usedBytes));
});

test("the SDK's hashes agree with Node's at every length of padding", async () => {
  for (const hash of ["SHA256", "SHA384", "SHA512"]) {
    const all = createHash(hash);
    for (let length = 0; length < 260; length++)
      all.update(createHash(hash).update(Buffer.alloc(length, length)).digest());
    assert.is(await app.run({ hash, rounds: 260 }), all.digest().join());
  }
});

test("no case came near the end of an ESP32-C3's stack", () => {
  const deepest = Math.max(...app.samples.map(({ stackSlots }) => stackSlots));
  assert.ok(deepest > 100 && deepest < ESP32_C3_CREATION.stack - 32, `${deepest} slots`);
});

test.run();
