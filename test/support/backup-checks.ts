// Backup, reset and restore of a virtual device, which have to be the same on every engine.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { encodeImage } from "../../nvs/encode";
import { NvsImage } from "../../nvs/image";
import { stringValue } from "../../nvs/value";
import { runCli } from "./cli";
import { scratchFolder } from "./loopback";
import { addKeysOfEveryType, noise, storedIn } from "./stored";

/** Sizes around the pieces that a line carries, and what Porthole keeps for itself. */
const FILES = {
  "flash/notes.txt": "héllo\r\n",
  "flash/empty": "",
  "flash/one piece.bin": noise(3072),
  "flash/a/b/c/deep.bin": noise(3073, 2),
  "flash/ten-pieces.bin": noise(30_720, 3),
  "flash/.porthole-own/history/chat.openai/0": '{"role":"user"}',
  "audit/log/0": "a line\n",
};

export function put(folder: string, files: object) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A virtual device with keys of every type, binary files, an empty folder, a history and an audit log. */
export function usedDevice(files: object = FILES) {
  const image = addKeysOfEveryType(new NvsImage());
  image.set("app", "http_allowlist", stringValue("a.test"));
  image.set("app", "wifi_password", stringValue("made-up password"));
  const folder = put(scratchFolder(), { "nvs.bin": encodeImage(image), ...files });
  for (const name of ["flash/unused", "audit"]) mkdirSync(join(folder, name), { recursive: true });
  return folder;
}

export async function succeeds(args: string[], options?) {
  const outcome = await runCli(args, options);
  assert.is(outcome.status, 0, outcome.stderr);
  return outcome;
}

export function backupChecks(test, engine: string) {
  test(`on ${engine}, a device that is backed up, reset and restored has every key and file as it was`, async () => {
    const device = usedDevice();
    const on = ["--device", device, "--engine", engine];
    const before = storedIn(device);
    const backup = join(scratchFolder(), "backup");
    assert.match((await succeeds(["backup", backup, ...on])).stdout, /^Saved 14 keys and 7 files \(36\.0 KiB\)/);
    assert.equal(storedIn(device), before);

    const stdin = '{"command":"reset","confirm":true}\n{"command":"allowlist"}\n';
    const [reset, allowlist] = (await succeeds(["console", ...on], { stdin })).stdout.match(/^\{"result".*/gm);
    assert.equal([JSON.parse(reset).result, JSON.parse(allowlist).result.list], [{ restarting: true }, ""]);
    assert.equal(storedIn(device), { keys: {}, flash: {}, audit: {} });

    assert.is((await succeeds(["restore", backup, ...on])).stdout, "Restored 14 keys and 7 files (36.0 KiB).\n");
    assert.equal(storedIn(device), before);
  });
}
