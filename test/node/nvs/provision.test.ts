import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeImage } from "../../../nvs/decode";
import { findNvsPartition } from "../../../nvs/partition-table";
import { runCli } from "../../support/cli";
import { skipped } from "../../support/engine";
import {
  assertFails,
  assertOk,
  damagedSample,
  encryptedSample,
  fixture,
  fixturePath,
  keysOf,
  newFolder,
} from "./support";

/** The table in partitions.bin puts `nvs` here, away from the usual 0x9000. */
const NVS = { offset: 0xb000, size: 0x6000 };
const ALLOW = ["--allow", "a.example"];

function newBoard(nvs = fixture("mixed.bin"), { version = "5.1.0", program = "esptool", fails = "" } = {}) {
  const folder = newFolder();
  const [port, backup] = ["port; $(x)", "backup.bin"].map((name) => join(folder, name));
  const original = Buffer.alloc(0x20000, "firmware");
  fixture("partitions.bin").copy(original, 0x8000);
  nvs.copy(original, NVS.offset);
  writeFileSync(port, original);
  const script = `#!/bin/sh\nexec "$FAKE_NODE" "$FAKE_SCRIPT" "$@"\n`;
  writeFileSync(join(folder, program), script, { mode: 0o755 });
  const fake = { FAKE_NODE: process.execPath, FAKE_SCRIPT: join(__dirname, "fake-esptool.mjs") };
  const env = { PATH: folder, ...fake, FAKE_VERSION: version, FAKE_FAILS: fails };
  const log = () => (existsSync(`${port}.log`) ? readFileSync(`${port}.log`, "utf8").match(/.+/g) : []);
  return {
    port,
    backup,
    original,
    provision: (...args) => runCli(["provision", "--port", port, "--backup", backup, ...args], { env }),
    nvs: () => readFileSync(port).subarray(NVS.offset, NVS.offset + NVS.size),
    untouched: () => readFileSync(port).equals(original),
    calls: () => log().map((line) => JSON.parse(line)),
    steps: () => log().map((line) => `${JSON.parse(line).operation} ${JSON.parse(line).after}`),
  };
}

test("the copy of a partition that a killed run left in the temporary folder is removed by the next", async () => {
  const { TMPDIR } = process.env;
  const [board, folder] = [newBoard(), newFolder()];
  const [dead, alive] = [spawnSync(process.execPath, ["-v"]).pid, process.pid].map(
    (pid) => `porthole-flash-${pid}-abcdef`,
  );
  for (const name of [dead, alive]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, dead, "flash.bin"), board.nvs());
  process.env.TMPDIR = folder;
  try {
    assertOk(await board.provision("--dry-run"));
  } finally {
    if (TMPDIR === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = TMPDIR;
  }
  assert.equal(readdirSync(folder), [alive]);
});

test("an app's own keys reach a board, from an option and from an image", async () => {
  const [board, image] = [newBoard(), join(newFolder(), "nvs.bin")];
  assertOk(await runCli(["nvs", "set", image, "--setting", "provider=openai", "--setting", "old=1"]));
  assertOk(await board.provision("--image", image, "--setting", "model=small", "--remove-setting", "old"));
  const stored = decodeImage(board.nvs()).image;
  assert.equal(
    ["provider", "model", "old"].map((key) => stored.getText("app_settings", key)),
    ["openai", "small", undefined],
  );
});

const WRITE_STEPS = ["read-flash no-reset", "read-flash no-reset", "write-flash hard-reset"];
const READ_STEPS = ["read-flash no-reset", "read-flash no-reset", "read-mac hard-reset"];

for (const [program, version, separator] of [
  ["esptool", "5.1.0", "-"],
  ["esptool.py", "4.8.1", "_"],
]) {
  test(`with ${program} ${version}, the list changes, all else stays, and a private backup is kept`, async () => {
    const board = newBoard(undefined, { program, version });
    assertOk(await board.provision(...ALLOW));
    assert.equal(keysOf(board.nvs()), { ...keysOf(fixture("mixed.bin")), "app/http_allowlist": "a.example" });
    const restored = readFileSync(board.port);
    readFileSync(board.backup).copy(restored, NVS.offset);
    assert.ok(restored.equals(board.original));
    assert.is(statSync(board.backup).mode & 0o077, 0);
    assert.equal(
      board.steps(),
      WRITE_STEPS.map((step) => step.replaceAll("-", separator)),
    );
    assert.not.ok(board.calls().some(({ args }) => existsSync(args.at(-1))));
  });
}

test("a dry run shows the change, writes nothing and restarts the board", async () => {
  const board = newBoard();
  const { stdout } = assertOk(await board.provision(...ALLOW, "--dry-run"));
  assert.match(stdout, /set +app\/http_allowlist +"a.example"[^]*would write 0x6000 bytes at 0xb000/);
  assert.equal(board.steps(), READ_STEPS);
  assert.not.ok(existsSync(board.backup));
});

test("flash is not written when nothing changes", async () => {
  const board = newBoard();
  assertOk(await board.provision("--image", fixturePath("allowlist.bin")));
  assert.equal(board.steps(), READ_STEPS);
});

test("--image adds its keys to the board's, and with --replace is all that the board holds", async () => {
  const image = fixturePath("allowlist-320.bin");
  const [merged, replaced] = [newBoard(), newBoard(Buffer.alloc(NVS.size))];
  assertOk(await merged.provision("--image", image));
  assert.equal(keysOf(merged.nvs()), { ...keysOf(fixture("mixed.bin")), ...keysOf(image) });
  assertOk(await replaced.provision("--image", image, "--replace"));
  assert.ok(replaced.nvs().equals(readFileSync(image)));
});

test("bad input is refused before the board is touched", async () => {
  const board = newBoard();
  assertFails(await board.provision("--allow", "b.example:x"), /b\.example:x/, 2);
  assertFails(await board.provision(), /Nothing to write/, 2);
  assertFails(await board.provision(...ALLOW, "--replace"), /goes with --image/, 2);
  assertFails(await board.provision(...ALLOW, "--port", "--erase-all"), /Give a port/, 2);
  assertFails(await board.provision(...ALLOW, "--backup", board.port), /exists already/);
  assert.equal(board.steps(), []);
});

test("a board that we cannot edit safely is left as it was, and restarted", async () => {
  const cases: [Buffer, string[], RegExp][] = [
    [damagedSample(), [], /damaged/],
    [encryptedSample(), [], /encrypted/],
    [undefined, ["--table-offset", "0x7000"], /no partition table at 0x7000/],
    [undefined, ["--backup", join(newFolder(), "absent/backup.bin")], /absent/],
  ];
  for (const [nvs, args, pattern] of cases) {
    const board = newBoard(nvs);
    assertFails(await board.provision(...ALLOW, ...args), pattern);
    assert.ok(board.untouched());
    assert.is(board.steps().at(-1), "read-mac hard-reset");
  }
});

test("a failed write gives esptool's reason and the way back", async () => {
  const board = newBoard(undefined, { fails: "write-flash" });
  assertFails(await board.provision(...ALLOW), /failed: A fatal error occurred: The chip .*backup\.bin --replace/);
  assert.ok(readFileSync(board.backup).equals(fixture("mixed.bin")));
});

test("a missing esptool is named", async () => {
  assertFails(await newBoard(undefined, { program: "other" }).provision(...ALLOW), /esptool is not on PATH/);
});

test("the partition is chosen by label, from a table that can be trusted", () => {
  const find = (label, edit = (_table) => {}) => {
    const table = fixture("partitions.bin");
    edit(table);
    return findNvsPartition(table, 0x8000, label);
  };
  const withoutMd5 = (table) => table.fill(0xff, 4 * 32);
  assert.equal(find("nvs"), NVS);
  assert.equal(find("fctry", withoutMd5), { offset: 0x11000, size: 0x3000 });
  assert.throws(() => find("factory"), /no NVS partition "factory".*"nvs", "fctry"/);
  assert.throws(() => find("nvs", (table) => table[37]++), /fails its checksum/);
  assert.throws(() => find("nvs", (table) => withoutMd5(table).writeUInt32LE(0x7000, 40)), /damaged: it gives/);
  assert.throws(() => find("nvs", (table) => withoutMd5(table).writeUInt32LE(1, 60)), /encrypted/);
});

const real = ["esptool", "esptool.py"].find((program) => spawnSync(program, ["version"]).status === 0);
if (!real) skipped("our arguments against the real esptool", "it is not on PATH");
else {
  test("the real esptool accepts every command, and gets as far as opening the port", async () => {
    const version = /\d+\.\d+/.exec(spawnSync(real, ["version"]).stdout.toString())[0];
    const board = newBoard(undefined, { version });
    assertOk(await board.provision(...ALLOW, "--baud", "460800", "--dry-run"));
    assertOk(await board.provision(...ALLOW));
    const absentPort = join(newFolder(), "absent");
    for (const { args } of board.calls()) {
      const file = (arg) => (arg.endsWith("flash.bin") ? board.backup : arg);
      const { stdout, stderr } = spawnSync(
        real,
        args.map((arg) => (arg === board.port ? absentPort : file(arg))),
      );
      assert.match(`${stdout}${stderr}`, /could not open/i);
      assert.not.match(`${stdout}${stderr}`, /deprecated/i);
    }
    assertFails(await runCli(["provision", "--port", absentPort, ...ALLOW], { env: process.env }), /could not open/i);
  });
}

test.run();
