import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertRefused, describeProtocol } from "../../support/tls/behaviour";
import { HOST, leaf, middle, root } from "../../support/tls/chains";
import { connectOnNode, primitives, runOnNode } from "../../support/tls/on-node";
import { tlsServer } from "../../support/tls/servers";

describeProtocol(test, runOnNode);

async function withServer(use) {
  const server = await tlsServer([leaf, middle]);
  try {
    return await use({ address: "127.0.0.1", port: server.port, host: HOST, tlsHost: HOST, roots: root.pem }, server);
  } finally {
    server.close();
  }
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test("TCP that moves one byte at a time is enough", async () => {
  const outcome = await withServer((job) => runOnNode({ ...job, step: 1, send: 1500, expect: 1500 }));
  assert.equal([outcome.error, outcome.received], [undefined, 1500]);
});

test("a Finished that decrypts well but proves another handshake is refused", async () => {
  const aesGcm = (key) => ({
    ...primitives.aesGcm(key),
    open(nonce, header, text, tag) {
      const isWhole = primitives.aesGcm(key).open(nonce, header, text, tag);
      text[text.length - 1] ^= 1;
      return isWhole;
    },
  });
  const outcome = await withServer((job) => runOnNode({ ...job, using: { ...primitives, aesGcm } }));
  assertRefused(outcome, /account of the TLS handshake differs/);
  assert.not(outcome.connected);
});

test("a primitive that throws is a failure, not an exception", async () => {
  const multiply = () => assert.unreachable("out of order");
  assertRefused(await withServer((job) => runOnNode({ ...job, using: { ...primitives, multiply } })), /broke/);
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
      connectOnNode({ ...job, onWritable: () => assert.unreachable("careless"), onError }, job);
    });
    await pause(20);
    assert.equal(told, ['The TLS connection broke: "careless".']);
  }));

test("no callback follows close, even in the middle of the handshake", () =>
  withServer(async (job) => {
    const calls: unknown[] = [];
    const note = (value) => calls.push(value);
    const options = { ...job, onWritable: note, onReadable: note, onError: note };
    connectOnNode(options, { ...job, now: 0 }).close();
    await new Promise<void>((resolve) => {
      const multiply = (...values: Parameters<typeof primitives.multiply>) => {
        setImmediate(() => resolve(socket.close()));
        return primitives.multiply(...values);
      };
      const socket = connectOnNode(options, { ...job, using: { ...primitives, multiply } });
    });
    await pause(150);
    assert.equal(calls, []);
  }));

test("a refused TCP connection keeps its own error", async () => {
  const job = await withServer((job) => job);
  assert.is((await runOnNode(job)).code, "ECONNREFUSED");
});

test.run();
