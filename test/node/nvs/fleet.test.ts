import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runCli } from "../../support/cli";
import { assertFails, assertOk, fixture, fixturePath, imageOf, keysOf, scratch } from "./support";

const BASE = ["--base", fixturePath("mixed.csv")];

async function build(table, options = [], folder = scratch("images")) {
  return { folder, ...(await runCli(["nvs", "build", scratch("devices.csv", table), folder, ...options])) };
}

test("each row becomes a private image", async () => {
  const table = [
    "\ufeffDevice;Allow;Wi-Fi SSID;wifi_password;# room",
    'kitchen;"a.example\nb.example";Home;00123456;by the door',
    ";;;;",
    "# spare;x",
    "24:0A:C4:00:00:01;a.example, c.example;@Work;;",
  ];
  const { folder } = assertOk(await build(table.join("\r\n"), ["--size", "16K"]));
  assert.equal(readdirSync(folder).sort(), ["24-0A-C4-00-00-01.bin", "kitchen.bin"]);
  const kitchen = join(folder, "kitchen.bin");
  assert.equal(keysOf(kitchen), {
    "app/http_allowlist": "a.example,b.example",
    "app/wifi_ssid": "Home",
    "app/wifi_password": "00123456",
  });
  assert.equal(keysOf(join(folder, "24-0A-C4-00-00-01.bin")), {
    "app/http_allowlist": "a.example,c.example",
    "app/wifi_ssid": "@Work",
  });
  assert.is(statSync(kitchen).size, 0x4000);
  assert.is((statSync(kitchen).mode | statSync(folder).mode) & 0o077, 0);
});

test("a row changes the base's keys in their own types, and an empty cell keeps them", async () => {
  const { folder } = assertOk(await build("device,allow,wifi/channel,bssid\na,a.example,11,ff00\nb,,,\n", BASE));
  const changed = { "app/http_allowlist": "a.example", "wifi/channel": 11, "wifi/bssid": "ff00" };
  assert.equal(keysOf(join(folder, "a.bin")), { ...keysOf(fixture("mixed.bin")), ...changed });
  assert.ok(readFileSync(join(folder, "b.bin")).equals(fixture("mixed.bin")));
});

test("the order of the columns and a Markdown fence change nothing, and a # inside a row is text", async () => {
  const one = assertOk(await build("device,allow,wifi_password\na,a.example,#hash # tag\n"));
  const two = assertOk(await build("```csv\nallow,wifi_password,device\na.example,#hash # tag,a\n```\n"));
  assert.is(keysOf(join(one.folder, "a.bin"))["app/wifi_password"], "#hash # tag");
  assert.ok(readFileSync(join(one.folder, "a.bin")).equals(readFileSync(join(two.folder, "a.bin"))));
});

test("the notes may be the first column, under a comment or not", async () => {
  for (const table of [
    "# room,device,allow\nby the door,a,a.example\n,b,b.example",
    '# Our devices\r\n#;Device;allow\r\n"#1";a;a.example\r\n# upstairs\r\n2;b;b.example',
    "# columns: room,device,allow\ndevice,allow\na,a.example\nb,b.example",
  ]) {
    const { folder } = assertOk(await build(table));
    assert.equal(readdirSync(folder), ["a.bin", "b.bin"]);
    assert.equal(keysOf(join(folder, "b.bin")), { "app/http_allowlist": "b.example" });
  }
});

test("a quoted title may hold the delimiter, and does not make the columns count as lined up", async () => {
  const { folder } = assertOk(await build('device,"# room, floor",wifi_ssid\na,"hall, 2", Home'));
  assert.equal(keysOf(join(folder, "a.bin")), { "app/wifi_ssid": " Home" });
});

test("a space that is easy to miss is kept, with a warning", async () => {
  const { folder, stderr } = assertOk(await build("device,wifi_ssid\na,Home \nb,My\u00a0Home\n"));
  assert.match(stderr, /Line 2: .*ends with a space.*\n.*Line 3: .*no-break space/);
  assert.equal(keysOf(join(folder, "a.bin")), { "app/wifi_ssid": "Home " });
});

const REFUSED: [string, RegExp][] = [
  ["device,allow\na,a.example\nb,b.example:x\n,c.example", /Line 3: .*b\.example:x.*Line 4: The device has no name/],
  ["device\nkitchen\nKitchen.bin", /Line 3: Line 2 makes "Kitchen.bin" too/],
  ["device,blok\na,a.example", /The column "blok" is not/],
  ["device,allow,http_allowlist\na,a.example,b.example", /Two columns set "app\/http_allowlist"/],
  ["device,channel\na,1", /could be wifi\/channel or app\/channel/],
  ["device,wifi_password\na,1.23457E+11", /A spreadsheet has rounded/],
  ["device,allow\na,a.example,b.example", /A cell has no column/],
  ["a,a.example\ndevice,allow\nb,b.example", /Line 1 is a row above the header/],
  ["# room,device\n1,a\n#2,b", /Line 3 starts with #/],
  ["device,allow\n", /no devices/],
  ...["../up", "/abs", "a/b", "a\\b", "..", ".hidden", "-rf", "NUL", "a\x1b"].map((name): [string, RegExp] => [
    `device\ngood\n${name}`,
    /Line 3: .* cannot name a file/,
  ]),
];
test("if any row is bad, nothing is written", async () => {
  for (const [table, pattern] of REFUSED) {
    const result = await build(table, BASE);
    assertFails(result, pattern);
    assert.not.ok(existsSync(result.folder));
  }
});

test("a link in the output folder is replaced, not followed", async () => {
  const [outside, folder] = [scratch("outside.bin", imageOf({ k: "v" })), scratch("images")];
  mkdirSync(folder);
  symlinkSync(outside, join(folder, "a.bin"));
  assertOk(await build("device,allow\na,a.example", [], folder));
  assert.equal(keysOf(outside), { "app/k": "v" });
  assert.equal(keysOf(join(folder, "a.bin")), { "app/http_allowlist": "a.example" });
});

test.run();
