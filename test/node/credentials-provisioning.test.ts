import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runCli } from "../support/cli";
import { scratchFolder } from "../support/loopback";
import { imageOf, keysOf, scratch } from "./nvs/support";

const SECRET = "made-up/Secret+123";

async function nvs(args, stdin?) {
  const { status, stdout, stderr } = await runCli(["nvs", ...args], { stdin });
  assert.not.match(stdout + stderr, "Secret+1");
  return { status, output: stdout + stderr };
}

test("credentials are added from stdin or the command line, listed masked, and removed", async () => {
  const image = scratch("nvs.bin");
  const add = ["--add-credential", "host=a.test secret=-", "--add-credential", `host=b.test query=k secret=${SECRET}4`];
  assert.is((await nvs(["set", image, ...add], `${SECRET}\r\n`)).status, 0);
  assert.equal(keysOf(image), {
    "app/http_cred_0": `host=a.test secret=${SECRET}`,
    "app/http_cred_1": `host=b.test query=k secret=${SECRET}4`,
  });
  assert.match((await nvs(["dump", image])).output, /http_cred_1 +string +host=b.test query=k secret=\*{8}\n/);
  assert.is((await nvs(["set", image, "--remove-credential", "a.test"])).status, 0);
  assert.equal(Object.keys(keysOf(image)), ["app/http_cred_1"]);
  assert.match((await nvs(["set", image, "--remove-credential", "a.test"])).output, "No credential has");
});

test("a public client is added with its refresh token from stdin, or from a fleet table, and listed masked", async () => {
  const fields = (token) =>
    `host=a.test oauth=https://a.test/t client_id=a resource=urn:r audience=urn:a refresh_token=${token} app=x`;
  const [image, folder] = [scratch("nvs.bin"), scratchFolder()];
  assert.is((await nvs(["set", image, "--add-credential", fields("-")], `${SECRET}\n`)).status, 0);
  assert.is((await nvs(["build", scratch("fleet.csv", `device,credential\none,${fields(SECRET)}`), folder])).status, 0);
  for (const made of [image, join(folder, "one.bin")]) {
    assert.equal(keysOf(made), { "app/http_cred_0": fields(SECRET) });
    assert.match((await nvs(["dump", made])).output, `${fields("********")}\n`);
  }
});

test("a bad credential is refused before an image is made", async () => {
  const image = scratch("nvs.bin");
  for (const [args, stdin, cause] of [
    [["host=* secret=-"], SECRET, "cannot be for *"],
    [["host=a.test secret=-"], `${SECRET}\nsecond line\n`, "line break"],
    [["host=a.test secret=-"], "\n", "stdin is empty"],
    [["host=a.test secret=-", "--wifi-password", "-"], SECRET, "Only one option"],
    [["host=a.test refresh_token=- secret=-"], SECRET, "Only one option or field"],
    [[SECRET], "", "ends with secret="],
  ]) {
    const { status, output } = await nvs(["set", image, "--add-credential", ...args], stdin);
    assert.ok(status !== 0 && output.includes(cause), output);
    assert.not.ok(existsSync(image));
  }
});

test("a credential can be a row of Espressif's CSV, and a bad row is refused", async () => {
  const csv = (value) =>
    scratch("keys.csv", `key,type,encoding,value\napp,namespace,,\nhttp_cred_0,data,string,${value}\n`);
  const image = scratch("nvs.bin");
  assert.is.not((await nvs(["build", csv(`host=* secret=${SECRET}`), image])).status, 0);
  assert.is((await nvs(["build", csv(`host=a.test secret=${SECRET}`), image])).status, 0);
  assert.equal(keysOf(image), { "app/http_cred_0": `host=a.test secret=${SECRET}` });
});

test("a damaged credential is reported without its text", async () => {
  const image = scratch("nvs.bin", imageOf({ http_cred_3: `a.test ${SECRET}` }));
  assert.match((await nvs(["dump", image])).output, "never sent: A credential ends with secret=");
  assert.match((await nvs(["set", image, "--allow", "a.test"])).output, "warning: app/http_cred_3: A credential ends");
});

test("a fleet table gives each device its own credentials, and a dump shows no refresh token", async () => {
  const folder = scratchFolder();
  const row = (name) =>
    `${name},host=a.test path=T secret=made-up-bot-${name},host=b.test oauth=https://b.test/t client_id=${name} refresh_token=made-up-${name} secret=made-up-client`;
  writeFileSync(
    join(folder, "fleet.csv"),
    ["device,credential bot,Credential 2", row("one"), row("two"), "bare,,"].join("\n"),
  );
  const built = await runCli(["nvs", "build", join(folder, "fleet.csv"), join(folder, "out")]);
  assert.is(built.status, 0, built.stderr);
  const dump = async (...options) => (await runCli(["nvs", "dump", join(folder, "out/two.bin"), ...options])).stdout;
  assert.match(await dump("--json"), /refresh_token=made-up-two .*made-up-bot-two/s);
  assert.match(await dump(), "client_id=two refresh_token=********");
  assert.not.match(await dump(), "made-up");
});

test.run();
