// `porthole backup` and `porthole restore`, on a virtual device.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readBackup } from "../../cli/backup/folder";
import { putCopy } from "../../cli/backup/put";
import { Storage } from "../../cli/backup/storage";
import { takeCopy } from "../../cli/backup/take";
import { decodeImage } from "../../nvs/decode";
import { encodeImage } from "../../nvs/encode";
import { stringValue } from "../../nvs/value";
import { Session } from "../../simulator/session";
import { backupChecks, put, succeeds, usedDevice } from "../support/backup-checks";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { scratchFolder } from "../support/loopback";
import { noise, storedIn, treeOf } from "../support/stored";

const newPath = () => join(scratchFolder(), "new");
const restore = (backup, device, ...more) => runCli(["restore", backup, "--device", device, ...more]);

async function backupOf(device) {
  const backup = newPath();
  await succeeds(["backup", backup, "--device", device]);
  return backup;
}

/** Runs `use` on a device's storage, over a cable on which `alter` may change each request's reply. */
async function onCable(folder, alter, use) {
  const session = await Session.start({ folder });
  const cable = { request: (request) => alter(request, (sent = request) => session.request(sent)) };
  try {
    return await use(new Storage(cable, new AbortController().signal));
  } finally {
    await session.close();
  }
}

backupChecks(test, "node");
backupChecks(test, "xs");

test("a backup is its owner's alone, and ordinary tools read it", async () => {
  const backup = await backupOf(usedDevice());
  for (const path of ["", ...Object.keys(treeOf(backup))]) assert.is(statSync(join(backup, path)).mode & 0o77, 0, path);
  assert.is(readFileSync(join(backup, "files/notes.txt"), "utf8"), "héllo\r\n");
  assert.is(readFileSync(join(backup, "files/.porthole-own/audit/0"), "utf8"), "a line\n");
  assert.match((await succeeds(["nvs", "dump", join(backup, "nvs.bin")])).stdout, "a.test");
  if (process.platform === "linux") execFileSync("sha256sum", ["--check", "--strict", "SHA256SUMS"], { cwd: backup });
});

test("names that a disk would refuse, or take for one another, come back as they were", async () => {
  const names = [
    "A.txt",
    "a.txt",
    "a.txt~1",
    "con",
    "x:y?",
    "dot.",
    "50%",
    "b\\..\\c",
    "new\nline",
    "é",
    "e\u0301",
    "D",
  ];
  const long = ["%".repeat(200) + "a", "%".repeat(200) + "b", "d/inner"];
  const device = usedDevice(Object.fromEntries([...names, ...long].map((name) => [`flash/${name}`, name])));
  const backup = await backupOf(device);
  const places = Object.keys(treeOf(backup));
  assert.is(new Set(places.map((place) => place.normalize().toLowerCase())).size, places.length);
  assert.equal(
    places.filter((place) => /[:?\\\n]|\.$|\/con$/.test(place)),
    [],
  );
  const other = newPath();
  assert.is((await restore(backup, other)).status, 0);
  assert.equal(storedIn(other), storedIn(device));
});

test("a backup replaces nothing, makes no device, and is not put where the model could read it", async () => {
  const device = usedDevice();
  const backup = await backupOf(device);
  const before = treeOf(backup);
  assertHas(await runCli(["backup", backup, "--device", usedDevice({})]), { status: 2, stderr: /is not empty/ });
  assert.equal(treeOf(backup), before);
  const [missing, target] = [newPath(), newPath()];
  assertHas(await runCli(["backup", target, "--device", missing]), { status: 2, stderr: /not a virtual device/ });
  assert.equal([existsSync(missing), existsSync(target)], [false, false]);
  assertHas(await runCli(["backup", join(device, "flash/b"), "--device", device]), { status: 2, stderr: /model/ });
});

test("a backup with any part changed, cut or missing is refused before anything changes", async () => {
  const whole = await backupOf(usedDevice());
  const device = usedDevice({ "flash/notes.txt": "newer" });
  const before = storedIn(device);
  const harms = [
    (path, bytes) => writeFileSync(path, bytes.length ? bytes.fill(bytes[0] ^ 1, 0, 1) : "x"),
    (path, bytes) => truncateSync(path, bytes.length ? bytes.length >> 1 : 1),
    (path) => rmSync(path),
  ];
  for (const [place] of Object.entries(treeOf(whole)).filter(([, content]) => content !== null)) {
    for (const harm of harms) {
      const backup = newPath();
      cpSync(whole, backup, { recursive: true });
      harm(join(backup, place), readFileSync(join(backup, place)));
      assertHas(await restore(backup, device), { status: 1, stderr: /backup is damaged or unfinished/ }, place);
    }
  }
  assertHas(await restore(scratchFolder(), device), { status: 2, stderr: /is not a backup/ });
  assert.equal(storedIn(device), before);
});

test("a restore that loses its power at any write can be run again", async () => {
  const original = usedDevice({ "flash/a/b.bin": noise(4000), "flash/notes.txt": "old", "audit/log/0": "a line\n" });
  const backup = await backupOf(original);
  let cuts = 0;
  for (let isWhole = false; !isWhole; cuts++) {
    const device = put(scratchFolder(), { "flash/notes.txt": "new", "flash/extra/file": "x" });
    isWhole = (await restore(backup, device, "--replace", "--fault", `power=${cuts + 1}`)).status === 0;
    assert.ok(["old", "new"].includes(readFileSync(join(device, "flash/notes.txt"), "utf8")));
    assert.is((await restore(backup, device, "--replace")).status, 0);
    assert.equal(storedIn(device), storedIn(original), `cut ${cuts + 1}`);
  }
  assert.ok(cuts > 25, `${cuts} cuts`);
});

test("a restore keeps no password of another network, and no serial of settings that it replaces", async () => {
  const [original, device] = [usedDevice(), usedDevice()];
  await succeeds(["nvs", "set", join(original, "nvs.bin"), "--wifi-ssid", "Open", "--wifi-password", ""]);
  const path = join(device, "nvs.bin");
  await succeeds(["nvs", "set", path, "--wifi-ssid", "Home", "--wifi-password", "made-up password"]);
  const { image } = decodeImage(readFileSync(path));
  image.set("app", "fleet_serial", stringValue("7 0123456789abcdef 0"));
  writeFileSync(path, encodeImage(image));
  assert.not.match((await restore(await backupOf(original), device)).stdout, "Kept");
  assert.equal(storedIn(device).keys, storedIn(original).keys);
});

test("a restore keeps what the backup lacks and says so, but never mixes two histories or audit logs", async () => {
  const original = usedDevice();
  const backup = await backupOf(original);
  const history = "flash/.porthole-own/history";
  const later = { "flash/later.txt": "x", [`${history}/chat.openai/7`]: "x", [`${history}/other.openai/0`]: "x" };
  const device = usedDevice({ ...later, "audit/log/50": "later\n" });
  await succeeds(["nvs", "set", join(device, "nvs.bin"), "--allow", "b.test", "--block", "c.test"]);
  const { stdout } = await restore(backup, device);
  assert.match(stdout, /Kept 1 key that the backup lacks: "app\/http_blocklist"\. .*\nKept 1 file .*"later.txt"/);
  const { keys, flash, audit } = storedIn(device);
  assert.equal([keys["app/http_allowlist"].value, keys["app/http_blocklist"].value], ["a.test", "c.test"]);
  assert.equal(
    Object.keys(later).map((path) => path.slice("flash/".length) in flash),
    [true, false, true],
  );
  assert.equal(audit, storedIn(original).audit);
  assert.is((await restore(backup, device, "--replace")).status, 0);
  assert.equal(storedIn(device), storedIn(original));
});

test("a backup that does not fit, or has a file where the device has a folder, changes nothing", async () => {
  const backup = await backupOf(usedDevice());
  const device = usedDevice({ "flash/other": noise(9000) });
  const before = storedIn(device);
  assertHas(await restore(backup, device, "--flash-size", "40000"), { status: 1, stderr: /flash lacks 5\.8 KiB/ });
  assert.equal(storedIn(device), before);
  assert.is((await restore(backup, device, "--flash-size", "40000", "--replace")).status, 0);

  const clashing = usedDevice({ "flash/notes.txt/inner": "x" });
  assertHas(await restore(backup, clashing), { status: 1, stderr: /"notes.txt" is a file in one/ });
  assert.equal(readdirSync(join(clashing, "flash")).sort(), ["notes.txt", "unused"]);
  assert.is((await restore(backup, clashing, "--replace")).status, 0);
});

test("a file is restored where the flash has no room for two of it", async () => {
  const original = usedDevice({ "flash/large": noise(30_000) });
  const device = usedDevice({ "flash/large": noise(30_000, 2) });
  assert.is((await restore(await backupOf(original), device, "--flash-size", "40000")).status, 0);
  assert.equal(storedIn(device), storedIn(original));
});

test("what the app changes during a backup is copied again, until the copy is of one moment", async () => {
  const device = usedDevice({ "flash/a": "1", "flash/b": noise(7000), "flash/c": "1" });
  let isChanged = false;
  function alter({ more }, send) {
    if (more && !isChanged) {
      isChanged = true;
      for (const name of "abc") rmSync(join(device, "flash", name));
      put(device, { "flash/a": "2", "flash/b": noise(7000, 2), "flash/d": "2" });
    }
    return send();
  }
  const { contents, unsettled } = await onCable(device, alter, (storage) => takeCopy(storage, () => {}));
  assert.equal(Object.fromEntries(contents.files), { a: Buffer.from("2"), b: noise(7000, 2), d: Buffer.from("2") });
  assert.equal(unsettled, []);

  let count = 0;
  const keepsWriting = ({ folder }, send) => (folder === "" && put(device, { "flash/a": `${++count}` }), send());
  assert.equal((await onCable(device, keepsWriting, (storage) => takeCopy(storage, () => {}))).unsettled, ["a"]);
});

test("data that a noisy cable changes, in either direction, is sent again", async () => {
  const original = usedDevice();
  const flip = (data) => (data[0] === "A" ? "B" : "A") + data.slice(1);
  let count = 0;
  async function noisy(request, send) {
    if (request.data?.length && ++count % 13 === 0) return send({ ...request, data: flip(request.data) });
    const reply = await send();
    return reply.data && ++count % 13 === 0 ? { ...reply, data: flip(reply.data) } : reply;
  }
  const { contents } = await onCable(original, noisy, (storage) => takeCopy(storage, () => {}));
  assert.equal(contents.files, readBackup(await backupOf(original)).files);
  const device = newPath();
  await onCable(device, noisy, (storage) => putCopy(storage, contents, { replace: false, show() {} }));
  assert.equal(storedIn(device), storedIn(original));
  assert.ok(count > 3 * 13);
});

test("the console writes nothing outside a restore, nothing outside its storage, and makes no call during one", async () => {
  const folder = usedDevice();
  const before = storedIn(folder);
  const session = await Session.start({ folder });
  const refuses = async (request) => assertHas(await session.request(request), { code: "InvalidInput" });
  await refuses({ command: "restore" });
  await refuses({ command: "restore", file: "notes.txt", remove: true });
  await refuses({ command: "backup", more: true });
  await session.request({ command: "restore", begin: true });
  for (const file of ["../nvs.bin", "a/../../nvs.bin", "/etc", "", 5]) {
    await refuses({ command: "restore", file, remove: true });
    if (file) await refuses({ command: "backup", file, data: true });
  }
  assertHas(await session.request({ tool: "list_files" }), { code: "Busy", error: /owner has stopped it/ });
  assertHas(await session.request({ command: "restart" }), { restarting: true });
  assert.equal(storedIn(folder), before);
  assertHas(await session.request({ tool: "read_file", input: { path: "notes.txt" } }), { body: "héllo\r\n" });
  await session.close();
});

test("a terminal gets a progress bar, and a pipe does not", async () => {
  const device = usedDevice();
  const { now } = Date;
  let time = now();
  Date.now = () => (time += 100);
  try {
    const run = (isTTY) => succeeds(["backup", newPath(), "--device", device], { isTTY, env: {} });
    assert.match((await run(true)).stderr, /\[#+\] 100% 36\.0 KiB of 36\.0 KiB/);
    assert.is((await run(false)).stderr, "");
  } finally {
    Date.now = now;
  }
});

test.run();
