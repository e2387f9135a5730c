import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Mask } from "../../../modules/credentials/mask";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { bytesOf, concat, concatAll, patternBytes, redirect, reply, sameBytes, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { SECRET, signedDevice, STARS } from "./support";

const ENCODED = encodeURIComponent(SECRET);
const stars = (text) => "*".repeat(text.length);

function masked(secrets, data, step = Infinity) {
  const pieces = [];
  const sink = new Mask(secrets).stream({ write: (bytes) => pieces.push(bytes.slice()) > 0 });
  const bytes = bytesOf(data);
  for (let at = 0; at < bytes.length; at += step) sink.write(bytes.subarray(at, at + step));
  sink.end();
  return concatAll(pieces);
}

test("a secret is masked at its own length in each spelling that servers use", () => {
  for (const spelling of [
    SECRET,
    ENCODED,
    ENCODED.replace("%2F", "%2f").replace("%3D", "="),
    encodeURIComponent(ENCODED),
    SECRET.replace("/", "\\/"),
    SECRET.replace("&", "\\u0026").replace("=", "\\u003D").replace("+", "\\x2b"),
    SECRET.replace("&", "&amp;").replace("/", "&#x2F;").replace("+", "&#43;"),
  ]) {
    assert.is(textOf(masked([SECRET], `é<${spelling}>${spelling}`, 7)), `é<${stars(spelling)}>${stars(spelling)}`);
  }
});

test("a secret with no letter or digit is masked too", () => {
  assert.is(textOf(masked(["-_.~!*-_.~"], "a -_.~!*-_.~ z", 3)), "a ********** z");
});

test("any printable secret is masked as it is, in a URL and in JSON, wherever the reads are split", () => {
  const secrets = fc.stringOf(fc.constantFrom(...'aZ3%25\\"&;/+ u0'), { minLength: 8, maxLength: 14 });
  const property = fc.property(secrets, fc.integer({ min: 1, max: 40 }), (secret, step) => {
    for (const spelling of [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)]) {
      assert.is(textOf(masked([secret], `(${spelling})`, step)), `(${stars(spelling)})`);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 60 });
});

test("a secret is found after any byte and across the mask's own blocks, and other bytes stay", () => {
  const padding = patternBytes(1200);
  for (let length = 1000; length < 1200; length += 13) {
    for (const lead of [0, 0xc3, 0xe2, 0xf0, 0xff]) {
      const around = (text) => concat(padding.subarray(0, length), Uint8Array.of(lead), text, padding.subarray(0, 99));
      assert.ok(sameBytes(masked([SECRET], around(SECRET)), around(STARS)), `${length} ${lead}`);
    }
  }
});

test("secrets that overlap are both masked, and so is the last word of one", () => {
  assert.is(textOf(masked(["abcdefgh", "abcdefghijkl", "klmnopqr"], "<abcdefghijklmnopqr>", 1)), `<${"*".repeat(18)}>`);
  assert.is(textOf(masked(["Token abcdefgh"], "Token is abcdefgh")), "Token is ********");
});

test("the start of a secret is left alone, so that a guess learns nothing", () => {
  const guess = SECRET.slice(0, -1);
  assert.is(textOf(masked([SECRET], `${guess}x${guess}`)), `${guess}x${guess}`);
});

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
  const device = signedDevice([{}, { host: "c.test", secret: "PlainSecret1" }], { serve: () => reply("", headers) });
  const result = await device.get({ response_headers: ["*"] });
  assertHas(result, { content_type: `text/plain; k=${STARS}` });
  assertHas(result.headers, { "x-echo": `Bearer ${STARS}`, "x-************": "1", "x-plainsecret1": undefined });
  headers["Content-Type"] = "text/plain; k=".padEnd(246, "x") + SECRET;
  assertHas(await device.get(), { content_type: /^text\/plain; k=x+$/ });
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
  const escaped = SECRET.replace("K", "\\u004b");
  const json = reply(`{"a":["${escaped}"],"${escaped}":1}`, { "Content-Type": "application/json" });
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

test.run();
