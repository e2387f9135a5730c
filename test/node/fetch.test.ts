// `porthole.fetch` over real sockets, where the system's buffers lie between the two sides.
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as library from "../../hosts/node/index";
import { patternBytes } from "../support/bytes";
import { scratchFolder } from "../support/loopback";

const BLOCK = patternBytes(65_536);

function device() {
  const ports = library.createNodePorts({ settings: library.memorySettings(), filesRoot: scratchFolder() });
  const porthole = new library.Porthole({ ports });
  porthole.setAllowlist("127.0.0.1");
  return porthole;
}

async function withServer(serve, use) {
  const server = createServer(serve);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const porthole = device();
  try {
    await use(porthole, `http://127.0.0.1:${server.address().port}/`);
  } finally {
    porthole.close();
    server.closeAllConnections();
    server.close();
  }
}

async function digestOf(blocks) {
  const hash = createHash("sha256");
  for await (const block of blocks) hash.update(block);
  return hash.digest("hex");
}

test("a reader that stops holds up a server that would never stop, and can go on", async () => {
  let written = 0;
  function* endless() {
    for (; ; written++) yield BLOCK;
  }
  const serve = (_, response) => pipeline(Readable.from(endless()), response).catch(() => {});
  await withServer(serve, async (porthole, url) => {
    const { body } = await porthole.fetch(url);
    for (let before = -1; before !== written; await sleep(200)) {
      before = written;
      assert.ok(written < 1024, "the server got rid of 64 MB");
    }
    const stalledAt = written;
    while (written === stalledAt) assert.not.ok((await body.next()).done);
    assert.ok(porthole.budget.peak < 1024 * 1024, `${porthole.budget.peak} bytes were held`);
  });
});

test("Node's own server reads a stream of pieces as the bytes that were given", async () => {
  const pieces = Array.from({ length: 60 }, (_, at) => (at % 3 ? BLOCK.subarray(at, at * 1000) : `é${at}`));
  const serve = async (request, response) => response.end(await digestOf(request));
  await withServer(serve, async (porthole, url) => {
    const response = await porthole.fetch(url, { method: "PUT", body: Readable.from(pieces) });
    assert.is(await response.text(), await digestOf(pieces));
  });
});

test("each built-in tool's description and schema would pass defineTool", () => {
  const porthole = device();
  for (const [name, register] of Object.entries(library)) if (/^register\w+Group$/.test(name)) register(porthole);
  const tools = porthole.registry.tools();
  assert.ok(tools.length >= 5);
  for (const { name, description, inputSchema: input } of tools)
    library.defineTool({ name, description, input, run() {} });
});

test.run();
