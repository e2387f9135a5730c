import * as net from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { describeConnection, describeHandshake } from "../../support/tls/behaviour";
import { HOST, leaf, middle, root } from "../../support/tls/chains";
import { hasEngineHost, startEngineHost } from "../../support/tls/engine-host/engine";
import { hasModernMbedTls } from "../../support/tls/library";
import { coreDevice } from "../../support/tls/on-core";
import { listen, tlsServer } from "../../support/tls/servers";

async function withServer(use) {
  const server = await tlsServer([leaf, middle]);
  try {
    return await use({ address: "127.0.0.1", port: server.port, host: HOST, tlsHost: HOST, roots: root.pem });
  } finally {
    server.close();
  }
}

function describeSocket({ connect, run, lastEngine }) {
  test("TCP that moves one byte at a time is enough", async () => {
    const outcome = await withServer((job) => run({ ...job, step: 1, send: 1500, expect: 1500 }));
    assert.equal([outcome.error, outcome.received], [undefined, 1500]);
  });

  test("an owner whose callbacks throw is told once, and nothing escapes", () =>
    withServer(async (job) => {
      const told: string[] = [];
      await new Promise<void>((resolve) => {
        const onError = (error) => {
          told.push(error.message);
          resolve();
          throw error;
        };
        connect({ ...job, onWritable: () => assert.unreachable("careless"), onError }, job);
      });
      await pause(20);
      assert.equal(told, ['The TLS connection broke: "careless".']);
    }));

  test("an engine that throws is a failure, not an exception", async () => {
    const outcome = await withServer((job) => {
      const visit = run(job);
      lastEngine().judge = () => assert.unreachable("out of order");
      return visit;
    });
    assert.equal([outcome.code, outcome.error], ["TlsFailed", 'The TLS connection broke: "out of order".']);
  });

  test("no callback follows close, even in the middle of the handshake", () =>
    withServer(async (job) => {
      const calls: unknown[] = [];
      const note = (value) => calls.push(value);
      const options = { ...job, onWritable: note, onReadable: note, onError: note };
      connect(options, job).close();
      const socket = connect(options, job);
      await new Promise<void>((resolve) => {
        const { judge } = lastEngine();
        lastEngine().judge = (...roots) => (judge(...roots), queueMicrotask(() => resolve(socket.close())));
      });
      await pause(150);
      assert.equal(calls, []);
    }));

  test("a refused TCP connection keeps its own error", async () => {
    const { port, close } = await listen(net.createServer());
    close();
    assert.is((await run({ port, host: HOST })).code, "ECONNREFUSED");
  });
}

if (hasEngineHost("the device's protocol cases")) {
  const host = startEngineHost();
  const device = coreDevice(host);
  describeHandshake(test, device.run, hasModernMbedTls());
  describeConnection(test, device.run);
  describeSocket(device);
  test("none of that leaked", host.stop);
}

test.run();
