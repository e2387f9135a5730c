import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { JsonError, JsonReader } from "../../../modules/base/json/reader";
import { JsonStream, writeValue } from "../../../modules/base/json/stream";
import { JsonBytes, JsonPairs, JsonText } from "../../../modules/base/json/values";
import { JsonWriter } from "../../../modules/base/json/writer";
import { Budget } from "../../../modules/base/memory/budget";
import { ByteBuffer } from "../../../modules/base/memory/buffer";
import { bytesOf, concat } from "../../support/bytes";

/** Gives each token of `input`, which is fed `step` bytes at a time, to `take`. */
function read(input, step, take, options?) {
  const bytes = concat(input);
  const reader = new JsonReader(options);
  for (let at = 0, token; (token = reader.next()) !== "done";) {
    if (token !== "more") take(reader, token);
    else if (at >= bytes.length) reader.finish();
    else reader.feed(bytes.subarray(at, (at += step)));
  }
}

function copied(input, step = 5000, options?) {
  let text = "";
  const writer = new JsonWriter({ writeText: (piece) => !!(text += piece) });
  read(input, step, (reader, token) => writer.copy(reader, token), options);
  writer.flush();
  return text;
}

function written(value) {
  let text = "";
  writeValue(value, { writeText: (piece) => !!(text += piece) });
  return text;
}

function buffered(text) {
  const buffer = new ByteBuffer(new Budget().lease());
  buffer.writeText(text);
  return buffer;
}

const skipping = (reader, token) => (token === "array" || token === "object") && reader.skip();

test("any document is read and written again as it was, however it is split", () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 3 }), fc.integer({ min: 1, max: 9 }), (value, step) => {
    assert.is(copied(JSON.stringify(value, null, 1), step), JSON.stringify(value));
    assert.is(written(value), JSON.stringify(value));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("numbers keep their digits", () => {
  for (const text of ["[1873456789012345671,1.10,-0,1E+400]", "12", "9".repeat(3000)]) assert.is(copied(text, 7), text);
});

test("a long string or name comes in pieces that split no escape or character", () => {
  const unit = '\\\\\\ud83d\\ude00é\\n😀\\\\ud83d\\u00e9\\"';
  for (let shift = 0; shift < 40; shift++) {
    const string = `"${"x".repeat(1000 + shift)}${unit.repeat(3)}"`;
    const expected = JSON.stringify(JSON.parse(string));
    assert.is(copied(`{${string}:${string}}`, shift % 2 ? 1030 : 13), `{${expected}:${expected}}`);
  }
});

test("a token of 1,024 bytes comes whole", () => {
  const pieces = [];
  read(`${" ".repeat(1500)}"${"x".repeat(1024)}"`, 100, (reader) => pieces.push(reader.text().length));
  assert.equal(pieces, [1024]);
});

test("lone surrogates and bad UTF-8 become U+FFFD", () => {
  assert.is(copied('"\\ud83da\\ude00\\ud83d\\ud83d\\ude00\\u0000"'), '"\ufffda\ufffd\ufffd😀\\u0000"');
  assert.is(copied(concat('["a', Uint8Array.of(0xff, 0xe2, 0x82), '","b"]')), '["a\ufffd\ufffd","b"]');
});

test("what is not JSON is refused by its cause, when it is skipped too", () => {
  const table = [
    ["", /is empty/],
    ...['{"a":', "[1", '"a', "-", "tru"].map((text) => [text, /ends too early/]),
    ["[1,]", /"]" at byte 3/],
    ...["{]", "[}", "1,", "1 2", "01", '{"a" 1}', '["\\x"]', '["\n"]', "[\x01]", "]"].map((it) => [it, /unexpected/]),
    ["[".repeat(65), /64 levels/],
  ];
  for (const [text, message] of table) {
    const isExpected = (error) => error instanceof JsonError && message.test(error.message);
    for (const take of [() => {}, skipping]) assert.throws(() => read(text, 2, take), isExpected, text);
  }
});

test("a skipped container gives only its end, with its count", () => {
  const table = { "[]": 0, "{ \n}": 0, "[ 1]": 1, "[[]]": 1, '[[1,2],"],",{"a":[3,4]}]': 3, '{"a":{},"b":2}': 2 };
  for (const [text, count] of Object.entries(table)) {
    for (const step of [1, 100]) {
      const seen = [];
      read(text, step, (reader, token) => (token === "end" ? seen.push(reader.count) : skipping(reader, token)));
      assert.equal(seen, [count], text);
    }
  }
});

test("several documents are read one after another, each with its place in the input", () => {
  const text = '{"a":1}\n[2]{} 3\n"x" null';
  const documents = [];
  let start = 0;
  const take = (reader, token) => {
    if (token !== "end") start = reader.tokenAt;
    if (!skipping(reader, token) && !reader.depth) documents.push(text.slice(start, reader.position));
  };
  read(text, 3, take, { many: true });
  assert.equal(documents, ['{"a":1}', "[2]", "{}", "3", '"x"', "null"]);
});

test("bytes and pairs in a value are written as they are, in short pieces", () => {
  const text = 'aé😀"\x01'.repeat(500);
  const pairs = new JsonPairs([["__proto__", "p"]]);
  const value = { a: new JsonText(buffered(text)), b: [new JsonBytes(buffered("[1.0]")), pairs], c: text };
  const stream = new JsonStream(value);
  const pieces = [];
  for (let piece; (piece = stream.nextText());) pieces.push(piece);
  const string = JSON.stringify(text);
  assert.is(pieces.join(""), `{"a":${string},"b":[[1.0],{"__proto__":"p"}],"c":${string}}`);
  assert.ok(pieces.every((piece) => piece.length < 2048));
});

test("a stream is a source of bytes", () => {
  const reader = new JsonReader({ source: new JsonStream(["é".repeat(3000)]) });
  let text = "";
  for (let token; (token = reader.next()) !== "done";) if (token === "string") text += reader.text();
  assert.is(bytesOf(text).length, 6000);
});

test("a value is written as JSON.stringify would, at any depth, and one that holds itself is refused", () => {
  const odd = { a: undefined, b: [undefined, NaN, () => {}], c: { toJSON: () => "c" }, d: "" };
  assert.is(written(odd), JSON.stringify(odd));
  assert.is(written(Array.from({ length: 300 }).reduce((inner) => [inner], 0)).length, 601);
  const cyclic = [];
  cyclic.push({ cyclic });
  assert.throws(() => written(cyclic), /holds itself/);
});

test.run();
