import { test } from "uvu";
import * as assert from "uvu/assert";
import { jq, runFilter } from "./support";

const DOCUMENT =
  '{"id":7,"name":"é😀z","none":null,"tags":["a","b","c"],"days":[{"t":1,"w":"x"},{"t":2},{"t":-3}],"a b":true}';
const BIG = JSON.stringify("x".repeat(9000));

function expectAnswers(text, cases) {
  for (const [filter, expected] of cases) {
    for (const size of [1, 5, 1024])
      assert.is(jq(filter, text, { size, patience: 0 }), expected, `${filter} in pieces of ${size}`);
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

test("a filter that gives one value at most gives that value, or an empty array and a hint", () => {
  expectAnswers(DOCUMENT, [
    ["first(.days[] | select(.t > 1)).t", "2"],
    [".id?", "7"],
    ['.name | sub("z"; "y")', '"é😀y"'],
    ["select(.id == 7) | .tags", '["a","b","c"]'],
    ["limit(1; .tags[])", '["a"]'],
  ]);
  const { body, hint } = runFilter("select(.id == 8)", DOCUMENT);
  assert.equal([body, hint], ["[]", "The filter gave no output."]);
});

test("reading stops as soon as the answer is known", () => {
  const cases = {
    ".id": '{"id":7,',
    ".tags[1]": '"a","b"',
    "{name, id}": 'z"',
    ".tags[:1]": '["a"',
    ".name[:1]": 'z"',
    "first(.days[] | select(.t == 2) | .t)": '{"t":2}',
    'any(.tags[]; . > "a")': '"a","b"',
    "[limit(1; .days[].w)]": '"x"}',
  };
  for (const [filter, last] of Object.entries(cases)) {
    const end = new TextEncoder().encode(DOCUMENT.slice(0, DOCUMENT.indexOf(last) + last.length)).length;
    assert.is(runFilter(filter, DOCUMENT, { size: 1, patience: 0 }).taken, end, filter);
  }
  expectAnswers('{"a":1,!!!', [[".a", "1"]]);
});

test("large values stream through when nothing has to wait for them", () => {
  const text = `{"big":${BIG},"list":[{"pad":${BIG},"id":1},{"pad":${BIG},"id":2}],"id":3}`;
  assert.is(jq("{big, id}", text), `{"big":${BIG},"id":3}`);
  assert.is(jq("{a: [.big], b: [.list[].pad]} | .b | length", text, { heapBytes: 32768 }), "2");
  const small = { heapBytes: 6000 };
  assert.is(jq(".", text, small), text);
  assert.is(jq(".list[1:]", text, small), `[{"pad":${BIG},"id":2}]`);
  assert.is(jq("[.list[].pad]", text, small), `[${BIG},${BIG}]`);
  const numbered = [...Array.from({ length: 3000 }, (_, i) => `${i}é😀`).join("")];
  for (const [from, to] of [
    [9000, 17000],
    [11, ""],
    [0, 3],
    [90000, ""],
  ]) {
    const expected = JSON.stringify([
      numbered.slice(from, to || undefined).join(""),
      "abcd".slice(from, to || undefined),
    ]);
    assert.is(jq(`.[][${from}:${to}]`, JSON.stringify([numbered.join(""), "abcd"]), small), expected);
  }
  assert.is(jq(".list[-1].id", text, small), "2");
  assert.is(jq(".list[-2:][].id", text, small), "[1,2]");
  assert.is(jq("del(.big, .list)", text, small), '{"id":3}');
  assert.is(
    jq("keys, (.big | length, .[:2] + .[-1:], type)", text, small),
    '[["big","id","list"],9000,"xxx","string"]',
  );
  assert.is(jq(".list | map(.pad | length)", text, small), "[9000,9000]");
});

test("what cannot be answered in the filter's memory fails, and says how to ask for less", () => {
  const many = Array.from({ length: 4000 }, (_, i) => i);
  const cases = [
    ["{id, big}", `{"big":${BIG},"id":3}`],
    [".[-1]", `[1,${BIG}]`],
    ["keys", `{${many.map((i) => `"k${i}":0`)}}`],
    ["sort", `[${many}]`],
    ["try ([range(1e9)] | .[1:]) catch 0", "0"],
    ['"x" * .', "1e12"],
    [".[1e9] = 1", "[]"],
    ["def deeper: 1 + deeper; deeper", "0"],
  ];
  for (const [filter, text] of cases) {
    const isExpected = ({ message, hint }) =>
      /would have to keep more than \d+ bytes/.test(message) && hint.startsWith("Ask for less");
    assert.throws(() => runFilter(filter, text, { heapBytes: 8192 }), isExpected, filter);
  }
  assert.is(jq(".[-129]", `[${many.slice(0, 400)}]`), "271");
  assert.is(jq(".[-500:]", "[1,2]"), "[1,2]");
});

test("memory is given back, so a long array does not use it up", () => {
  const text = JSON.stringify(new Array(300).fill({ a: "x".repeat(40), b: [{ k: 1 }, { k: 2 }] }));
  assert.is(jq("[.[] | {last: (.b[-1] | keys), a}] | length", text, { heapBytes: 6000 }), "300");
});

test("what is no filter, or none that we can run, is refused with its cause", () => {
  const cases = [
    ["", "ends too early"],
    [".[0", "ends too early"],
    ['"a', "ends inside a string"],
    [".a.", "ends too early"],
    [". a", 'cannot be read from "a" on'],
    [".[:]", 'cannot be read from "]" on'],
    ["1 < 2 < 3", 'cannot be read from "< 3" on'],
    ["$x", 'uses "$x"'],
    ["(1 as $x | 2), $x", 'uses "$x"'],
    [".a-b", 'uses "b/0"'],
    ["input", 'uses "input/0"'],
    ["_search(1)", 'uses "_search/1"'],
    ["@base32", 'uses "@base32"'],
    ['test("\\d")', "bad escape \\d"],
    ['test("(a")', "the regular expression"],
    ["now", "clock is not set"],
    [`.${"a".repeat(512)}`, "longer than 512"],
    [`${"[".repeat(40)}.${"]".repeat(40)}`, "nested too deeply"],
    [`.${"+.".repeat(200)}`, "nested too deeply"],
    [
      `def a:.,.;${[..."bcdefghijklmnopqrstuvwx"].map((it, i) => `def ${it}:${"abcdefghijklmnopqrstuvw"[i]}+${"abcdefghijklmnopqrstuvw"[i]};`).join("")}x`,
      "too",
    ],
  ];
  for (const [filter, cause] of cases) {
    const answer = jq(filter, "1");
    assert.ok(answer.startsWith("InvalidInput") && answer.includes(cause), `${filter}: ${answer}`);
  }
});

test("long paths, pipes and lists are no nesting", () => {
  assert.is(jq(".a".repeat(64), `${'{"a":'.repeat(64)}1${"}".repeat(64)}`), "1");
  assert.is(jq(`${"[.]|.[0]|".repeat(50)}.`, "1"), "1");
  assert.is(jq(`[${".,".repeat(200)}.] | add`, "1"), "201");
  assert.is(jq(`${"[".repeat(20)}.${"]".repeat(20)} | flatten`, "1"), "[1]");
  assert.is(
    jq(`if . == 0 then 0 ${Array.from({ length: 22 }, (_, i) => `elif .==${i} then ${i} `).join("")}end`, "21"),
    "21",
  );
});

test.run();
