import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../../simulator/engines/sources";
import { scratchFolder } from "../../support/loopback";

function callOn(engine, env) {
  const args = ["call", "http_request", "{}", "--engine", engine, "--device", scratchFolder()];
  const options = { cwd: sourcePath("."), env: { ...process.env, ...env }, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["-r", "ts-node/register", "tools/bin.ts", ...args],
    options,
  );
  assert.equal([status === 0, stdout], [false, ""]);
  assert.not.match(stderr, /^ +at /m);
  return stderr;
}

test("--engine moddable without an SDK says how to get one", () => {
  assert.match(callOn("moddable", { MODDABLE: "" }), /MODDABLE is not set.*Moddable-OpenSource/);
});

test("--engine moddable names the tool that a folder lacks", () => {
  assert.match(callOn("moddable", { MODDABLE: scratchFolder() }), /no mcconfig in|Linux only/);
});

test("--engine xs without a compiler says how to get one", () => {
  assert.match(callOn("xs", { PATH: scratchFolder(), PORTHOLE_CACHE: scratchFolder() }), "build-essential");
});

test.run();
