import fc from "fast-check";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { findKeyTable, readKeyTable, writeKeyTable } from "../../../nvs/csv";
import { NUMBER_CODE } from "../../../nvs/format";
import { isIntegerType, stringValue } from "../../../nvs/value";
import { runCli } from "../../support/cli";
import {
  anyBytes,
  anyImage,
  anyNumber,
  assertFails,
  assertOk,
  fixture,
  fixturePath,
  flatten,
  keysOf,
  SAMPLES,
  scratch,
} from "./support";

const HEAD = "key,type,encoding,value\napp,namespace,,\n";

async function build(csv, ...options) {
  const output = scratch("nvs.bin");
  return { output, ...(await runCli(["nvs", "build", scratch("keys.csv", csv), output, ...options])) };
}

for (const name of SAMPLES.filter((sample) => sample !== "mixed-v1")) {
  test(`${name} is built byte for byte as the generator builds it, from its CSV and from our dump`, async () => {
    const dumped = assertOk(await runCli(["nvs", "dump", fixturePath(`${name}.bin`), "--csv"])).stdout;
    for (const csv of [fixture(`${name}.csv`), dumped]) {
      assert.ok(readFileSync(assertOk(await build(csv)).output).equals(fixture(`${name}.bin`)));
    }
  });
}

test("any keys come back from their CSV", () => {
  const anyText = fc.stringOf(fc.constantFrom(...`a é,;"'#\t\r\n=-🌍`)).map(stringValue);
  const anyValue = fc.oneof(anyNumber(Object.keys(NUMBER_CODE).filter(isIntegerType)), anyText, anyBytes("blob", 40));
  const property = fc.property(anyImage(anyValue), (image) => {
    assert.equal(flatten(readKeyTable(findKeyTable(writeKeyTable(image)), ".", "app").image), flatten(image));
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

test("a setting that looks like a slip is stored as written, with a warning", async () => {
  for (const [key, text, warning] of [
    ["wifi_ssid", "My\u00a0Home", /no-break space/],
    ["wifi_ssid", "\x1b[32mHome", /wifi_ssid: .*control character/],
    ["wifi_password", "made-up one ", /ends with a space/],
    ["ntp_server", "ntp://a.example", /ntp_server: .*not a host name/],
    ["tls_ca", "root.pem", /tls_ca: .*not a certificate/],
  ]) {
    const { output, stderr } = assertOk(await build(`${HEAD}${key},data,string,${text}\n`));
    assert.match(stderr, warning);
    assert.equal(keysOf(output), { [`app/${key}`]: text });
  }
  assert.match(assertOk(await build(HEAD)).stderr, /has no keys/);
});

const SAVED_AS = {
  "a BOM and CRLF": `\ufeff${HEAD}k,data,string,"é,#1\n2"\nn,data,u8,7\n`.replaceAll("\n", "\r\n"),
  "UTF-16 and tabs": Buffer.from(
    '\ufeffkey\ttype\tencoding\tvalue\napp\tnamespace\nk\tdata\tstring\t"é,#1\n2"\nn\tdata\tu8\t7',
    "utf16le",
  ),
  "semicolons and blank rows":
    'sep=;\nkey;type;encoding;value;\n;;;;\napp;namespace;;;\n\nk;data;string;"é,#1\n2";\nn;data;u8;7;\n',
  "a title and comments": `Our keys\n# it's "new\n${HEAD}# a,b,c,d,e\nk,data,string,"é,#1\n2"\nn,data,u8,0x07\n`,
  "columns lined up and reordered":
    'Type, Key, Encoding, Value\nnamespace, app\nData, k, STRING, "é,#1\n2"\ndata, n, u8,   7\n',
};
for (const [form, csv] of Object.entries(SAVED_AS)) {
  test(`a file with ${form} is read`, async () => {
    assert.equal(keysOf(assertOk(await build(csv)).output), { "app/k": "é,#1\n2", "app/n": 7 });
  });
}

test("a namespace that is named again takes the rows after it", async () => {
  const { output } = assertOk(await build(`${HEAD}b,namespace,,\napp,namespace,,\nk,data,string, v \n`));
  assert.equal(keysOf(output), { "app/k": " v " });
});

test("a file row is read from beside the CSV file", async () => {
  const csv = scratch("keys.csv", `${HEAD}a,file,string,f.txt\nb,file,binary,f.txt\nc,file,hex2bin,f.txt\n`);
  const [file, output] = ["f.txt", "nvs.bin"].map((name) => join(dirname(csv), name));
  writeFileSync(file, "0a\n");
  assertOk(await runCli(["nvs", "build", csv, output]));
  assert.equal(keysOf(output), { "app/a": "0a\n", "app/b": "30610a", "app/c": "0a" });
});

const REFUSED: [string, RegExp][] = [
  [`${HEAD}http_allowlist,data,string,a.example,b.example`, /Line 3: A cell has no column/],
  [`${HEAD}http_allowlist,data,string,b.example:x`, /Line 3: .*b\.example:x/],
  [`${HEAD}http_allowlist,data,string,a.example${" ".repeat(320)}`, /Line 3: .*320/],
  [`${HEAD}http_allowlist,data,hex2bin,00`, /only as a string/],
  [`${HEAD}n,data,u8,256\n\nm,data,u64,1.84467E+19`, /Line 3: .*0 to 255.*Line 5: .*not a whole number/],
  [`${HEAD}n,data,u16,1.000`, /not a whole number/],
  [`${HEAD}b,data,hex2bin,abc`, /hex digits/],
  [`${HEAD}b,data,base64,a$bc`, /not base64/],
  [`${HEAD}k,data,text,v`, /The encoding must be/],
  [`${HEAD}k,data,string,1\nk,data,string,2`, /Line 4: .*twice/],
  [`${HEAD}k,data,string,"open`, /never closes/],
  ["key,type,encoding,value\nk,data,string,v", /needs a namespace row/],
  [`k,data,string,v\n${HEAD}`, /Line 1 is a row above the header/],
  ["app,namespace,,\nk,data,string,v", /has no header/],
];
test("a bad row is named, and no image is made", async () => {
  for (const [csv, pattern] of REFUSED) {
    const result = await build(csv);
    assertFails(result, pattern);
    assert.not.ok(existsSync(result.output));
  }
});

test("a file in a legacy encoding is refused, not stored with its letters lost", async () => {
  assertFails(await build(Buffer.from(`${HEAD}k,data,string,Café`, "latin1")), /UTF-8/, 2);
});

test("the output never replaces a file that is not an image", async () => {
  const csv = scratch("keys.csv", HEAD);
  assertFails(await runCli(["nvs", "build", csv, csv]), /left alone/);
  assert.is(readFileSync(csv, "utf8"), HEAD);
});

test.run();
