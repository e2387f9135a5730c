import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { bytesOf, chunk, CHUNKED_HEAD, concat, patternBytes, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const TEXT = "text/plain";
const UTF_8 = "text/plain; charset=utf-8";
const serving = (body, type, options?) =>
  fakeDevice({ serve: () => reply(body, { "Content-Type": type }), ...options });
const bytes = (...values) => Uint8Array.from(values);

test("a result has the status, body, type, final URL and duration, whatever the status", async () => {
  const device = fakeDevice({
    serve: (_, peer) => peer.after(25, () => peer.send(reply("no", { "Content-Type": TEXT }, 503))),
  });
  const expected = {
    status: 503,
    body: "no",
    truncated: false,
    content_type: TEXT,
    url: "http://a.test/",
    duration_ms: 25,
  };
  assert.equal(await device.request(), expected);
});

const CASES = [
  [
    "a cut falls between characters",
    "ab😀",
    TEXT,
    { max_body_bytes: 4 },
    { body: "ab", truncated: true, next_offset: 2 },
  ],
  [
    "a body of exactly the cap is whole",
    "ab😀",
    TEXT,
    { max_body_bytes: 6 },
    { truncated: false, next_offset: undefined },
  ],
  ["an offset skips bytes", "ab😀", TEXT, { offset: 2 }, { body: "😀", truncated: false }],
  ["an offset past the end gives nothing", "ab", TEXT, { offset: 9 }, { body: "", truncated: false }],
  ["a cap below one character says so", "😀", TEXT, { max_body_bytes: 2 }, { body: "", next_offset: 0, hint: /Raise/ }],
  ["bad bytes are replaced", bytes(97, 0xff, 0xe2, 0x82, 98, 0xf0), UTF_8, {}, { body: "a\ufffd\ufffdb\ufffd" }],
  ["an encoded surrogate is replaced", bytes(0xed, 0xa0, 0x80), UTF_8, {}, { body: "\ufffd\ufffd\ufffd" }],
  [
    "replacements count against the cap",
    bytes(255, 255),
    UTF_8,
    { max_body_bytes: 5 },
    { body: "\ufffd", next_offset: 3 },
  ],
  [
    "a byte-order mark is dropped",
    concat(bytes(0xef, 0xbb, 0xbf), "abc"),
    TEXT,
    { max_body_bytes: 2 },
    { body: "ab", next_offset: 2 },
  ],
  ["NUL in declared text is kept", "a\0b", TEXT, {}, { body: "a\0b" }],
  ["Latin-1 is decoded", bytes(99, 0xe9), `${TEXT}; charset=ISO-8859-1`, {}, { body: "cé", charset: undefined }],
  [
    "unlabelled Latin-1 is decoded, with a hint",
    concat("Gr", bytes(0xfc, 0xdf), "e"),
    TEXT,
    {},
    { body: "Grüße", hint: /names no charset/ },
  ],
  ["windows-1252 is decoded", bytes(0x80, 0x93, 0x9f), `${TEXT};charset="windows-1252"`, {}, { body: "€“Ÿ" }],
  [
    "another charset is reported",
    bytes(97, 0x93),
    `${TEXT}; charset=Shift_JIS`,
    {},
    { body: "a\ufffd", charset: "shift_jis", hint: /not decoded/ },
  ],
  [
    "UTF-32 comes as bytes",
    bytes(97, 0),
    `${TEXT}; charset=utf-32`,
    {},
    { body: "YQA=", encoding: "base64", charset: "utf-32" },
  ],
  ["JSON variants are text", '{"a":"é"}', "application/problem+json", {}, { body: '{"a":"é"}', encoding: undefined }],
  ["text under a vague type is text", "héllo", "application/octet-stream", {}, { body: "héllo", encoding: undefined }],
  ["other bytes under a vague type are binary", bytes(0xff, 0xfe), "application/octet-stream", {}, { body: "//4=" }],
  ["control bytes with no type are binary", bytes(0, 1, 2, 3), undefined, {}, { body: "AAECAw==", encoding: "base64" }],
  ["a picture that fits is base64", "GIF", "image/gif", { max_body_bytes: 4 }, { body: "R0lG", truncated: false }],
  [
    "base64 counts against the cap",
    "GIF8",
    "image/gif",
    { max_body_bytes: 7 },
    { body: "", truncated: true, hint: /save_path/ },
  ],
  [
    "a large binary body is not returned",
    patternBytes(20000),
    "image/png",
    {},
    { body: "", next_offset: undefined, hint: /save_path/ },
  ],
];

for (const [name, body, type, input, expected] of CASES) {
  test(name, async () => assertHas(await serving(body, type).request(input), expected));
}

test("the default cap is 16,384 bytes and the largest 65,535", async () => {
  const device = serving("x".repeat(70000), TEXT);
  assert.is((await device.request()).body.length, 16384);
  assert.is((await device.request({ max_body_bytes: 65535 })).body.length, 65535);
});

test("pages by next_offset join to the whole, for any bytes and cap", async () => {
  const piece = fc.oneof(
    fc.fullUnicode().map(bytesOf),
    fc.uint8Array({ maxLength: 3 }),
    fc.constant(bytes(0xf0, 0x9f)),
  );
  const types = fc.constantFrom(TEXT, UTF_8, `${TEXT}; charset=latin1`);
  const property = fc.asyncProperty(
    fc.array(piece),
    types,
    fc.integer({ min: 4, max: 9 }),
    async (pieces, type, cap) => {
      const device = serving(concat(...pieces), type);
      let joined = "";
      for (let offset = 0; offset !== undefined;) {
        const page = await device.request({ max_body_bytes: cap, offset });
        assert.ok(bytesOf(page.body).length <= cap);
        joined += page.body;
        offset = page.next_offset;
      }
      assert.is(joined, (await device.request()).body);
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 40 });
});

test("an endless body is closed at the cap, not drained", async () => {
  let chunks = 0;
  const pour = (peer) => (chunks++, peer.send(chunk("x".repeat(1000))), peer.after(1, () => pour(peer)));
  const device = fakeDevice({ serve: (_, peer) => (peer.send(CHUNKED_HEAD), pour(peer)) });
  assertHas(await device.request(), { truncated: true, next_offset: 16384 });
  assert.is(chunks, 17);
  assert.is(device.sockets[0].closed, true);
});

test("the host's ceiling, or its limit, cuts the body and gives next_offset", async () => {
  for (const host of [{ ports: { bodyCeiling: () => 100 } }, { limits: { bodyBytes: 100 } }]) {
    assertHas(await serving("é".repeat(500), TEXT, host).request(), { body: "é".repeat(50), next_offset: 100 });
  }
});

test("NULs, which XS stores in two bytes, get half of the ceiling", async () => {
  const device = serving(new Uint8Array(500), TEXT, { ports: { bodyCeiling: () => 100 } });
  assertHas(await device.request(), { next_offset: 50 });
});

test("gzip is a named failure on a host that cannot inflate, unless there is no body", async () => {
  const device = fakeDevice({
    serve: ({ method }) => reply(method === "HEAD" ? "" : "x", { "Content-Encoding": "gzip" }),
  });
  assertHas(await device.request(), { code: "RequestFailed", error: /gzip/, status: 200, retryable: false });
  assertHas(await device.request({ method: "HEAD" }), { status: 200, body: "" });
});

test.run();
