// Work within the stated limits that takes the most of the XS heap, or of one turn. Each has to succeed, after a wait if it must.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, textOf } from "../support/bytes";
import { skipped } from "../support/engine";
import { assertHas } from "../support/fake-device";
import { calling, KEY, streamed } from "../support/scripted-llm";
import { SECRETS, tokenServer } from "../support/services";
import { C3 } from "./rig/boards";
import { boot, Device, HOST, provision, provisionFor, switchOffAll } from "./rig/device";
import { report } from "./rig/figures";
import { storeManyFiles } from "./rig/files";
import { ResetReason } from "./rig/messages";
import { http, https, serve, trusting } from "./rig/servers";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const ROWS = "<ul><li><p>Words, <a href=/x>more</a></ul><table><tr><td>a<td>b</table>";
const page = (rows) => reply(ROWS.repeat(rows), { "Content-Type": "text/html" });
const OAUTH = `oauth=https://login.example.test/token client_id=${SECRETS.CLIENT_ID}`;
const CREDENTIAL = `host=${HOST} ${OAUTH} refresh_token=${SECRETS.REFRESH_TOKEN} secret=${SECRETS.CLIENT_SECRET}`;
const LIMITS = ["--limits", "calls=1000 writes=1000 per_seconds=3600"];

async function signedIn(tokens, answer) {
  const device = await boot({ flash: await provision(...trusting(), ...LIMITS, "--add-credential", CREDENTIAL) });
  const requests = serve(device, (request, socket) =>
    request.target === "/token" ? tokens.answer(request) : answer(request, socket),
  );
  return { device, requests };
}

async function measured(what, device, work) {
  const { result, meters } = await device.measure(work);
  report(what, meters);
  return result;
}

test.after.each(switchOffAll);

test("a form of 1,500 Japanese characters arrives whole", async () => {
  const { device, requests } = await signedIn(tokenServer(), () => page(1));
  const text = "日本語のテキストです".repeat(150);
  const input = { url: https(), method: "POST", form: { text }, timeout_ms: 60_000 };
  assertHas(await measured("a long form", device, () => device.call("web_fetch", input)), { status: 200 });
  assert.is(new URLSearchParams(textOf(requests.at(-1).body)).get("text"), text);
});

test("a form of 64 parts arrives whole", async () => {
  const { device, requests } = await signedIn(tokenServer(), () => page(1));
  const multipart = times(64, (at) => ({ name: `name ${at}`, value: `${at}`.padEnd(60, "v") }));
  const input = { url: https(), method: "POST", multipart, timeout_ms: 60_000 };
  assertHas(await measured("64 parts", device, () => device.call("web_fetch", input)), { status: 200 });
  const { body, headers } = requests.at(-1);
  const sent = [...(await new Response(body, { headers }).formData())].map(([name, value]) => ({ name, value }));
  assert.equal(sent, multipart);
});

test("the longest access token goes with a URL of 4,500 characters", async () => {
  const tokens = tokenServer({ padding: "Padding_".repeat(510).slice(0, 4075) });
  const { device, requests } = await signedIn(tokens, (it) => (tokens.accepts(it) ? page(1) : reply("", {}, 401)));
  for (const tool of ["web_fetch", "http_request"]) {
    for (const start of ["/?q=", "/"]) {
      const url = https(start).padEnd(4500, "u");
      const work = () => device.call(tool, { url, timeout_ms: 60_000 });
      assertHas(await measured(`${tool} with a long token and URL`, device, work), { status: 200 });
      assert.is(https(requests.at(-1).target), url);
    }
    tokens.accessToken = undefined;
  }
});

test("a token is renewed while another call reads a page", async () => {
  const tokens = tokenServer({ rotates: true });
  const { device } = await signedIn(tokens, (request, socket) => {
    if (request.target !== "/page") return reply("ok", {}, tokens.accepts(request) ? 200 : 401);
    const wire = page(100);
    socket.write(wire.subarray(0, 4000));
    device.after(8000, () => socket.write(wire.subarray(4000)));
  });
  for (const mode of ["markdown", "article"]) {
    const reading = device.call("web_fetch", { url: http("/page"), mode, max_body_bytes: 2000, timeout_ms: 60_000 });
    await device.idle(1000);
    const work = () => device.call("http_request", { url: https(), max_body_bytes: 100, timeout_ms: 60_000 });
    assertHas(await measured(`a renewal beside ${mode}`, device, work), { status: 200 });
    assertHas(await reading, { status: 200 });
    tokens.accessToken = undefined;
  }
  assert.is(tokens.issued, 2);
});

test("the last of 600 files are listed in short turns", async () => {
  const device = await boot();
  const names = await storeManyFiles(device, 600);
  const files = names.map((path) => ({ path, size: 100 }));
  // littlefs keeps a folder in its own order.
  const all = [];
  for (let offset = 0; offset !== undefined;) {
    const page = await device.call("list_files", { offset });
    all.push(...page.files);
    offset = page.next_offset;
  }
  assert.equal(
    all.filter((it) => it.path !== "file-300.d/inner"),
    files,
  );
  assert.is(all.length, 601);
  const { result, meters } = await device.measure(() => device.call("list_files", { offset: 595 }));
  report("the last of 600 files", meters);
  assertHas(result, { files: all.slice(595), truncated: false });
  assertHas(await device.send({ command: "files", offset: 595 }), { files: result.files });
  // One stat for each file that is passed takes 3,000 million.
  assert.ok(meters.instructions < 100e6 && meters.longestTurn < 16e6, `${meters.instructions}, ${meters.longestTurn}`);
});

/** Starts test/chip/busy-agent. `order` gives what the app posts when it has done as it was told. */
async function busyAgent(firmware, answerModel) {
  const options = [...trusting(), ...LIMITS, "--add-credential", `host=${HOST} app=agent secret=${KEY}`];
  const flash = await provisionFor(firmware, ...options);
  const device = new Device({ firmware, board: C3, flash, resetReason: ResetReason.PowerOn, seed: 1 });
  let orders, outcome;
  serve(device, ({ method, target, body }, socket) => {
    if (target.startsWith("/page/")) return page(100);
    if (target !== "/") return answerModel(JSON.parse(textOf(body)).messages);
    if (method === "POST") return ((outcome = textOf(body)), reply());
    const head = { "Content-Type": "text/event-stream", "Content-Length": undefined };
    (orders = socket).write(reply("", { ...head, "X-Seconds": Math.ceil(Date.now() / 1000) }));
  });
  await device.until("open stream", () => orders);
  return (order) =>
    measured(`the busy agent, given ${order}`, device, async () => {
      outcome = undefined;
      orders.write(`data: ${order}\n\n`);
      await device.until("outcome", () => outcome);
      return JSON.parse(outcome);
    });
}

const APP_TESTS = {
  async "a streamed reply may have one event of 20,000 characters"(firmware) {
    const order = await busyAgent(firmware, () => streamed({ content: "a".repeat(20_000) }));
    assert.is(await order(http("/chat")), 20_000);
  },

  async "beside the app's open stream, with limits, the audit log and a layer, a reply makes eight calls"(firmware) {
    const message = calling(...times(8, (at) => ({ url: `http://www.example.test/page/${at}`, max_body_bytes: 2000 })));
    for (const call of message.tool_calls) call.function.name = "web_fetch";
    let results;
    const order = await busyAgent(firmware, (messages) => {
      results = messages.filter((it) => it.role === "tool").map((it) => JSON.parse(it.content));
      return streamed(results.length ? { content: "Done." } : message);
    });
    assert.is(await order(https("/chat")), "Done.".length);
    assert.equal(
      results.map((it) => it.error ?? it.status),
      Array(8).fill(200),
    );
    // Eight that wait at once take the room that the first one needs, so the last ones give way.
    assert.match((await order("fetch together")).join(" "), /^200 200( 200)*( Busy)*$/);
  },
};

const app = process.env.PORTHOLE_CHIP_BUSY_AGENT;
for (const [title, run] of Object.entries(APP_TESTS)) {
  if (app) test(title, () => run(JSON.parse(app)));
  else skipped(title, "it needs a build of test/chip/busy-agent: pass --busy-agent BUILD_DIR");
}

test.run();
