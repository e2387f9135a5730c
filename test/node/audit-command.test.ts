import { parse } from "csv-parse/sync";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { useAuditLog } from "../../modules/audit/log";
import { NodeFiles } from "../../hosts/node/files";
import { reply } from "../support/bytes";
import { runCli } from "../support/cli";
import { assertHas, fakeDevice } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";

test("limits and the audit last from one command to the next", async () => {
  const server = await loopbackServer(() => reply("ok"));
  const device = scratchFolder();
  const run = (...args) => runCli([...args, "--device", device]);
  const call = (...more) => run("call", "http_request", JSON.stringify({ url: server.url("/a?token=1") }), ...more);
  const policy = join(scratchFolder(), "policy.json");
  writeFileSync(policy, '{"layers": [{"limits": "calls=1"}]}');
  try {
    assertHas(await run("audit"), { status: 0, stdout: "No entries.\n" });
    const set = (limits) => runCli(["nvs", "set", join(device, "nvs.bin"), "--allow=127.0.0.1", "--limits", limits]);
    assertHas(await set("calls=some"), { status: 2, stderr: /not a limit/ });
    assertHas(await set("calls=2 per_seconds=60"), { status: 0 });
    assertHas(await call("--policy", policy), { status: 0 });
    assertHas(await call("--policy", policy), { status: 1, stdout: /#1 layer's limit/ });
    assertHas(await call(), { status: 0 });
    assertHas(await call(), { status: 1, stdout: /"retry_after_ms": \d+/ });
    assertHas(await run("policy"), { stdout: /Limits: +calls=2 per_seconds=60 \(device; used: calls=2\)/ });
    const entries = JSON.parse((await run("audit", "--format=json")).stdout);
    assert.equal(
      entries.map(({ status, code, path }) => `${status ?? code} ${path}`),
      ["200 /a", "RateLimited /a", "200 /a", "RateLimited /a"],
    );
  } finally {
    server.close();
  }
});

test("outside text stays text in the table, in JSON and in CSV, over many pages", async () => {
  const device = scratchFolder();
  const { porthole } = fakeDevice();
  Object.assign(porthole.ports, { auditFiles: new NodeFiles(join(device, "audit")) });
  const log = useAuditLog(porthole);
  const path = '=cmd|"a",\t\n\x1b[2J\u009b\u202eé';
  for (let at = 0; at < 40; at++)
    log.add({ time: 5000, tool: "t", host: "", path, decision: "allowed", bytes: at }, at % 2 ? "app" : "model");
  log.close();
  const print = async (...args) => (await runCli(["audit", "--device", device, ...args])).stdout;
  const [table, json, csv] = [await print(), await print("--format=json"), await print("--format=csv")];
  for (const text of [table, json, csv]) assert.not.match(text, /[\0-\x09\x0b-\x1f\x7f-\x9f\u202e]/);
  assert.is(table.trim().split("\n").length, 41);
  assert.is(JSON.parse(json)[39].path, '=cmd|"a",???[2J\u009b\u202eé');
  assertHas(parse(csv, { columns: true })[39], { serial: "39", time: "boot+5s", path: /^'=cmd\|"a",/ });
  const serials = async (...args) => JSON.parse(await print("--format=json", ...args)).map(({ serial }) => serial);
  assert.equal(await serials("--last=2"), [38, 39]);
  assert.equal(await serials("--last=2", "--caller=model"), [36, 38]);
});

test("a fleet table gives each device its limits", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "fleet.csv"), "device,limits\na,calls=5\nb,writes=0 per_seconds=60\n");
  assertHas(await runCli(["nvs", "build", join(folder, "fleet.csv"), join(folder, "out")]), { status: 0 });
  assertHas(await runCli(["nvs", "dump", join(folder, "out/b.bin")]), {
    stdout: /http_limits.*writes=0 per_seconds=60/,
  });
});

test.run();
