// The mask's stage alone: what it finds, and what it leaves.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Budget } from "../../../modules/base/memory/budget";
import { Pipe } from "../../../modules/base/stage";
import { MaskStage } from "../../../modules/credentials/mask-stage";
import { echoesOf, Secrets } from "../../../modules/credentials/secrets";
import { bytesOf, concat, concatAll, patternBytes, sameBytes, textOf } from "../../support/bytes";
import { base64, escaped, SECRET, STARS, utf16 } from "./support";

const ENCODED = encodeURIComponent(SECRET);
const stars = (text) => "*".repeat(text.length);
const inJson = (text) => JSON.stringify(text).slice(1, -1);

function open(given) {
  const lease = new Budget().lease();
  const secrets = new Secrets(lease);
  for (const echo of given.flatMap(echoesOf)) secrets.add(echo);
  const stage = new MaskStage([secrets], lease, () => {});
  function feed(bytes, isEnded) {
    const input = Object.assign(new Pipe(), { bytes: bytes.length ? bytes : undefined, isEnded });
    const output = new Pipe();
    const pieces = [];
    for (let need; need !== "input"; pieces.push(output.take()?.slice() ?? "")) {
      need = stage.step(input, output, { left: 1, wake() {} });
    }
    return concat(...pieces);
  }
  return { lease, stage, feed };
}

function maskedBytes(secrets, data, step = Infinity) {
  const { feed } = open(secrets);
  const bytes = bytesOf(data);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += step) pieces.push(feed(bytes.subarray(at, at + step), false));
  return concatAll([...pieces, feed(bytes.subarray(0, 0), true)]);
}

const masked = (secrets, data, step?) => textOf(maskedBytes(secrets, data, step));

test("a secret is masked at its own length in each spelling that servers use", () => {
  for (const spelling of [
    SECRET,
    SECRET.toUpperCase(),
    SECRET.toLowerCase(),
    ENCODED,
    ENCODED.replace("%2F", "%2f").replace("%3D", "="),
    encodeURIComponent(ENCODED),
    escaped(SECRET).split("\\u00").join("%"),
    SECRET.replace("/", "\\/"),
    SECRET.replace("&", "\\u0026").replace("=", "\\u003D").replace("+", "\\x2b"),
    escaped(SECRET),
    inJson(inJson(inJson(escaped(SECRET)))),
    SECRET.replace("&", "&amp;").replace("/", "&#x2F;").replace("+", "&#43;").replace("K", "&#75;"),
    SECRET.replace("&", "&amp;amp;").replace("/", "&sol;").replace("K", "&amp;#x4b;&shy;"),
    SECRET.replace("&", '</b><b class="op">&amp;').replace("K", "&lt;wbr&gt;K"),
  ]) {
    assert.is(masked([SECRET], `é(${spelling})${spelling}`, 7), `é(${stars(spelling)})${stars(spelling)}`);
  }
});

test("a secret with no letter or digit is masked too", () => {
  assert.is(masked(["-_.~!*-_.~"], "a -_.~!*-_.~ z", 3), "a ********** z");
});

test("any printable secret is masked as it is, in a URL and in JSON, wherever the reads are split", () => {
  const secrets = fc.stringOf(fc.constantFrom(...'aZ3%25\\"&;/+ u0'), { minLength: 8, maxLength: 14 });
  const property = fc.property(secrets, fc.integer({ min: 1, max: 40 }), (secret, step) => {
    for (const spelling of [secret, encodeURIComponent(secret), inJson(secret), escaped(secret)]) {
      assert.is(masked([secret], `(${spelling})`, step), `(${stars(spelling)})`);
    }
    const twice = masked([secret], JSON.stringify(JSON.stringify([secret])), step);
    assert.match(JSON.parse(JSON.parse(twice))[0], /^\*+$/);
  });
  fc.assert(property, { seed: 6, numRuns: 60 });
});

test("no digit of base64 that holds a bit of a secret is left, at any alignment, in either alphabet", () => {
  const secret = "Zq7~~~mK???x9>>Lp4";
  for (const lead of ["", "a", "ab", "user:"]) {
    const digits = base64(`${lead}${secret}: and some more`);
    const from = Math.floor((lead.length * 8) / 6);
    const to = Math.ceil(((lead.length + secret.length) * 8) / 6);
    for (const spelling of [digits, digits.split("+").join("-").split("/").join("_")]) {
      const text = masked([secret], spelling, 5);
      assert.is(text.slice(from, to), "*".repeat(to - from));
      assert.is(text.slice(to + 1), spelling.slice(to + 1));
    }
  }
});

test("base64 that is wrapped into lines is masked, as it is and in JSON", () => {
  const lines = base64(`${"x".repeat(40)}${SECRET}, and more`).match(/.{1,60}/g);
  for (const joint of ["\n", "\r\n", "\\n"]) {
    assert.match(masked([SECRET], lines.join(joint), 1), /^\w{53}\*{26,28}\w+=*$/);
  }
});

test("UTF-16 of either order stays UTF-16, with stars for the secret", () => {
  for (const isBigEndian of [false, true]) {
    const bytes = maskedBytes([SECRET], utf16(`key ${SECRET} ${ENCODED}.`, isBigEndian), 3);
    assert.ok(sameBytes(bytes, utf16(`key ${STARS} ${stars(ENCODED)}.`, isBigEndian)));
  }
});

test("masked JSON is still JSON, where a secret is a number or starts or ends inside an escape", () => {
  for (const [secret, json, expected] of [
    ["87654321", '{"a":87654321,"b":[-987654321.5e3,1]}', { a: "******", b: ["************", 1] }],
    ["87654321", '["\\":87654321,",87654321]', ['":********,', "******"]],
    ["next-key", '["a\\next-key"]', ["a*********"]],
    ["e9abcdef", '["a\\u00e9abcdef"]', ["a************"]],
    ["abcdefgh", '["\\\\abcdefgh"]', ["**********"]],
    ["abcdefg\\", '["abcdefg\\"","abcdefg\\\\"]', ['*******"', "*********"]],
  ]) {
    for (const step of [1, Infinity]) assert.equal(JSON.parse(masked([secret], json, step)), expected);
  }
  assert.is(masked(["87654321"], "pin,87654321\n"), "pin,********\n");
});

test("a secret is found after any byte and across the mask's own blocks, and other bytes stay", () => {
  const padding = patternBytes(2100);
  for (let length = 1500; length < 2100; length += 59) {
    for (const lead of [0, 0xc3, 0xff]) {
      const around = (text) => concat(padding.subarray(0, length), Uint8Array.of(lead), text, padding.subarray(0, 999));
      assert.ok(sameBytes(maskedBytes([SECRET], around(SECRET)), around(STARS)), `${length} ${lead}`);
    }
  }
});

test("the longest token is masked in \\u escapes and in base64, on a lease of under 10 KB", () => {
  const token = Array.from({ length: 1024 }, (_, at) => (50000 + at * 1543).toString(36)).join("");
  assert.is(masked([token], `"${escaped(token)}"`, 1400), `"${stars(escaped(token))}"`);
  assert.match(masked([token], base64(`a${token}`), 1400), /^Y\*+=*$/);
  const { lease, stage } = open([token]);
  assert.ok(lease.used < 10240, `${lease.used}`);
  stage.close();
  assert.ok(lease.used < token.length + 64);
});

test("secrets that overlap are both masked, and so is the last word of one", () => {
  assert.is(masked(["abcdefgh", "abcdefghijkl", "klmnopqr"], "<abcdefghijklmnopqr>", 1), `<${"*".repeat(18)}>`);
  assert.is(masked(["Token abcdefgh"], "Token is abcdefgh"), "Token is ********");
});

test("of a Basic secret, the password is masked, or the name where that is the key", () => {
  assert.is(masked([`Basic ${base64("operator:pass:word")}`], "operator, pass:word"), "operator, *********");
  assert.is(masked([`basic ${base64("key-1234:X")}`], "key-1234, X"), "********, X");
});

test("the start of a secret is left alone, and waits no longer than other text, so that a guess learns nothing", () => {
  const guess = SECRET.slice(0, -1);
  assert.is(masked([SECRET], `${guess}x${guess}`), `${guess}x${guess}`);
  const given = (text) => open([SECRET]).feed(bytesOf(text.padStart(2000, ".")), false).length;
  assert.is(given(guess), given("."));
});

test("a body full of secrets is masked in steps that stop when their fuel is spent", () => {
  const body = `${SECRET} `.repeat(50);
  const input = Object.assign(new Pipe(), { bytes: bytesOf(body), isEnded: true });
  assert.is(open([SECRET]).stage.step(input, new Pipe(), { left: 10_000, wake() {} }), "fuel");
  assert.is(masked([SECRET], body), `${STARS} `.repeat(50));
});

test("a whole line does not wait for the next", () => {
  assert.is(textOf(open([SECRET]).feed(bytesOf(`data: ${SECRET}\n\ndata`), false)), `data: ${STARS}\n\n`);
});

test.run();
