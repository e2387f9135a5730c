import { fork, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { updateFile } from "../../../nvs/file";
import { withLock } from "../../../nvs/lock";
import { NvsFileSettings } from "../../../nvs/settings";
import { runCli } from "../../support/cli";
import { assertOk, imageOf, keysOf, scratch } from "./support";

/** Starts a process for each job, lets them all go at one moment, and gives how they ended. */
async function together(jobs) {
  const options = { execArgv: ["-r", "ts-node/register"], stdio: ["ignore", "ignore", "inherit", "ipc"] };
  const children = jobs.map(() => fork(join(__dirname, "writer.ts"), options));
  await Promise.all(children.map((child) => once(child, "message")));
  children.forEach((child, at) => child.send(jobs[at]));
  return Promise.all(children.map(async (child) => (await once(child, "exit")).find((it) => it !== null)));
}

const block = (path, host) => ["nvs", "set", path, "--add-block", host];

test("edits at one moment are all kept, though one comes by a link", async () => {
  const path = scratch("nvs.bin", imageOf({}));
  const link = scratch("link.bin");
  symlinkSync(path, link);
  const hosts = ["a", "b", "c", "d"].map((name) => `${name}.example`);
  const ends = await together(hosts.map((host, at) => ({ args: block(at ? path : link, host) })));
  assert.equal(ends, [0, 0, 0, 0]);
  assert.equal(keysOf(path)["app/http_blocklist"].split(",").sort(), hosts);
  assert.equal(readdirSync(dirname(path)), ["nvs.bin"]);
});

test("what a killed edit leaves is removed by the next, which does not wait for it", async () => {
  const path = scratch("nvs.bin", imageOf({ wifi_password: "made-up" }));
  assert.equal(await together([{ args: block(path, "a.example"), diesAt: "renameSync" }]), ["SIGKILL"]);
  assert.is(readdirSync(dirname(path)).length, 2);
  assertOk(await runCli(block(path, "b.example")));
  assert.equal(keysOf(path), { "app/wifi_password": "made-up", "app/http_blocklist": "b.example" });
  assert.equal(readdirSync(dirname(path)), ["nvs.bin"]);
});

test("so is what 0.1.0 left, and what looks alive only because its process id is in use again", async () => {
  const path = scratch("nvs.bin");
  const [image, other] = [`.${randomUUID()}.tmp`, `.${randomUUID()}.tmp`];
  const claim = `.porthole-nvs-${process.pid}-abcdef`;
  writeFileSync(join(dirname(path), image), imageOf({ wifi_password: "made-up" }));
  writeFileSync(join(dirname(path), other), "another program's");
  mkdirSync(join(dirname(path), claim));
  for (const name of [image, other, claim]) utimesSync(join(dirname(path), name), 1, 1);
  assertOk(await runCli(block(path, "a.example")));
  assert.equal(readdirSync(dirname(path)).sort(), [other, "nvs.bin"]);
});

test("a writer that stalls until another takes over fails, and undoes nothing", () => {
  const path = scratch("nvs.bin", imageOf({}));
  function stall() {
    const claim = readdirSync(dirname(path)).find((name) => name !== "nvs.bin");
    utimesSync(join(dirname(path), claim), 1, 1);
    new NvsFileSettings(path).set("app", "k", "second");
    return imageOf({ k: "first" });
  }
  assert.throws(() => updateFile(path, stall), /took over/);
  assert.equal(keysOf(path), { "app/k": "second" });
});

test("a build does not wait for one that was killed, and waits for a live one however old its claim is", async () => {
  const folder = dirname(scratch("unused"));
  mkdirSync(join(folder, `.porthole-nvs-${spawnSync(process.execPath, ["--version"]).pid}-abcdef`));
  const order = [];
  let second;
  await withLock(folder, async () => {
    for (const claim of readdirSync(folder)) utimesSync(join(folder, claim), 1, 1);
    second = withLock(folder, async () => order.push("second"));
    await sleep(300);
    order.push("first");
  });
  await second;
  assert.equal([order, readdirSync(folder)], [["first", "second"], []]);
});

test.run();
