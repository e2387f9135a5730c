import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runCli } from "../../support/cli";
import { assertHas } from "../../support/fake-device";
import { scratchFolder } from "../../support/loopback";

const folder = scratchFolder();

function policy(file, ...args) {
  const path = join(folder, "policy.json");
  writeFileSync(path, typeof file === "string" ? file : JSON.stringify(file));
  return runCli(["policy", "--device", join(folder, "device"), "--policy", path, "--allow", "github.com", ...args]);
}

const LAYERS = { layers: [{ allowed: ["*.github.com", "openai.com"] }, { blocked: ["gist.github.com"] }] };

test("it prints the effective policy, what was dropped, and the notice", async () => {
  const { stdout, status } = await policy(LAYERS);
  assert.is(status, 0);
  assert.match(
    stdout,
    /^Phase: +run\nAllowed: \*\.github\.com\nBlocked: gist\.github\.com\nDropped: openai\.com \(#1 layer.*\nNotice: +Network/,
  );
});

test("the app's hosts are stored, shown apart from the model's, and checked with --caller app", async () => {
  const device = scratchFolder();
  const set = (...args) => runCli(["nvs", "set", join(device, "nvs.bin"), ...args]);
  const show = (...args) => runCli(["policy", "--device", device, ...args]);
  assertHas(await set("--allow", "a.test", "--app-hosts", "llm.test, old.test"), {
    stdout: /http_app_hosts +"llm.test,old.test" \(17 of 320/,
  });
  await set("--remove-app-hosts", "old.test", "--add-app-hosts", "=chat.test");
  assertHas(await set("--app-hosts", "a_b!.test"), { status: 2, stderr: /--app-hosts: Bad entry/ });
  assertHas(await show(), { stdout: /Allowed: \*\.a\.test\nApp: +\*\.llm\.test, chat\.test\n/ });
  assertHas(await show("--check", "llm.test"), { status: 1 });
  assertHas(await show("--check", "llm.test", "--caller", "app"), { status: 0 });
  assertHas(await show("--check", "llm.test", "--caller", "app", "--app-hosts", "other.test"), { status: 1 });
  assertHas(await show("--caller", "app"), { status: 2, stderr: /goes with --check/ });
  const { stdout } = await runCli(["console", "--device", device], { stdin: "app_hosts\napp_hosts set b.test\n" });
  assert.match(stdout, /"list":"llm.test,=chat.test".*\n.*"list":"b.test"/);
});

test("a table of devices may have a column for the app's hosts", async () => {
  const out = scratchFolder();
  writeFileSync(join(out, "devices.csv"), "device,App hosts\nkitchen,llm.test\n");
  await runCli(["nvs", "build", join(out, "devices.csv"), out]);
  assertHas(await runCli(["nvs", "dump", join(out, "kitchen.bin")]), {
    stdout: /app\/http_app_hosts +string +"llm.test"/,
  });
});

test("--check gives the verdict, the reason and an exit status", async () => {
  assertHas(await policy(LAYERS, "--check", "https://api.github.com/x"), {
    status: 0,
    stdout: /^allowed: .*"\*\.github\.com" in the #1 layer/,
  });
  assertHas(await policy(LAYERS, "--check", "gist.github.com"), {
    status: 1,
    stdout: /^refused \(DomainNotAllowed\).*#2 layer/,
  });
  const resolved = await policy({}, "--check", "https://github.com/", "--resolve", "github.com=10.0.0.1", "--json");
  assertHas(JSON.parse(resolved.stdout), { allowed: false, code: "AddressNotAllowed", layer: "allowlist" });
});

test("the file's phase selects its restriction", async () => {
  const file = { override: { run_network_policy: "no-network" }, task: {}, recipe: {} };
  assert.match((await policy({ ...file, phase: "run" })).stdout, "Allowed: nothing");
  assert.match((await policy({ ...file, phase: "baseline" })).stdout, "Allowed: *.github.com");
});

test("bad policy or a bad option is one line and exit status 2", async () => {
  const table = [
    ["{", [], /not JSON/],
    ["null", [], /not an object/],
    [{ layer: [] }, [], /unknown key "layer"/],
    [{ phase: "eval" }, [], /not a phase/],
    [{ layers: [{ allowed: ["api.*.example.com"] }] }, [], /"api\.\*\.example\.com".*Write "\*\.example\.com"/],
    [{}, ["--allow", "10.0.0.1/8"], /Write 10\.0\.0\.0\/8/],
    [{}, ["--check", "ftp://github.com/"], /not an http/],
    [{}, ["--resolve", "github.com"], /example\.com=127/],
    [{}, ["--device", join(folder, "policy.json")], /is a file/],
    [{}, ["--flash-size", "big"], /number of bytes/],
    [{}, ["--namespace", "n".repeat(16)], /15/],
    [{}, ["--ca", join(folder, "policy.json")], /PEM/],
    [{}, ["--ca", join(folder, "absent")], /no such file/],
  ];
  for (const [file, args, message] of table) {
    const run = await policy(file, ...args);
    assertHas(run, { status: 2, stdout: "", stderr: message });
    assert.match(run.stderr, /^error: [^\n]+\n$/);
  }
});

test.run();
