// `startDevice` on Node, and the parts of a device that are the same on every host.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { useAuditLog } from "../../../modules/audit/log";
import { Failure } from "../../../modules/base/failure";
import { useCredentials } from "../../../modules/credentials/credentials";
import { registerHttpRequestGroup } from "../../../modules/groups/cap_http_request";
import { startDevice } from "../../../simulator/start-device";
import { reply } from "../../support/bytes";
import { runCli } from "../../support/cli";
import { assertHas } from "../../support/fake-device";
import { loopbackServer, scratchFolder } from "../../support/loopback";

const cleanUps = [];

async function boot(options = {}, where = {}) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const { folder = scratchFolder() } = where;
  const lines = createInterface(output)[Symbol.asyncIterator]();
  const device = startDevice(options, { ...where, folder, input, output });
  cleanUps.push(() => device.close());
  const nextText = async () => (await lines.next()).value;
  const next = async () => JSON.parse(await nextText());
  const send = (request) => input.write(`${JSON.stringify(request)}\n`);
  const ask = async (request) => (send(request), (await next()).result);
  assert.equal(await next(), { event: { type: "ready" } });
  return { device, folder, input, send, next, nextText, ask };
}

const nvsSet = (folder, ...options) => runCli(["nvs", "set", join(folder, "nvs.bin"), ...options]);

test.after.each(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

test("a device has only the parts that the app names, each with its command", async () => {
  const bare = await boot();
  assert.equal(await bare.ask({ command: "tools" }), { tools: [] });
  const { commands } = await bare.ask({ command: "help" });
  const full = await boot({ parts: [registerHttpRequestGroup, useCredentials, useAuditLog], keys: ["model"] });
  const more = (await full.ask({ command: "help" })).commands.filter((name) => !commands.includes(name));
  assert.equal(more, ["settings", "credentials"]);
  assert.equal(await full.ask({ command: "audit", from: 0 }), { entries: [], end: 0 });
  assert.equal((await full.ask({ command: "tools" })).tools.length, 1);
});

test("a computer is online, and knows the time, from the start", async () => {
  const { device, ask } = await boot();
  await Promise.all([device.online(), device.clockSet()]);
  const { wifi, clock, storage } = await ask({ command: "status" });
  assert.equal([wifi.state, clock.set, storage.ready], ["no-radio", true, true]);
});

test("the command line's settings hold at once, and its audit has the device's calls", async () => {
  const server = await loopbackServer(() => reply("hello"));
  cleanUps.push(server.close);
  const { device, folder, ask } = await boot({ parts: [registerHttpRequestGroup, useAuditLog] });
  const call = { tool: "http_request", input: { url: server.url("/page") } };
  assertHas(await ask(call), { code: "DomainNotAllowed" });
  await nvsSet(folder, "--allow", "127.0.0.1");
  assertHas(await ask(call), { status: 200, body: "hello" });
  await device.close();
  assert.match((await runCli(["audit", "--device", folder])).stdout, /DomainNotAllowed[^]*\/page/);
  assert.equal(readdirSync(folder).sort(), ["audit", "flash", "nvs.bin"]);
});

test("the app's own request goes to a stand-in under the policy that will be flashed", async () => {
  const server = await loopbackServer(({ headers }) => reply(headers.host));
  cleanUps.push(server.close);
  const { device, folder } = await boot({}, { resolve: [`api.test:80=127.0.0.1:${server.port}`] });
  await nvsSet(folder, "--app-hosts", "api.test");
  assert.is(await (await device.porthole.fetch("http://api.test/")).text(), "api.test");
});

test("the app's approver and listener are given to Porthole", async () => {
  const events = [];
  const onEvent = (event) => events.push(event);
  const { folder, ask } = await boot({ parts: [registerHttpRequestGroup], approve: () => false, onEvent });
  await nvsSet(folder, "--allow", "a.test");
  const { code } = await ask({ tool: "http_request", input: { url: "http://a.test/", method: "POST" } });
  assert.equal([code, events[0].code], ["NotApproved", "NotApproved"]);
});

test("the app's keys are written by the app, the console and nvs set, and last", async () => {
  const { device, folder, ask } = await boot({ keys: ["model", "extra", "cursor"] });
  await nvsSet(folder, "--setting", " model = small ", "--setting", 'extra={"a": "b=c"}');
  device.settings.set("cursor", "7");
  assert.equal(await ask({ command: "settings" }), {
    settings: { model: "small", extra: '{"a": "b=c"}', cursor: "7" },
  });
  await ask({ command: "settings", set: "model=größer" });
  await ask({ command: "settings", remove: "cursor" });
  await nvsSet(folder, "--remove-setting", "extra");
  const { settings } = (await boot({ keys: ["model", "extra", "cursor"] }, { folder })).device;
  assert.equal(
    settings.keys.map((key) => settings.get(key)),
    ["größer", undefined, undefined],
  );
});

test("an app's key that has the name of one of Porthole's does not replace it", async () => {
  const { device, folder, ask } = await boot({ keys: ["http_allowlist"] });
  await nvsSet(folder, "--allow", "a.test", "--setting", "http_allowlist=b.test");
  device.settings.set("http_allowlist", "*");
  assertHas(await ask({ command: "allowlist" }), { list: "a.test" });
});

test("a bad setting is refused with its cause, and the old value stays", async () => {
  const { device, folder, ask } = await boot({ keys: ["model"] });
  device.settings.set("model", "small");
  const mistakes = [
    ["model", /KEY=VALUE/],
    ["a_key_that_is_too_long=1", /1 to 15/],
    [`model=${"é".repeat(2000)}`, /3999 bytes/],
    ["model=a\0b", /NUL/],
  ];
  for (const [text, cause] of mistakes) {
    assertHas(await ask({ command: "settings", set: text }), { code: "InvalidInput", error: cause });
    assert.match((await nvsSet(folder, "--setting", text)).stderr, cause);
  }
  assertHas(await ask({ command: "settings", set: "modle=large" }), { error: /no setting "modle"/, hint: /model/ });
  assertHas(await ask({ command: "settings", model: "large" }), { code: "InvalidInput" });
  assert.throws(() => device.settings.set("model", 5), /takes text/);
  assert.throws(() => device.settings.get("other"), /no setting/);
  assert.is(device.settings.get("model"), "small");
});

test("a device that cannot start says why, and does not stay marked as running", () => {
  const folder = join(scratchFolder(), "device");
  assert.throws(() => startDevice({ keys: ["two words"] }, { folder }), /"two words" is not a key/);
  assert.ok(existsSync(folder));
  assert.not(readdirSync(folder).some((name) => name.startsWith(".running")));
});

test("an app's command answers later while others go on, and a flood of one leaves room for the rest", async () => {
  const { device, send, next, ask } = await boot();
  let release;
  const answer = new Promise((resolve) => (release = resolve));
  device.addCommand("ask", async ({ text }) => ({ text, answer: await answer }));
  device.addCommand("yes", () => release("yes"));
  for (let id = 0; id < 8; id++) send({ id, command: "ask", text: `q${id}` });
  assertHas(await ask({ command: "ask" }), { code: "Busy" });
  assert.equal(await ask({ command: "yes" }), {});
  for (let id = 0; id < 8; id++) assert.equal(await next(), { id, result: { text: `q${id}`, answer: "yes" } });
  assert.equal(await ask({ command: "ask", text: "again" }), { text: "again", answer: "yes" });
});

test("an app's command can refuse, and cannot take the name of another", async () => {
  const { device, ask } = await boot();
  device.addCommand("ask", () => Promise.reject(new Failure("InvalidInput", "No text.", "Give one.")));
  assertHas(await ask({ command: "ask" }), { code: "InvalidInput", error: "No text." });
  for (const name of ["ask", "wifi", "allowlist"]) assert.throws(() => device.addCommand(name, () => {}), /already/);
});

test("the app's own line is one line of JSON, with nothing that a terminal would obey", async () => {
  const { device, nextText } = await boot();
  const text = "two\nlines \x1b[2J \x9b2J \u202e";
  await device.announce({ type: "answer", text });
  const line = await nextText();
  assert.match(line, /^[ -~]+$/);
  assert.equal(JSON.parse(line), { event: { type: "answer", text } });
});

test("every line of a long script is answered, the last one without its line feed too", async () => {
  const { input, next } = await boot();
  input.end(Array.from({ length: 100 }, (_, id) => JSON.stringify({ id, command: "phase" })).join("\r\n"));
  for (let id = 0; id < 100; id++) assert.is((await next()).id, id);
});

test.run();
