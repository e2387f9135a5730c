import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { IDLE_MS } from "../../modules/net/gate";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { boot } from "../shim/device";
import { issueCa, issueLeaf } from "../support/certificates";
import { loopbackServer } from "../support/loopback";
import { SOAK_FILES, soakAnswer, soaker } from "../support/soak";

const CALLS = 500;
const MAX_DRIFT_BYTES = 256;
/** malloc keeps some of what it is given back. One read buffer lost in each call would be three times this. */
const MAX_PROCESS_DRIFT_BYTES = 256 * 1024;

const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, "utf8");

/** What this test's own simulator holds outside XS. */
function processFigures() {
  const children = proc(process.pid, `task/${process.pid}/children`).trim().split(" ");
  const pid = children.find((it) => proc(it, "comm") === "mcsim\n");
  const bytes = 1024 * Number(/RssAnon:\s*(\d+)/.exec(proc(pid, "status"))[1]);
  return { descriptors: readdirSync(`/proc/${pid}/fd`).length, bytes };
}

test(`after ${CALLS} mixed calls on an ESP32's heap, over TCP and TLS, all is as it was`, async () => {
  const root = issueCa("Root");
  const leaf = issueLeaf(root, ["127.0.0.1"]);
  const serve = (request, socket) => soakAnswer(request, (bytes) => socket.end(bytes));
  const servers = [await loopbackServer(serve), await loopbackServer(serve, { key: leaf.keyPem, cert: leaf.pem })];
  const device = await boot(startModdableEngine, { roots: root.pem });
  const send = (tool, input) => device.send(`"tool":"${tool}","input":${JSON.stringify(input)}`);
  const calls = soaker(send, (path, number) => servers[number % 5 ? 0 : 1].url(path));

  async function atRest() {
    await calls.settle();
    await sleep(IDLE_MS + 1000);
    assert.equal(readdirSync(device.flashPath, { recursive: true }).sort(), SOAK_FILES);
    return { ...(await device.send('"command":"memory"')), ...processFigures() };
  }

  try {
    await calls.mix(100);
    const before = await atRest();
    await calls.mix(CALLS);
    const after = await atRest();
    const figures = JSON.stringify({ before, after });
    for (const name of ["free_slots", "timers", "descriptors"]) {
      assert.ok(before[name] > 0 && after[name] === before[name], `${name}: ${figures}`);
    }
    assert.ok(before.free_bytes - after.free_bytes <= MAX_DRIFT_BYTES, figures);
    assert.ok(after.bytes - before.bytes <= MAX_PROCESS_DRIFT_BYTES, figures);
  } finally {
    for (const server of servers) server.close();
    await device.stop();
  }
});

test.run();
