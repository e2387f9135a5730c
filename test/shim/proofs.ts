// What must hold of the test runner on every engine, shown by running it on the files in samples/.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";

/** Runs `script`, which is test/run.ts or test/run-sdk.ts, on the samples. */
export function runSamples(script: string, args: string[], env = {}) {
  const command = ["-r", "ts-node/register", script, "--portable", join(__dirname, "samples"), ...args];
  return new Promise<{ status; output: string; lastLine: string }>((resolve) => {
    execFile(process.execPath, command, { cwd: sourcePath("."), env: { ...process.env, ...env } }, (error, output) => {
      resolve({ status: error?.code ?? 0, output, lastLine: output.trim().split("\n").at(-1) });
    });
  });
}

/** `ownPasses` counts the checks that the runner adds to those of the files. */
export function declareProofs(test, script: string, engine: string, ownPasses = 0) {
  const run = (sample: string, ...args: string[]) =>
    runSamples(script, ["--engine", engine, `samples/${sample}.`, ...args]);

  test(`on ${engine}, a sound suite passes and its skipped tests are listed with their reasons`, async () => {
    const { status, output, lastLine } = await run("passes");
    assert.equal([status, lastLine], [0, `${5 + ownPasses} passed, 0 failed, 2 skipped`], output);
    assert.match(output, "a test that cannot run (a reason)");
  });

  const faults = [
    ["a failing assertion", "asserts", /FAIL +"this does not hold"[^]*"café"[^]*"tea"/],
    ["an endless loop", "spins", /Hung in or after "this spins"/, "--timeout", "12"],
    ["a promise that never settles", "waits", /(Hung|Ended early,) in or after "this waits/, "--timeout", "12"],
    ["an abort", "aborts", /Aborted in or after "a timer throws"/],
    ["an unhandled rejection", "rejects", /Aborted in or after "a rejection is left unhandled"/],
    ["a file in which no test runs", "forgets", /No test ran/],
  ] as const;
  for (const [fault, sample, report, ...args] of faults) {
    test(`on ${engine}, ${fault} fails the run`, async () => {
      const { status, output, lastLine } = await run(sample, ...args);
      assert.is(status, 1, output);
      assert.match(lastLine, /^\d+ passed, 1 failed, 0 skipped$/);
      assert.match(output, report);
    });
  }

  if (engine === "node") return;
  test(`on ${engine}, an xsbug is shown the run and the exit status is still right`, async () => {
    let shown = "";
    const xsbug = createServer((machine) => machine.on("data", (bytes) => (shown += bytes)));
    await once(xsbug.listen(0, "127.0.0.1"), "listening");
    const { status } = await run("asserts", "--xsbug", String((xsbug.address() as AddressInfo).port));
    await once(xsbug.close(), "close");
    assert.is(status, 1);
    assert.match(shown, /^\r\n<xsbug><login [^]*<log[^>]*>suite: 1 passed, 1 failed&#10;<\/log>/);
  });
}
