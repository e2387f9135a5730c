// Runs the commands of docs/recipes.md, with each host replaced by a stand-in on loopback.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";
import { issueCa, issueLeaf } from "../support/certificates";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";
import { calendar, homeAssistant, hueBridge, PHOTO, SECRETS, tokenServer, webDav } from "../support/services";
import { telegramBot } from "../support/telegram";

const PAGE = readFileSync(sourcePath("docs/recipes.md"), "utf8");
/** The shell does the quoting, and hands each command's stdin and arguments back. */
const RECORDER = `porthole() { printf '%s\\0' "$(cat)" "$@"; printf '\\1'; }\n`;
const folder = scratchFolder();
const servers = new Map();

test.before(async () => {
  const root = issueCa("Recipes");
  const [web, bridge] = [issueLeaf(root, ["localhost"]), issueLeaf(issueCa("Bridge"), ["001788fffe000000"])];
  writeFileSync(join(folder, "root.pem"), root.pem);
  writeFileSync(join(folder, "hue.pem"), bridge.pem);
  const [tokens, bot] = [tokenServer(), telegramBot()];
  for (const [host, answer, leaf] of [
    ["homeassistant.local:80", homeAssistant],
    ["192.168.1.20", hueBridge, bridge],
    ["api.telegram.org", (request) => new Promise((respond) => bot.answer(request, respond)), web],
    ["oauth2.googleapis.com", tokens.answer, web],
    ["www.googleapis.com", (request) => calendar(tokens, request), web],
    ["dav.example.com", webDav, web],
  ]) {
    const serve = async (request, socket) => socket.write(await answer(request));
    servers.set(host, await loopbackServer(serve, leaf && { cert: leaf.pem, key: leaf.keyPem }));
  }
});

test.after(() => servers.forEach((server) => server.close()));

/** Gives the results of a recipe's calls. */
async function follow(title) {
  let script = /```sh\n(.*?)```/s.exec(PAGE.slice(PAGE.indexOf(`## ${title}\n`)))[1];
  script = script.replace("--pin 192.168.1.20=hue.pem", `--pin 127.0.0.1=${join(folder, "hue.pem")}`);
  for (const [host, { port }] of servers)
    script = script.replaceAll(host, `${/^\d/.test(host) ? "127.0.0.1" : "localhost"}:${port}`);
  assert.not.match(script, /:\/\/(?!(localhost|127\.0\.0\.1):)/);
  script = script.replaceAll(".porthole/", `${folder}/`);
  const recorded = execFileSync("bash", ["-c", RECORDER + script], { env: { ...process.env, ...SECRETS }, input: "" });
  const results = [];
  for (const command of String(recorded).split("\x01").slice(0, -1)) {
    const [stdin, ...args] = command.split("\0").slice(0, -1);
    const device = args[0] === "call" ? ["--device", folder, "--ca", join(folder, "root.pem"), "--verbose"] : [];
    const { status, stdout, stderr } = await runCli([...args, ...device], { stdin });
    assert.is(status, 0, stdout + stderr);
    const { CLIENT_ID, ...secrets } = SECRETS;
    for (const secret of [...Object.values(secrets), "made-up-access"]) assert.not.match(stdout + stderr, secret);
    if (device.length) results.push(JSON.parse(stdout));
  }
  return results;
}

test("Home Assistant", async () => {
  const [states, change] = await follow("Home Assistant");
  assert.equal(states.body, [{ entity_id: "light.kitchen", state: "off" }]);
  assertHas(change, { status: 200, body: /"state":"on"/ });
});

test("a Hue bridge", async () => {
  const [lights, change] = await follow("A Hue bridge");
  assert.equal(lights.body, [{ id: "3f9a", name: "Desk" }]);
  assertHas(change, { status: 200, body: /"rid":"3f9a"/ });
});

test("a Telegram bot", async () => {
  const [sent] = await follow("A Telegram bot");
  assertHas(sent, { status: 200, body: /"id":-1001873456789/, url: /\/bot%7BTOKEN%7D\/sendMessage$/ });
});

test("a calendar", async () => {
  const [events] = await follow("A calendar, with OAuth");
  assert.equal(events.body, [
    { summary: "Dentist", start: "2027-01-05T09:00:00Z" },
    { summary: "Holiday", start: "2027-01-06" },
  ]);
});

test("a photo", async () => {
  const [saved, form, put, deleted] = await follow("Uploading a photo");
  assert.equal(
    [saved.saved_bytes, form.body, put.status, deleted],
    [PHOTO.length, true, 201, { path: "photos/door.jpg" }],
  );
});

test.run();
