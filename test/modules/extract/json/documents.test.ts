import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MAX_DEPTH } from "../../../../modules/base/json/reader";
import { readShared, skipped } from "../../../support/engine";
import { jq, runFilter } from "./support";

/** The filter needs nothing of the document, so all of it is skipped. */
function check(text, size) {
  const answer = jq('"valid"', text, { size });
  return answer === '"valid"' ? "valid" : answer;
}

function fromBase64(text) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const bits = [...text.replaceAll("=", "")].map((char) => digits.indexOf(char).toString(2).padStart(6, "0"));
  return Uint8Array.from(bits.join("").match(/.{8}/g), (byte: string) => parseInt(byte, 2));
}

const suite = readShared("json/jsontestsuite-y.json");
if (!suite) skipped("JSONTestSuite", "the reference data is absent");
else {
  test("all 95 valid documents of JSONTestSuite are read, whole and a character at a time", () => {
    const documents = Object.entries(JSON.parse(new TextDecoder().decode(suite)));
    assert.is(documents.length, 95);
    for (const [name, encoded] of documents) {
      const text = new TextDecoder().decode(fromBase64(encoded));
      for (const size of [1, 1024]) {
        assert.is(check(text, size), "valid", name);
        assert.is(JSON.stringify(JSON.parse(jq(".", text, { size }))), JSON.stringify(JSON.parse(text)), name);
      }
    }
  });
}

test("bad JSON is refused with its place, whether it is read or skipped", () => {
  const cases = [
    ["", "it is empty"],
    [" \n", "it is empty"],
    ["<html>", 'unexpected "<" at byte 0'],
    ['["é",😀]', "unexpected character at byte 6"],
    ["[1,]", 'unexpected "]" at byte 3'],
    ["[1}", 'unexpected "}" at byte 2'],
    ['{"a":1,}', 'unexpected "}" at byte 7'],
    ['{"a" 1}', 'unexpected "1" at byte 5'],
    ["{1:1}", 'unexpected "1" at byte 1'],
    ["[01]", 'unexpected "1" at byte 2'],
    ["[1.]", 'unexpected "]" at byte 3'],
    ["[1e+]", 'unexpected "]" at byte 4'],
    ["[truex]", 'unexpected "x" at byte 5'],
    ['["\\x"]', 'unexpected "x" at byte 3'],
    ['["\\u12g4"]', 'unexpected "g" at byte 6'],
    ['["\n"]', 'unexpected "\\n" at byte 2'],
    ["{}\n{}x", 'unexpected "x" at byte 5'],
    ["1,", 'unexpected "," at byte 1'],
    ["[]]", 'unexpected "]" at byte 2'],
    ...["[1", '"a', "tru", "-", '{"a"', "1e"].map((text) => [text, "it ends too early"]),
  ];
  for (const [text, why] of cases) {
    const expected = `ExtractionFailed: The body is not valid JSON: ${why}.`;
    for (const size of [1, 1024])
      assert.equal([check(text, size), jq(".", text, { size })], [expected, expected], text);
  }
});

test("a damaged document is valid exactly when JSON.parse says so, however it is split", () => {
  const sample = '{"a":[1,-0.5e+2,true,false,null,{}],"b\\n":"x\\u00e9\\ud83d\\ude00", "c" : [[] ,{"d":10}]}';
  const edit = fc.tuple(fc.nat(sample.length), fc.nat(2), fc.constantFrom("", ...'[]{},:"\\ 0e-.tu\t'));
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), (edits) => {
    const text = edits.reduce((it, [at, cut, put]) => it.slice(0, at) + put + it.slice(at + cut), sample);
    let isValid = true;
    try {
      JSON.parse(text);
    } catch {
      isValid = false;
    }
    assert.is(check(text, 1024) === "valid", isValid, text);
    assert.is(check(text, 1), check(text, 1024));
    assert.is(jq(".", text, { size: 1024 }).startsWith("Extraction"), !isValid);
    assert.is(jq(".", text, { size: 1 }), jq(".", text, { size: 1024 }));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a lone surrogate becomes U+FFFD, and a pair its character, wherever the pieces end", () => {
  for (const size of [1, 2, 5, 7, 11, 1024]) {
    const answer = jq(".", '"\\ud83d\\ude00\\ud83dx\\ude00\\\\ud83d\\ud83d\\u0041\\ud83d"', { size });
    assert.is(JSON.parse(answer), "😀\ufffdx\ufffd\\ud83d\ufffdA\ufffd");
  }
});

test("nesting is read to the stated depth and refused past it", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  assert.is(jq("length", nested(MAX_DEPTH)), "1");
  assert.match(jq("length", nested(MAX_DEPTH + 1)), "ExtractionFailed: The JSON is nested more than 64 levels");
  assert.is(jq(".", nested(24)), nested(24));
  assert.match(jq(".", nested(25)), "more than 24 levels of nesting");
});

test("a key may have any length, and a number too long to keep fails only an answer that holds it", () => {
  const text = `{"${"é".repeat(513)}":1,"n":${"9".repeat(257)},"${"é".repeat(512)}":2,"z":3}`;
  for (const size of [3, 1024]) {
    assert.is(jq(".z", text, { size }), "3");
    assert.is(jq("length", text, { size }), "4");
    assert.is(jq("keys | map(length)", text, { size }), "[1,1,512,513]");
    assert.is(jq("to_entries[0].key | length", text.replace(/9+/, "9"), { size }), "513");
    assert.match(jq(".n", text, { size }), "a number of more than 256 characters");
  }
  assert.is(jq("keys | length", `{"${"é".repeat(512)}":2}`), "1");
});

test("numbers that pass through keep their digits, and long ids stay apart", () => {
  const text = '[{"id":1873456789012345671,"p":1.50},{"id":1873456789012345672,"p":1e2},{"id":-0,"p":0.10}]';
  const cases = [
    [".", text],
    [".[0].id", "1873456789012345671"],
    ["map({id, p})", text],
    ["map(.p) | sort", "[0.10,1.50,1e2]"],
    [".[] | select(.id == 1873456789012345672) | .p", "[1e2]"],
    ["max_by(.id).id", "1873456789012345672"],
    ["map(.id) | unique | length", "3"],
    ['.[0] | "\\(.id) \\(.p) \\(-.p)"', '"1873456789012345671 1.50 -1.50"'],
    ["map(.p + 0)", "[1.5,100,0.1]"],
  ];
  for (const [filter, expected] of cases) assert.is(jq(filter, text), expected, filter);
});

const LINES = '{"n":1,"s":"a"}\n{"n":2,"s":"b"}\n\n{"n":3,"s":"é\\n"}\n';

test("several documents are several inputs, and their outputs one array", () => {
  const cases = [
    [".n", "[1,2,3]"],
    [".s", '["a","b","é\\n"]'],
    ["{n}", '[{"n":1},{"n":2},{"n":3}]'],
    ["[.n]", "[[1],[2],[3]]"],
    [".[]", '[1,"a",2,"b",3,"é\\n"]'],
    ["select(.n == 1).s", '["a"]'],
    ["select(.n == 3).n", "[3]"],
    ["select(.n == 4)", "[]"],
  ];
  for (const [filter, expected] of cases) {
    for (const size of [1, 1024]) assert.is(jq(filter, LINES, { size }), expected, filter);
  }
  assert.is(jq(". + 1", "1 2 3"), "[2,3,4]");
  assert.match(jq(".n", `${LINES}{"n":`), "it ends too early");
});

test("pages of several documents count their outputs", () => {
  for (const filter of [".", ".s", "[.n, .s]"]) {
    const all = [];
    for (let offset = 0; offset !== undefined;) {
      const page = runFilter(filter, LINES, { cap: filter === ".s" ? 9 : 22, offset });
      all.push(...JSON.parse(page.body));
      offset = page.next_offset;
    }
    assert.is(JSON.stringify(all), jq(filter, LINES), filter);
  }
});

test("pages of a first output that is too large end with a hint that more documents follow", () => {
  const text = "[1,2,3,4,5] [6]";
  assert.equal(runFilter(".", text, { cap: 8 }).next_offset, 3);
  const last = runFilter(".", text, { cap: 8, offset: 3 });
  assert.is(last.body, "[4,5]");
  assert.match(last.hint, "More JSON documents follow");
  assert.is(jq("., empty", text), "[[1,2,3,4,5],[6]]");
});

test("what follows an answered document and is not JSON gives a hint", () => {
  const page = runFilter(".a", '{"a":1}<!-- cached -->', { patience: 100 });
  assert.equal([page.body, page.hint], ["1", "The body goes on with something that is not JSON."]);
});

test.run();
