import { parse } from "csv-parse/sync";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { encodeImage } from "../../../nvs/encode";
import { NvsImage } from "../../../nvs/image";
import { integerValue, stringValue } from "../../../nvs/value";
import { runCli } from "../../support/cli";
import {
  assertFails,
  assertOk,
  damagedSample,
  encryptedSample,
  fixture,
  fixturePath,
  flatten,
  imageOf,
  keysOf,
  newFolder,
  SAMPLES,
  scratch,
} from "./support";

const dump = (bytes, ...options) => runCli(["nvs", "dump", scratch("nvs.bin", bytes), ...options]);

for (const name of SAMPLES) {
  test(`--json gives what Espressif's parser reads from ${name}`, async () => {
    const { stdout } = assertOk(await runCli(["nvs", "dump", fixturePath(`${name}.bin`), "--json"]));
    assert.equal(JSON.parse(stdout), JSON.parse(fixture(`${name}.json`).toString()));
  });
}

test("the listing shows values and how full the list is", async () => {
  const { stdout } = assertOk(await dump(fixture("mixed.bin")));
  assert.match(stdout, /^app\/http_allowlist +string +"api.openai.com,httpbin.org,example.com" \(38 of 320 /m);
  assert.match(stdout, /^numbers\/u64_unsafe +u64 +9007199254740993$/m);
  assert.match(stdout, /^app\/big_blob +blob +\(5000 bytes\)$/m);
});

test("the listing masks secrets", async () => {
  const names = ["wifi_password", "http_cred_0", "llm_api_key", "bot_token", "sta.pswd"];
  const secrets = Object.fromEntries(names.map((name) => [name, "hunter2"]));
  const bytes = imageOf({ ...secrets, broker: "mqtt://me:hunter2@host", pem: "hunter2 PRIVATE KEY" });
  const { stdout } = assertOk(await dump(bytes));
  assert.not.match(stdout, "hunter2");
  assert.is(stdout.match(/\*{8}/g).length, 7);
});

test("no stored control character reaches the terminal", async () => {
  const text = "\x1b[2J\x9b\u202e\n";
  const bytes = imageOf({ [text]: text });
  assert.match((await dump(bytes)).stdout, /^[ -~]+\n$/);
  const csv = await runCli(["nvs", "dump", scratch("nvs.bin", imageOf({ k: text })), "--csv"], { isTTY: true });
  assert.match(csv.stdout, /^[ -~\n]+$/);
  const json = (await dump(bytes, "--json")).stdout;
  assert.match(json, /^[ -~\n]+$/);
  assert.is(JSON.parse(json).app[text].value, text);
});

test("a string that is not text is given as hex, and is refused by --csv", async () => {
  const image = new NvsImage();
  image.set("app", "k", { type: "string", bytes: Buffer.of(0xfc, 0x41) });
  const { stdout } = await dump(encodeImage(image), "--json");
  assert.equal(JSON.parse(stdout).app.k, { type: "string", value: "fc41", encoding: "hex" });
  assertFails(await dump(encodeImage(image), "--csv"), /cannot hold the value of "app\/k"/);
});

test("--csv gives a spreadsheet no formula, and nvs build reads it back", async () => {
  const texts = ["=1+1", "+49", "-x", "@SUM(A1)", "\t=1", "\r=1", " =1", "\uff1d1", "'=1+1", "'", "a=1"];
  const image = new NvsImage();
  texts.forEach((text, at) => image.set("app", `k${at}`, stringValue(text)));
  image.set("=space", "=key", stringValue("'kept"));
  image.set("app", "number", integerValue("i8", -5n));
  const { stdout } = assertOk(await dump(encodeImage(image), "--csv"));
  assert.equal(
    parse(stdout)
      .flat()
      .filter((cell) => /^\s*[=+@\uff1d-]/.test(cell)),
    ["-5"],
  );
  assert.match(stdout, "k0,'data,'string,'=1+1\n");
  assert.match(stdout, "k8,data,string,'=1+1\n");
  const output = scratch("out.bin");
  assertOk(await runCli(["nvs", "build", scratch("keys.csv", stdout), output]));
  assert.equal(keysOf(output), flatten(image));
});

test("a damaged image gives its intact keys and fails", async () => {
  const result = await dump(damagedSample(), "--json");
  assertFails(result, /damaged: "ssid"/);
  assert.equal(Object.keys(JSON.parse(result.stdout).wifi), ["password", "channel", "bssid"]);
});

test("what is not an image is named as such", async () => {
  assertFails(await dump(encryptedSample()), /encrypted/);
  assertFails(await dump(fixture("mixed.csv")), /not an NVS image/);
  assertFails(await runCli(["nvs", "dump", scratch("absent.bin")]), /no file/);
  assertFails(await runCli(["nvs", "dump", newFolder()]), /not a file/);
});

test.run();
