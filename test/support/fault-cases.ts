import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { VirtualDevice } from "../../simulator/device";
import { patternBytes, reply, sameBytes } from "./bytes";
import { runCli } from "./cli";
import { assertHas } from "./fake-device";
import { loopbackServer, scratchFolder } from "./loopback";

const FILE = patternBytes(20_000);

/** Saves `FILE` over an old file with `--fault`, on a new device. */
async function save(engine, fault) {
  const folder = scratchFolder();
  const device = new VirtualDevice(folder);
  device.close();
  writeFileSync(join(device.flashPath, "file"), "old");
  const server = await loopbackServer(() => reply(FILE));
  const input = JSON.stringify({ url: server.url(), save_path: "file", timeout_ms: 60_000 });
  const options = ["--device", folder, "--engine", engine, "--allow", "127.0.0.1", "--fault", fault];
  const run = await runCli(["call", "http_request", input, ...options]).finally(server.close);
  const names = () => readdirSync(device.flashPath);
  return {
    ...run,
    folder,
    names,
    result: JSON.parse(run.stdout || "{}"),
    file: readFileSync(join(folder, "flash/file")),
  };
}

/** `--fault`, as a user of `engine` meets it. */
export function declareFaultCases(test, engine) {
  test(`--fault slow delays a whole file (${engine})`, async () => {
    const { result, file } = await save(engine, "slow=20K");
    assert.ok(sameBytes(file, FILE));
    assert.ok(result.duration_ms >= 950, `${result.duration_ms} ms`);
  });

  test(`--fault drop and --fault full fail the call, and keep the old file (${engine})`, async () => {
    for (const [fault, code] of Object.entries({ "drop=5000": "RequestFailed", "full=5000": "NoSpace" })) {
      const { status, result, file, names } = await save(engine, fault);
      assertHas(result, { code });
      assert.equal([status, `${file}`, names()], [1, "old", ["file"]]);
    }
  });

  test(`--fault power stops the device in mid-write, and the next boot clears up (${engine})`, async () => {
    const { status, stdout, stderr, folder, file, names } = await save(engine, "power=2");
    assert.equal([status, stdout, `${file}`, names().length], [1, "", "old", 2]);
    assert.match(stderr, "The power was cut.");
    await runCli(["policy", "--device", folder]);
    assert.equal(names(), ["file"]);
  });

  test(`a change of the blocklist that the power cuts is neither stored nor confirmed (${engine})`, async () => {
    const options = ["--device", scratchFolder(), "--engine", engine];
    const stdin = "blocklist set a.test\nblocklist set b.test\n";
    const cut = await runCli(["console", ...options, "--fault", "power=2"], { stdin });
    assert.is(cut.status, 1);
    assert.not.match(cut.stdout, /b\.test|error/);
    assert.match((await runCli(["console", ...options], { stdin: "blocklist\n" })).stdout, '"list":"a.test"');
  });
}
