// `porthole run`: an app of the user's own in mcsim, on a virtual device.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";
import { reply } from "../support/bytes";
import { issueCa, issueLeaf } from "../support/certificates";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";

const cleanUps = [];

function run(app, folder, ...options) {
  const args = ["-r", "ts-node/register", "cli/bin.ts", "run", join(__dirname, app), "--device", folder, ...options];
  const child = spawn(process.execPath, args, { cwd: sourcePath(".") });
  cleanUps.push(() => child.kill());
  const exited = once(child, "exit");
  const [lines, notices] = [child.stdout, child.stderr].map((it) => createInterface(it)[Symbol.asyncIterator]());
  async function next() {
    const { value } = await lines.next();
    if (value !== undefined) return JSON.parse(value);
    let reason = "";
    for await (const notice of notices) reason += `${notice}\n`;
    throw new Error(reason);
  }
  const send = (request) => child.stdin.write(`${JSON.stringify(request)}\n`);
  const ask = async (request) => (send(request), (await next()).result);
  const stop = async () => (child.kill("SIGINT"), (await exited)[0]);
  return { next, send, ask, stop, notices };
}

const nvsSet = (folder, ...options) => runCli(["nvs", "set", join(folder, "nvs.bin"), ...options]);

test.after.each(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

test("an app on startDevice has the virtual device's settings, files and audit, and reaches a stand-in", async () => {
  const root = issueCa("Test root");
  const leaf = issueLeaf(root, ["api.test"]);
  const server = await loopbackServer(({ method }) => reply(`héllo ${method}`), { key: leaf.keyPem, cert: leaf.pem });
  cleanUps.push(server.close);
  const [folder, ca] = [scratchFolder(), join(scratchFolder(), "root.pem")];
  fs.writeFileSync(ca, root.pem);
  await nvsSet(folder, "--app-hosts", "api.test", "--setting", "url=https://api.test/");

  const app = run("../support/device-app", folder, "--ca", ca, "--resolve", `api.test:443=127.0.0.1:${server.port}`);
  assert.equal(await app.next(), { event: { type: "ready" } });
  assert.equal(await app.ask({ command: "fetch" }), { text: "héllo GET" });
  const call = { tool: "http_request", input: { url: "https://api.test/", save_path: "saved.txt" } };
  assertHas(await app.ask(call), { code: "DomainNotAllowed" });
  await nvsSet(folder, "--allow", "api.test");

  app.send({ id: 1, ...call, input: { ...call.input, method: "POST" } });
  assert.equal(await app.next(), { event: { type: "question", tool: "http_request" } });
  assert.equal(await app.ask({ command: "yes" }), {});
  assertHas((await app.next()).result, { status: 200, saved_path: "saved.txt" });

  assert.is(await app.stop(), 0);
  assert.is(fs.readFileSync(join(folder, "flash/saved.txt"), "utf8"), "héllo POST");
  assert.match((await runCli(["nvs", "dump", join(folder, "nvs.bin")])).stdout, /last.*héllo GET/);
  assert.match((await runCli(["audit", "--device", folder])).stdout, /DomainNotAllowed[^]*POST/);
  assert.equal(fs.readdirSync(folder).sort(), ["audit", "flash", "nvs.bin"]);
});

test("an app that calls createPorts itself has them too, with its files root inside the flash", async () => {
  const folder = scratchFolder();
  await nvsSet(folder, "--allow", "a.test");
  fs.mkdirSync(join(folder, "flash/mine"), { recursive: true });
  fs.writeFileSync(join(folder, "flash/mine/note.txt"), "12345");
  const app = run("ports-app/manifest.json", folder);
  let notice;
  do notice = (await app.notices.next()).value;
  while (notice?.startsWith("Building"));
  assert.is(notice, "a.test 5");
  assert.is(await app.stop(), 0);
});

test("a manifest that is not there is wrong usage", async () => {
  const { status, stderr } = await runCli(["run", scratchFolder()]);
  assert.equal([status, /no manifest at .*manifest\.json/.test(stderr)], [2, true]);
});

test.run();
