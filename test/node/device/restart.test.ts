// `status`, `restart` and `reset`, as every device has them.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { App } from "../../../simulator/app";
import { sourcePath } from "../../../simulator/engines/sources";
import { succeeds, usedDevice } from "../../support/backup-checks";
import { assertHas } from "../../support/fake-device";
import { fakeHost } from "../../support/fake-host";
import { storedIn } from "../../support/stored";

async function converse(device, ...lines) {
  const stdin = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  const { stdout } = await succeeds(["console", "--device", device, "--flash-size", "100000"], { stdin });
  return stdout.match(/^\{"result".*/gm).map((line) => JSON.parse(line).result);
}

test("status gives the package's version and the free flash", async () => {
  const [status] = await converse(usedDevice({ "flash/a": "12345" }), { command: "status" });
  const { version } = JSON.parse(readFileSync(sourcePath("package.json"), "utf8"));
  assertHas(status, { version, chip_id: null, storage: { ready: true, free_bytes: 99_995 } });
});

test("a restart keeps what is stored, and forgets the rest", async () => {
  const device = usedDevice();
  const before = storedIn(device);
  const status = { command: "status" };
  const lines = [status, status, { command: "restart", now: 1 }, { command: "restart" }, status];
  const [, second, refusal, restart, third] = await converse(device, ...lines);
  assert.equal([refusal.code, restart], ["InvalidInput", { restarting: true }]);
  assert.equal([second.status_count, third.status_count], [2, 1]);
  assert.equal(storedIn(device), before);
});

test("a reset needs its confirmation, to the letter", async () => {
  const device = usedDevice();
  const before = storedIn(device);
  const tries = [{}, { confirm: false }, { confirm: "true" }, { confirm: 1 }, { confirm: true, keep: "files" }];
  for (const result of await converse(device, ...tries.map((it) => ({ command: "reset", ...it })))) {
    assertHas(result, { code: "InvalidInput", error: /for good/, hint: /"confirm": true/ });
  }
  assert.equal(storedIn(device), before);
});

test("a reset empties a device whose keys cannot be read", async () => {
  const device = usedDevice();
  writeFileSync(join(device, "nvs.bin"), "no image");
  assert.equal(await converse(device, { command: "reset", confirm: true }), [{ restarting: true }]);
  assert.equal(storedIn(device), { keys: {}, flash: {}, audit: {} });
});

test("a device whose restore is abandoned restarts by itself, with nothing half written", async () => {
  const host = fakeHost();
  const sha256 = () => createHash("sha256");
  let heard = "";
  const app = new App({ ...host.ports, sha256 }, {}, { write: (text) => void (heard += text) });
  for (const step of [{ begin: true }, { file: "a", size: 6, data: "QUJD" }]) {
    app.receive(Buffer.from(`${JSON.stringify({ command: "restore", ...step })}\n`));
    await new Promise(setImmediate);
  }
  const stopped = app.porthole;
  assert.equal([heard.match(/"result":\{\}/g).length, host.held().files], [2, 1]);
  await host.clock.run(new Promise((resolve) => host.ports.startTimer(61_000, resolve)));
  assert.is.not(app.porthole, stopped);
  assert.equal([host.held().files, [...host.ports.files.list("")]], [0, []]);
});

test.run();
