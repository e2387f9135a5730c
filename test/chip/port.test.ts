// `--port`, through a pseudo-terminal to the emulated core's UART.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { stringValue } from "../../nvs/value";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { findingsIn } from "../support/findings";
import { C3, LEAST_STACK_SLOTS } from "./rig/boards";
import { Cable } from "./rig/cable";
import { boot, Device, firmware, HOST, provision, switchOffAll } from "./rig/device";
import { ResetReason } from "./rig/messages";
import { http, serve, trusting } from "./rig/servers";

let cable;
let device;

test.before.each(async () => {
  device = await boot();
  cable = await Cable.to(device);
});

test.after.each(() => {
  cable.unplug();
  switchOffAll();
});

test("a call, the tools and the policy come from the chip", async () => {
  serve(device, () => reply("é".repeat(8000)));
  const { status, stdout } = await cable.run(["call", "http_request", JSON.stringify({ url: http() })]);
  assert.equal([status, JSON.parse(stdout).body], [0, "é".repeat(8000)]);
  assertHas(await cable.run(["tools"]), { status: 0, stdout: /"web_fetch"/ });
  assertHas(await cable.run(["policy"]), { status: 0, stdout: /Allowed: .*example\.test/ });
});

test("a script of 20 KB, three times the chip's buffer, loses nothing", async () => {
  const requests = serve(device, () => reply("ok"));
  const bodies = [..."abcde"].map((letter) => letter.repeat(4000));
  const lines = bodies.map((body) => `http_request ${JSON.stringify({ url: http(), method: "POST", body })}\n`);
  assert.is((await cable.run(["console"], { stdin: lines.join("") })).status, 0);
  assert.equal(
    requests.map(({ body }) => Buffer.from(body).toString()),
    bodies,
  );
});

test("a power cut in the middle of a call is reported", async () => {
  // Booting asks for the status too, which must not make up for the restart.
  await device.idle(60_000);
  serve(device, () => {
    const { flash } = device;
    device.switchOff();
    // Its ready event goes unheard, as over the chip's own USB port.
    void boot({ flash }).then((booted) => cable.plugInto(booted));
  });
  const outcome = await cable.run(["call", "http_request", JSON.stringify({ url: http() })]);
  assertHas(outcome, { status: 1, stdout: /"Restarted"/, stderr: /has restarted/ });
});

async function check(...args) {
  const outcome = await cable.run(["check", ...args]);
  return { ...outcome, ...findingsIn(outcome.stdout) };
}

/** The usual flash, with one key as another tool might have stored it. */
async function flashWith(key, text) {
  return (await provision()).editKeys((image) => image.set("app", key, stringValue(text)));
}

/** Puts another chip on the cable, as soon as its console is open. */
async function switchOn(flash) {
  device.switchOff();
  device = new Device({ firmware: firmware(), board: C3, flash, resetReason: ResetReason.PowerOn, seed: 1 });
  await device.until("boot", () => device.events.length > 0);
  cable.plugInto(device);
}

test("a check waits for a chip that has just started, dials nothing, and leaves its settings and files", async () => {
  await device.call("write_file", { path: "notes.txt", content: "mine" });
  await switchOn(device.flash);
  const nvs = Buffer.from(device.flash.nvs);
  const { status, lines, stdout, stderr } = await check();
  assert.is(status, 0, stdout);
  assertHas({ stderr, ...lines }, { stderr: /Waiting/, writing: /^ok/, memory: /^ok/, "Wi-Fi": /^ok/, clock: /^ok/ });
  assert.equal([device.network.dialled, nvs.equals(device.flash.nvs)], [[], true]);
  assert.equal((await device.send({ command: "files" })).files, [{ path: "notes.txt", size: 4 }]);
});

test("a check follows https and ten redirects to a reply", async () => {
  await switchOn(await provision(...trusting()));
  serve(device, ({ target }) => {
    const next = target.length < 10 ? `${target}x` : "https://last.example.test/arrived-here";
    return target.length > 10 ? reply("ok") : `HTTP/1.1 302 Found\r\nLocation: ${next}\r\nContent-Length: 0\r\n\r\n`;
  });
  const { status, lines, stdout } = await check(HOST);
  assert.is(status, 0, stdout);
  assertHas(lines, { roots: /^ok 1 root/, TLS: /^ok/, redirects: /lead to https:..last/, reply: /200/ });
});

test("a check tells a name, a port, a certificate, a silent handshake and a silent server apart", async () => {
  serve(device, () => reply("ok"));
  device.network.names.set("typo.example.test", undefined);
  device.network.serve(8443, () => {});
  for (const [url, name, line] of [
    ["typo.example.test", "name", /did not resolve/],
    [`${HOST}:81`, "connection", /port 81/],
    [HOST, "TLS", /root is unknown.*provision --port/],
    [`${HOST}:8443`, "TLS", /handshake did not end/],
    [`http://${HOST}:8443`, "reply", /waiting for the server's reply/],
  ]) {
    const { failures, lines, stdout } = await check(url);
    assert.equal(failures, [name], stdout);
    assert.match(lines[name], line);
  }
});

test("a check says that the Wi-Fi password is wrong", async () => {
  await switchOn(await flashWith("wifi_password", "not the password"));
  const { failures, stdout } = await check(HOST);
  assert.equal(failures, ["Wi-Fi"]);
  assert.match(stdout, /refused the password/);
  assert.not.match(stdout, "not the password");
});

test("editing a list, checking a URL and testing the storage fit the smallest stack that an app may have", async () => {
  const command = "allowlist";
  const entries = [
    "b.test",
    "https://b.test/%7e/../x",
    "10.0.0.0/8",
    "[::ffff:1.2.3.4]:80",
    "b.*",
    "https://[1::2::3]/",
    "=",
  ];
  const edits = entries.flatMap((entry) => ["set", "add", "remove"].map((action) => ({ command, [action]: entry })));
  const checks = entries.map((check) => ({ command: "policy", check }));
  for (const request of [...edits, ...checks, { command: "test_storage" }]) {
    const { meters } = await device.measure(() => device.send(request));
    assert.ok(meters.xsStackSlots < LEAST_STACK_SLOTS, `${JSON.stringify(request)} took ${meters.xsStackSlots} slots`);
  }
});

test("the longest lists that NVS holds are shown, checked and mended with no restart", async () => {
  const names = (count) => Array.from({ length: count }, (_, at) => at.toString(36).replace(/^\d/, "z$&")).join();
  for (const [label, list] of Object.entries({
    "short entries": "a,".repeat(2000),
    "bad entries": "=,".repeat(2000),
    "different entries": names(1500),
    "as long as add reads": names(500).slice(0, 1278),
    "one entry": "A".repeat(3999),
    "a full list": names(200).slice(0, 318),
  })) {
    const text = `${list.slice(0, 3997).replace(/,$/, "b")},q`;
    await switchOn(await flashWith("http_allowlist", text));
    const command = "allowlist";
    assertHas(await device.send({ command }), { list: text }, label);
    assertHas(await device.send({ command, add: "b.test" }), { code: "InvalidPolicy" }, label);
    assertHas(await device.send({ command, remove: `${names(90)},absent` }), { error: /not an entry/ }, label);
    const { result, meters } = await device.measure(() => device.send({ command, remove: "Q" }));
    console.log(`figure: removing from ${text.length} characters, ${label}: ${meters.longestTurn} instructions`);
    assertHas(result, { list: text.replaceAll(/,q(?=,|$)/g, "") }, label);
    assert.equal((await check()).failures, text.length > 320 ? [command] : [], label);
    assert.is(device.events.length, 1, label);
  }
});

test.run();
