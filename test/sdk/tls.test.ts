// One machine takes every case in turn, so each also shows that the last left it working.
import { createHash, randomBytes } from "node:crypto";
import * as net from "node:net";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { ESP32_C3_CREATION } from "../../simulator/engines/moddable/creation";
import { describeChains, describeConnection, describeHandshake, meeting } from "../support/tls/behaviour";
import { HOST } from "../support/tls/chains";
import { hasModernMbedTls } from "../support/tls/library";
import { startTlsApp } from "../support/tls/on-mcsim";
import { listen } from "../support/tls/servers";

const test = suite("TLS in mcsim");
let app;
const run = (job) => app.run(job);

test.before(async () => {
  app = await startTlsApp("tls", {});
});
test.after(() => app?.close());

test("all of the TLS client stays in flash", () => {
  assert.equal(app.warnings, []);
});

describeChains(test, run);
describeHandshake(test, run, hasModernMbedTls());
describeConnection(test, run);

test("a record of 16 KB never enters the XS heap", async () => {
  const body = randomBytes(2 * 16384);
  const serve = (socket) => socket.on("data", () => socket.write(body));
  const outcome = await meeting(run)({ serve, job: { expect: body.length, rounds: 2, measure: true } });
  assert.is(outcome.digest, createHash("sha256").update(body).update(body).digest().join());
  assert.ok(Math.max(...Object.values<number>(outcome.usedBytes)) < 6144, JSON.stringify(outcome.usedBytes));
});

test("two machines do not start with the same random bytes", async () => {
  const randoms = new Set();
  const server = await listen(
    net.createServer((socket) =>
      socket.once("data", (hello) => (randoms.add(hello.toString("hex", 15, 43)), socket.end())),
    ),
  );
  for (let boot = 0; boot < 2; boot++) {
    const fresh = await startTlsApp("tls", {});
    await fresh.run({ port: server.port, host: HOST }).finally(fresh.close);
  }
  server.close();
  assert.is(randoms.size, 2);
});

test("no case came near the end of an ESP32-C3's stack", () => {
  const deepest = Math.max(...app.samples.map(({ stackSlots }) => stackSlots));
  assert.ok(deepest > 50 && deepest < ESP32_C3_CREATION.stack - 32, `${deepest} slots`);
});

test.run();
