// Our URL parser and text codecs against the standard's cases and against Node's own.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Failure } from "../../../modules/base/failure";
import { base64InPlace } from "../../../modules/base/text/base64";
import { formatUrl, parseUrl } from "../../../modules/base/url/url";
import { decodeText } from "../../../modules/base/text/decode-text";
import { textOf } from "../../support/bytes";
import { readShared, skipped } from "../../support/engine";

const SEEDED = { seed: 6, numRuns: 5000 };

function ours(text, base?) {
  try {
    return formatUrl(parseUrl(text, base ? parseUrl(base) : undefined));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

const cases = readShared("url/urltestdata.json");
if (!cases) skipped("the URL standard's cases", "no ../shared");
else {
  test("each of the standard's cases gets the standard's answer or a refusal", () => {
    let answered = 0;
    let valid = 0;
    for (const { input, base, href, protocol, failure } of JSON.parse(textOf(cases)).filter(
      (it) => it.input !== undefined,
    )) {
      const usableBase = base && ours(base.replace(/\/\/[^/]*@/, "//"));
      const answer = ours(input, usableBase);
      const isHttp = !failure && /^https?:$/.test(protocol);
      if (isHttp) valid++;
      if (answer === undefined) continue;
      assert.is(
        answer,
        isHttp && href.replace(/#.*/s, "").replace(/^(https?:\/\/)[^/]*@/, "$1"),
        JSON.stringify({ input, base }),
      );
      answered++;
    }
    assert.ok(answered > valid * 0.7, `${answered} of ${valid} valid cases were answered`);
  });
}

test("whatever it accepts, Node's URL reads the same", () => {
  const words = [
    "http:",
    "HTTPS:",
    "//",
    "/",
    "\\",
    ".",
    "..",
    "%2e",
    "a",
    "B.test",
    "0x7f",
    "1",
    "08",
    "256",
    ":",
    ":80",
    "@",
  ];
  const piece = fc.constantFrom(
    ...words,
    "?",
    "#",
    "[",
    "]",
    "::",
    "::ffff:",
    " ",
    "\t",
    "%",
    "é",
    "'",
    "{",
    "|",
    "-",
    "_",
  );
  const text = fc.tuple(fc.constantFrom("", "http://", "https://a.test/"), fc.array(piece, { maxLength: 9 }));
  const property = fc.property(text, fc.constantFrom(undefined, "http://b.test/x/y?z"), ([start, pieces], base) => {
    const input = start + pieces.join("");
    const answer = ours(input, base);
    if (answer !== undefined) assert.is(answer, new URL(input, base).href.replace(/#.*/s, ""));
  });
  fc.assert(property, SEEDED);
});

test("it accepts every ordinary URL and every address", () => {
  const address = fc.oneof(
    fc.ipV4Extended(),
    fc.ipV6().map((it) => `[${it}]`),
  );
  const url = fc.oneof(
    fc.webUrl({ withQueryParameters: true }),
    address.map((host) => `http://${host}/`),
  );
  fc.assert(
    fc.property(url, (text) => assert.is(ours(text), new URL(text).href)),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("malformed UTF-8 is repaired as the standard says", () => {
  const byte = fc.constantFrom(
    0x41,
    0x80,
    0x8f,
    0x90,
    0x9f,
    0xa0,
    0xbf,
    0xc0,
    0xc2,
    0xe0,
    0xe1,
    0xed,
    0xf0,
    0xf1,
    0xf4,
    0xf5,
  );
  const bytes = fc.array(byte).map((values) => Uint8Array.from(values));
  fc.assert(
    fc.property(bytes, (data) => decodeText(data) === new TextDecoder().decode(data)),
    SEEDED,
  );
});

test("base64 in place agrees with Node's", () => {
  const property = fc.property(fc.uint8Array(), (data) => {
    const buffer = new Uint8Array(data.length * 2 + 4).fill(255);
    buffer.set(data);
    return textOf(base64InPlace(buffer, data.length)) === Buffer.from(data).toString("base64");
  });
  fc.assert(property, { ...SEEDED, numRuns: 300 });
});

test.run();
