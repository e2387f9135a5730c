import { test } from "uvu";
import * as assert from "uvu/assert";
import { JQ_SUBSET, parseFilter } from "../../../../modules/extract/json/filter";
import { collector, feed, jq, jqInto } from "./support";

const DOCUMENT =
  '{"id":7,"name":"é😀z","none":null,"tags":["a","b","c"],"days":[{"t":1,"w":"x"},{"t":2},{"t":-3}],"a b":true}';
const BIG = JSON.stringify("x".repeat(9000));

function expectAnswers(text, cases) {
  for (const [filter, expected] of cases) {
    for (const size of [1, 5, 1024]) assert.is(jq(filter, text, size), expected, `${filter} in pieces of ${size}`);
  }
}

test("paths, indexes and slices pick what jq picks", () => {
  expectAnswers(DOCUMENT, [
    [".", DOCUMENT],
    [".days[0].w", '"x"'],
    ['.["a b"]', "true"],
    ['."a b"', "true"],
    [".days.[1] | .t", "2"],
    [".days[-1].t", "-3"],
    [".tags[-4]", "null"],
    [".tags[3]", "null"],
    [".missing.deeper[0][1:]", "null"],
    [".tags[1:]", '["b","c"]'],
    [".tags[:-1]", '["a","b"]'],
    [".tags[-2:2]", '["b"]'],
    [".tags[2:1]", "[]"],
    [".name[1:2]", '"😀"'],
    [".name[-2:]", '"😀z"'],
  ]);
});

test("keys come sorted by code point, and length counts characters", () => {
  expectAnswers('{"😀":-2,"\\uffff":"é😀","b":null,"B":[0,0]}', [
    ["keys", '["B","b","\uffff","😀"]'],
    [".B | keys", "[0,1]"],
    ["[length, (.[] | length)]", "[4,2,2,0,2]"],
  ]);
});

test("fields come in the filter's order, whatever the document's", () => {
  expectAnswers(DOCUMENT, [
    ["{last: .days[-1], n: (.tags | length), id}", '{"last":{"t":-3},"n":3,"id":7}'],
    ["[.tags[], .id]", '["a","b","c",7]'],
    ["[.days[] | {w, t}]", '[{"w":"x","t":1},{"w":null,"t":2},{"w":null,"t":-3}]'],
  ]);
});

test("a filter that can give several values always gives an array", () => {
  expectAnswers('{"two":[1,2],"one":[1],"none":[]}', [
    [".two[]", "[1,2]"],
    [".one[]", "[1]"],
    [".none[]", "[]"],
    [".one, .none", "[[1],[]]"],
    ["[.one[]]", "[1]"],
  ]);
});

test("a type error names the step and the type, unless it is in an element that is not chosen", () => {
  const failed = (why) => `ExtractionFailed: The jq filter failed: ${why}.`;
  expectAnswers('[true,null,{"a":1}]', [
    [".a", failed('the key "a" does not apply to an array')],
    [".[2][0]", failed("the index 0 does not apply to an object")],
    [".[1][]", failed(".[] does not apply to null")],
    [".[-3] | length", failed("length does not apply to a boolean")],
    [".[-1].a", "1"],
  ]);
});

test("of a repeated key, a path takes the first and keys gives one", () => {
  expectAnswers('{"a":1,"a":2}', [
    [".a", "1"],
    ["keys", '["a"]'],
  ]);
});

test("reading stops as soon as the answer is known", () => {
  const cases = {
    ".id": '{"id":7,',
    ".tags[1]": '"a","b"',
    "{name, id}": 'z"',
    ".tags[:1]": '["a"',
    ".name[:1]": '"é',
  };
  for (const [filter, last] of Object.entries(cases)) {
    assert.is(feed(jqInto(collector(), filter), DOCUMENT, 1), DOCUMENT.indexOf(last) + last.length, filter);
  }
  expectAnswers('{"a":1,!!!', [[".a", "1"]]);
});

test("large values stream through when nothing has to wait for them", () => {
  const text = `{"big":${BIG},"list":[{"pad":${BIG},"id":1},{"pad":${BIG},"id":2}],"id":3}`;
  assert.is(jq("{big, id}", text), `{"big":${BIG},"id":3}`);
  assert.is(jq("{a: [.big], b: [.list[].pad]} | .b | length", text), "2");
  assert.is(jq(".list[-1].id", text), "2");
  assert.is(jq(".list[-2:][].id", text), "[1,2]");
  assert.is(jq(".[-1]", `[${BIG},${BIG},1]`), "1");
});

test("what cannot be answered in bounded memory fails, and says why", () => {
  const tooMuch = "ExtractionFailed: The jq filter failed: it would have to keep more than 8192 bytes";
  const many = Array.from({ length: 400 }, (_, i) => i);
  assert.match(jq("{id, big}", `{"big":${BIG},"id":3}`), tooMuch);
  assert.match(jq(".[-1]", `[1,${BIG}]`), tooMuch);
  assert.match(jq(".[-2000:]", BIG), "more than 1024 characters back");
  assert.match(jq("keys", `{${many.map((i) => `"k${i}":0`)}}`), tooMuch);
  assert.is(jq(".[-128]", `[${many}]`), "272");
  assert.match(jq(".[-129]", `[${many}]`), "more than 128 elements back");
  assert.is(jq(".[-500:]", "[1,2]"), "[1,2]");
});

test("held bytes are given back, so a long array does not use them up", () => {
  const text = JSON.stringify(new Array(300).fill({ a: "x".repeat(40), b: [{ k: 1 }, { k: 2 }] }));
  assert.is(jq("[.[] | {last: (.b[-1] | keys), a}] | length", text), "300");
});

test("anything outside the subset is refused, with the subset in the hint", () => {
  const outside = ["", ".a?", "..", "map(.a)", ".[] | select(.a)", ".a + 1", ".a // 1", ".[1.5]", ".[:]", ".a.", "$x"];
  const odd = ['"a"', "1", '.["\\(1)"]', "{a: .b[]}", "{a, a}", "{(.a): 1}", ".[0", "keys_unsorted", ". a", ".a-b"];
  const huge = ["[[[[[.]]]]]", ".a".repeat(65), `.${"a".repeat(512)}`, "[.]|".repeat(9) + ".", `[${".,".repeat(32)}.]`];
  for (const filter of [...outside, ...odd, ...huge]) {
    assert.throws(
      () => parseFilter(filter),
      (error) => error.code === "InvalidInput" && error.hint.includes(JQ_SUBSET),
      filter,
    );
  }
});

test.run();
