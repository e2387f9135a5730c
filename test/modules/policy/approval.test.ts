import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { defineTool } from "../../../modules/groups/define-tool";
import { useLimits } from "../../../modules/limits/limits";
import { redirect, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";
import { base64, SECRET, signedDevice, STARS } from "../credentials/support";

const URL = "https://a.test/";
const OWNER_MS = 100_000;

/** Its owner says yes after `OWNER_MS`. `meanwhile` runs halfway. */
function slowlyOwned({ meanwhile = (_) => {}, ...options } = {}) {
  function approve(_, { caller }) {
    if (caller === "app") return true;
    device.clock.at(OWNER_MS / 2, () => meanwhile(device));
    return new Promise((resolve) => device.clock.at(OWNER_MS, () => resolve(true)));
  }
  const device = fakeDevice({ serve: () => reply("ok"), approve, ...options });
  registerFilesGroup(device.porthole);
  return device;
}

function previewing() {
  const previews = [];
  const device = signedDevice([{}], { approve: ({ bodyPreview }) => !!previews.push(bodyPreview) });
  registerWebFetchGroup(device.porthole);
  registerFilesGroup(device.porthole);
  const previewOf = async (input, tool = "web_fetch") => {
    assertHas(await device.call(tool, { url: URL, method: "POST", ...input }), { status: 200 });
    return previews.pop();
  };
  const previewOwn = async (body) => {
    await device.clock.run(device.porthole.fetch(URL, { method: "POST", body }).then((it) => it.text()));
    return previews.pop();
  };
  return Object.assign(device, { previewOf, previewOwn });
}

test("bodyPreview is the start of every kind of body, as it is sent, without secrets", async () => {
  const { previewOf, previewOwn, files, assertReleased } = previewing();
  files.put("note", `key ${SECRET}`);
  assert.is(await previewOf({}), "");
  assert.is(await previewOf({ body: `key ${SECRET}` }), `key ${STARS}`);
  assert.is(await previewOf({ body: { entity_id: "lock.front_door" } }), '{"entity_id":"lock.front_door"}');
  assert.match(await previewOf({ form: { door: "front door", key: SECRET } }), /^door=front\+door&key=\*+$/);
  assert.match(await previewOf({ multipart: [{ name: "f", path: "note" }] }), `\r\n\r\nkey ${STARS}\r\n`);
  assert.is(await previewOf({ body_path: "note" }, "http_request"), `key ${STARS}`);
  assert.match(await previewOf({ body: base64(`ab${SECRET}`) }), /^.{0,3}\*{20,}=*$/);
  assert.is(await previewOwn({ json: [SECRET] }), `["${STARS}"]`);
  assert.is(await previewOwn(Uint8Array.of(0x61, 0xff, 0x62)), "a\ufffdb");
  assert.is(await previewOwn(["a stream"].values()), "");
  assertReleased();
});

test("bodyPreview ends at byte 512, between characters, and shows no part of a secret that goes on past there", async () => {
  const { previewOf } = previewing();
  assert.is(await previewOf({ body: `x${"é".repeat(2000)}` }), `x${"é".repeat(255)}`);
  for (let shown = 1; shown <= SECRET.length; shown++) {
    const start = " ".repeat(512 - shown);
    assert.is(await previewOf({ body: `${start}${SECRET}${" ".repeat(900)}` }), start + "*".repeat(shown));
  }
});

test("the wait is outside the deadline of a call, of a tool that writes, and of a tool whose request waits", async () => {
  const device = slowlyOwned();
  const post = (_, { fetch }) => fetch(URL, { method: "POST", timeoutMs: 500 }).then((it) => it.text());
  device.porthole.addTool(defineTool({ name: "post", description: "d", run: post }));
  device.porthole.addTool(
    defineTool({ name: "hang", description: "d", writes: true, run: () => new Promise(() => {}) }),
  );
  assertHas(await device.request({ method: "POST", timeout_ms: 500 }), { body: "ok", duration_ms: 0 });
  assertHas(await device.call("post", {}), { result: "ok" });
  assertHas(await device.call("hang", {}), { code: "Timeout" });
  assert.is(device.clock.time, 3 * OWNER_MS + 15_000);
  device.assertReleased();
});

test("approvalTimeoutMs bounds the wait, and a later yes sends nothing", async () => {
  const device = slowlyOwned({ approvalTimeoutMs: 60_000 });
  assertHas(await device.request({ method: "POST" }), { code: "NotApproved", error: /within 60000 ms/ });
  assert.is(device.clock.time, 60_000);
  await device.clock.advance(OWNER_MS);
  assert.equal(device.requests, []);
  device.assertReleased();
  for (const approvalTimeoutMs of [0, NaN, Infinity, "5"]) {
    assert.throws(() => fakeDevice({ approvalTimeoutMs }), /approvalTimeoutMs must be/);
  }
});

test("a call that waits holds no place or memory, after a redirect too, so the app can ask over the network", async () => {
  const held = [];
  async function approve(_, { caller }) {
    if (caller === "app") return true;
    await undefined;
    held.push(porthole.budget.size - porthole.budget.free);
    return (await (await porthole.fetch(`${URL}ask`, { method: "POST" })).text()) === "ok";
  }
  const serve = ({ target }) => (target === "/" ? redirect(307, "/moved") : reply("ok"));
  const memory = { bytes: 71_680, handshakeBytes: 46_080, tlsBytes: 27_648 };
  const device = fakeDevice({ serve, approve, memory, limits: { activeCalls: 1 } });
  const { porthole } = device;
  assertHas(await device.request({ url: URL, method: "DELETE" }), { body: "ok" });
  assert.equal(held, [0, 0]);
  assert.is(device.requests.map((it) => it.target).join(" "), "/ask / /ask /moved");
  device.assertReleased();
});

test("the policy, the limits and the body are judged again after the wait", async () => {
  for (const [code, meanwhile] of [
    [undefined, () => {}],
    ["DomainNotAllowed", ({ nvs }) => nvs.set("app", "http_allowlist", "b.test")],
    ["RateLimited", ({ porthole }) => useLimits(porthole).set("writes=0")],
    ["NotApproved", ({ files }) => files.put("order", "door")],
    ["StorageFailed", ({ files }) => files.put("order", "lamp and door")],
    ["StorageFailed", ({ files }) => files.remove("order")],
    ["Cancelled", ({ porthole }) => porthole.close()],
  ]) {
    const device = slowlyOwned({ meanwhile });
    device.files.put("order", "lamp");
    assertHas(await device.request({ method: "POST", body_path: "order" }), { code }, String(meanwhile));
    assert.is(device.sockets.length, code ? 0 : 1);
    device.assertReleased();
  }
});

test("16 calls may wait, fewer where they would take the room for asking, and the app's request is not one too many", async () => {
  for (const [options, waiting] of [
    [{}, 16],
    [{ ports: { slotRoom: (wanted) => Math.min(wanted, 1000) } }, 1],
  ]) {
    const device = slowlyOwned(options);
    const calls = [];
    while (calls.length < waiting) {
      calls.push(device.start({ method: "POST" }));
      await device.clock.advance(1000);
    }
    assertHas(await device.request({ method: "POST" }), { code: "Busy", error: /approval/, retryable: true });
    assert.is((await device.clock.run(device.porthole.fetch(URL, { method: "POST" }))).status, 200);
    for (const result of await device.clock.run(Promise.all(calls))) assertHas(result, { body: "ok" });
    device.assertReleased();
  }
});

test.run();
