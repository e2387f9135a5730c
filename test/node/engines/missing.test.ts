import { test } from "uvu";
import * as assert from "uvu/assert";
import { runCli } from "../../support/cli";
import { scratchFolder } from "../../support/loopback";

async function callOn(engine, env) {
  const args = ["call", "http_request", "{}", "--engine", engine, "--device", scratchFolder()];
  const original = process.env;
  process.env = { ...original, ...env };
  const { status, stdout, stderr } = await runCli(args).finally(() => (process.env = original));
  assert.equal([status === 0, stdout], [false, ""]);
  assert.not.match(stderr, /^ +at /m);
  return stderr;
}

test("--engine moddable without an SDK says how to get one", async () => {
  assert.match(await callOn("moddable", { MODDABLE: "" }), /MODDABLE is not set.*Moddable-OpenSource/);
});

test("--engine moddable names the tool that a folder lacks", async () => {
  assert.match(await callOn("moddable", { MODDABLE: scratchFolder() }), /no mcconfig in|Linux only/);
});

test("--engine xs without a compiler says how to get one", async () => {
  assert.match(await callOn("xs", { PATH: scratchFolder(), PORTHOLE_CACHE: scratchFolder() }), "build-essential");
});

test.run();
