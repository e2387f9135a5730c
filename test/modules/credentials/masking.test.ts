import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { redirect, reply, sameBytes, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { base64, escaped, SECRET, signedDevice, STARS, utf16 } from "./support";

const ENCODED = encodeURIComponent(SECRET);
const stars = (text) => "*".repeat(text.length);
const HINT = /secret.* masked/;
const JSON_TYPE = { "Content-Type": "application/json" };

/** A device with all the tools that read. `fetch` calls `web_fetch`, on `https://a.test/` unless told. */
function readingDevice(credentials, serve) {
  const device = signedDevice(credentials, { serve });
  registerWebFetchGroup(device.porthole);
  registerFilesGroup(device.porthole);
  function saved(path) {
    const bytes = new Uint8Array(200);
    return bytes.subarray(0, device.files.open(path).read(bytes));
  }
  const fetch = (input) => device.call("web_fetch", { url: "https://a.test/", ...input });
  return Object.assign(device, { fetch, saved });
}

test("pages of any size join to the masked body, on a host that was never sent the secret", async () => {
  const device = signedDevice([{}], { serve: () => reply(`key ${SECRET}.`, { "Content-Type": "text/plain" }) });
  for (const max_body_bytes of [1, 7]) {
    let whole = "";
    for (let offset = 0; offset !== undefined;) {
      const page = await device.get({ url: "https://b.test/", offset, max_body_bytes });
      whole += page.body;
      offset = page.next_offset;
    }
    assert.is(whole, `key ${STARS}.`);
  }
});

test("a file that http_request saves is masked", async () => {
  const device = signedDevice([{}], { serve: () => reply(`<${SECRET}>`) });
  await device.get({ save_path: "echo" });
  const bytes = new Uint8Array(SECRET.length + 2);
  device.files.open("echo").read(bytes);
  assert.is(textOf(bytes), `<${STARS}>`);
});

test("headers are masked in value and name, and a Content-Type that was cut shows no piece", async () => {
  const headers = { "X-Echo": `Bearer ${SECRET}`, "X-PlainSecret1": "1", "Content-Type": `text/plain; k=${SECRET}` };
  const device = signedDevice([{}, { header: "X-Key", secret: "PlainSecret1" }], { serve: () => reply("", headers) });
  const result = await device.get({ response_headers: ["*"] });
  assertHas(result, { content_type: `text/plain; k=${STARS}` });
  assertHas(result.headers, { "x-echo": `Bearer ${STARS}`, "x-************": "1", "x-plainsecret1": undefined });
  headers["Content-Type"] = "text/plain; k=".padEnd(246, "x") + SECRET;
  assertHas(await device.get(), { content_type: "text/plain" });
});

test("a secret echoed into a redirect reaches no other host, result, step, event or audit entry", async () => {
  for (const location of [`https://b.test/${ENCODED}?k=${ENCODED}`, `https://c.test/${ENCODED}`, `ftp://${ENCODED}`]) {
    const serve = ({ headers }) => (headers.host === "a.test" ? redirect(302, location) : reply("ok"));
    const device = signedDevice([{ query: "k" }], { serve });
    const steps = [];
    const result = await device.get({}, { onStep: (text) => steps.push(text) });
    const heads = device.requests.map((it) => it.head);
    assert.match(heads.shift(), ENCODED);
    const seen = JSON.stringify([result, steps, heads, device.events, device.porthole.audit.entries()]);
    assert.match(seen, stars(ENCODED));
    assert.not.match(seen, "mK2x9Lp4");
  }
});

test("web_fetch masks a secret that only decoding brings to light", async () => {
  const hidden = SECRET.replace("&", "&amp;").replace("K", "&#75;");
  const page = reply(`<title>${hidden}</title><p>${hidden}</p><a href=/${hidden}>x</a>`, {
    "Content-Type": "text/html",
  });
  const inJson = SECRET.replace("K", "\\u004b");
  const json = reply(`{"a":["${inJson}"],"${inJson}":1}`, { "Content-Type": "application/json" });
  const device = signedDevice([{}], { serve: ({ target }) => (target === "/json" ? json : page) });
  registerWebFetchGroup(device.porthole);
  const fetch = (input) => device.call("web_fetch", { url: "https://a.test/", ...input });
  for (const input of [
    { mode: "markdown" },
    { mode: "text" },
    { mode: "links" },
    { mode: "metadata" },
    { traverse: { max_pages: 1, respect_robots: false } },
    { url: "https://a.test/json", jq: "." },
    { url: "https://a.test/json", jq: ".a[0]" },
    { url: "https://a.test/json", mode: "outline" },
  ]) {
    const text = JSON.stringify(await fetch(input));
    assert.match(text, STARS, text);
    assert.not.match(text, "mK2x9Lp4", text);
  }
  assertHas(await fetch({ mode: "text", offset: 4, max_body_bytes: 5 }), { body: "*****", next_offset: 9 });
});

test("no filter can show a secret that came in \\u escapes, in JSON inside JSON, in base64 or in another case", async () => {
  for (const [json, path] of [
    [`{"a":"${escaped(SECRET)}"}`, ".a"],
    [JSON.stringify({ a: `{"b":"${escaped(SECRET)}"}` }), ".a | fromjson | .b"],
    [JSON.stringify({ a: JSON.stringify([`["${escaped(SECRET)}"]`]) }), ".a | fromjson | .[0] | fromjson | .[0]"],
    [JSON.stringify({ a: base64(SECRET) }), ".a"],
    [JSON.stringify({ a: SECRET.toUpperCase() }), ".a"],
  ]) {
    const { fetch } = readingDevice([{}], () => reply(json, JSON_TYPE));
    assertHas(await fetch({ jq: `${path} | explode | unique` }), { body: [42], hint: HINT });
    assertHas(await fetch({ jq: `${path} | @base64` }), { body: /^(Kioq)+$/ });
    const failure = await fetch({ jq: `${path} | tonumber` });
    assertHas(failure, { error: /\*{10}/, hint: HINT });
    assert.not.match(JSON.stringify(failure), /mK2x|Zq7/i);
  }
});

test("a secret in UTF-16 is masked in both tools' bodies and in a saved file, which stays UTF-16", async () => {
  const device = readingDevice([{}], () => reply(utf16(`key ${SECRET}.`), { "Content-Type": "text/plain" }));
  assertHas(await device.fetch({}), { body: `key ${STARS}.`, hint: HINT });
  assertHas(await device.get(), { body: `key ${STARS}.`, hint: HINT });
  assertHas(await device.get({ save_path: "echo" }), { hint: HINT });
  assert.ok(sameBytes(device.saved("echo"), utf16(`key ${STARS}.`)));
});

test("a secret is masked in a body that is wrongly labelled UTF-16, whose characters would spell it", async () => {
  const device = readingDevice([{}], () => reply(SECRET, { "Content-Type": "text/plain; charset=utf-16le" }));
  for (const result of [await device.fetch({}), await device.get()]) {
    assertHas(result, { body: "\u2a2a".repeat(SECRET.length / 2), hint: HINT });
  }
});

test("the password inside a Basic secret is masked, and so is a secret that is a number in JSON", async () => {
  const credentials = [
    { header: "Authorization", secret: `Basic ${base64("admin:open sesame")}` },
    { query: "pin", secret: "87654321" },
  ];
  const { fetch } = readingDevice(credentials, () => reply('{"password":"open sesame","pin":87654321}', JSON_TYPE));
  assertHas(await fetch({ jq: "[.password, .pin]" }), { body: ["***********", "******"], hint: HINT });
});

test("a result says that something was masked beside any other hint, and only then", async () => {
  let body = `${SECRET} and more`;
  const device = readingDevice([{}], () => reply(body, { "Content-Type": "text/plain; charset=x-unknown" }));
  const { hint } = await device.fetch({});
  assert.match(hint, HINT);
  assert.match(hint, "x-unknown");
  body = "no secret";
  assert.not.match((await device.fetch({})).hint, HINT);
});

test("a secret of under 16 characters is masked in its own host's replies alone", async () => {
  const csv = "id,total\n1,987654321\n";
  const serve = ({ target }) => (target === "/away" ? redirect(302, "https://b.test/") : reply(csv));
  const device = readingDevice([{ host: "https://a.test/away", secret: "87654321" }], serve);
  for (const url of ["https://b.test/987654321", "https://a.test/away"]) {
    assertHas(await device.get({ url, save_path: "table.csv" }), { status: 200, hint: undefined });
    assert.is(textOf(device.saved("table.csv")), csv);
  }
  assertHas(await device.call("read_file", { path: "table.csv" }), { body: csv, hint: undefined });
  assertHas(await device.get(), { body: "id,total\n1,9********\n", hint: HINT });
});

test("a failure's message does not show a secret, whichever part of the input it came from", async () => {
  const { fetch } = readingDevice([{}], () => reply("{}", JSON_TYPE));
  assertHas(await fetch({ jq: `error("${SECRET}")` }), { error: /\*{18}/, hint: HINT });
});

test.run();
