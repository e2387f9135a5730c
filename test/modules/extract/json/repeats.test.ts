import { test } from "uvu";
import * as assert from "uvu/assert";
import { runFilter } from "./support";

/** The body and the hint, which may depend neither on the pieces nor on whether reading could have stopped early. */
function answerOf(filter, text, options = {}) {
  const [first, ...others] = [1, 7, 1024].flatMap((size) =>
    [8192, Infinity].map((patience) => runFilter(filter, text, { size, patience, ...options })),
  );
  for (const { body, hint } of others) assert.equal([body, hint], [first.body, first.hint], filter);
  return [first.body, first.hint];
}

test("of a repeated key the last value counts, in the place of the first", () => {
  const text = '{"a":{"x":[1,2],"y":"old"},"b":0,"\\u0061":{"x":[3],"y":"new","x":[4,5]}}';
  const cases = [
    [".a.y", '"new"'],
    [".a.x", "[4,5]"],
    [".a.x[]", "[4,5]"],
    [".a.x[1:]", "[5]"],
    ["[.a.x[] + 1]", "[5,6]"],
    [".a.x | add", "9"],
    ["{b, y: .a.y}", '{"b":0,"y":"new"}'],
    ["del(.b)", '{"a":{"x":[4,5],"y":"new"}}'],
    [".b = 1", '{"a":{"x":[4,5],"y":"new"},"b":1}'],
    ["[paths] | length", "6"],
  ];
  for (const [filter, expected] of cases) assert.equal(answerOf(filter, text), [expected, undefined], filter);
});

test("a list is filtered, summed and grouped by each element's last value", () => {
  const text = '[{"k":1,"v":1,"k":2},{"k":2,"v":5,"v":7},{"k":1,"v":3}]';
  const cases = [
    [".[] | select(.k == 2) | .v", "[1,7]"],
    ["map(.v) | add", "11"],
    ["group_by(.k) | map(length)", "[1,2]"],
    ["first(.[] | select(.k == 2)).v", "1"],
    [".[0].k", "2"],
  ];
  for (const [filter, expected] of cases) assert.equal(answerOf(filter, text), [expected, undefined], filter);
});

test("where an earlier value has been used, a hint names the key once", () => {
  const hint = 'An object repeats the key "é". jq takes only its last value, and this answer may have an earlier one.';
  const object = '{"é":1,"b":2,"é":3,"é":4}';
  for (const filter of [".[]", "length", "add", "to_entries", "first(.[])"]) {
    assert.is(answerOf(filter, object)[1], hint, filter);
  }
  assert.equal(answerOf("keys", object), ['["b","é"]', hint]);
  assert.equal(answerOf('map(."é")', `[${object}]`), ["[1]", hint]);
  assert.equal(answerOf('."é"', `{"é":0}\n${object}`), ["[0,1]", hint]);
  assert.equal(answerOf('."é"', '{"é":[1,2],"é":[3,4]}', { offset: 1 }), ["[2]", hint]);
});

test("one key in several objects is no repeat", () => {
  const text = '{"a":{"a":1,"b":{"a":2}},"b":{"a":3,"b":{"a":4}}}';
  for (const filter of [".[][]", "map(length)", "[.[] | keys]", "[.. | numbers]"]) {
    assert.is(answerOf(filter, `${text}\n${text}`)[1], undefined, filter);
  }
});

test("a list's elements are read to their ends, however little patience is left", () => {
  const list = `[${'{"k":1,"pad":"xxxxxxxx","k":2},'.repeat(40)}{"k":2}]`;
  for (const filter of ["map(.k) | min", "{least: min_by(.k).k}.least", "first((.[] | select(.k == 1)), 2)"]) {
    assert.equal(answerOf(filter, list, { patience: 0 }), ["2", undefined], filter);
  }
});

test.run();
