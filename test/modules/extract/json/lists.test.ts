import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertHas } from "../../../support/fake-device";
import { deepFilters, LONG_LIST_CASES, longList } from "../../../support/jq-cases";
import { jq } from "./support";

test("filtering, counting, sums, extremes, the top few and groups work on a list ten times the filter's memory", () => {
  const list = longList(100_000);
  for (const [filter, answerFor] of LONG_LIST_CASES) {
    assert.is(jq(filter, JSON.stringify(list), { heapBytes: 10_000 }), JSON.stringify(answerFor(list)), filter);
  }
});

test("a long list of tiny elements earns enough steps", () => {
  const digits = `[${"1,2,".repeat(6000)}3]`;
  assert.is(jq('reduce .[] as $n ({}; .["\\($n)"] += 1)', digits), '{"1":6000,"2":6000,"3":1}');
});

test("the deepest filters are answered or refused", () => {
  for (const [filter, expected] of deepFilters()) {
    const answer = jq(filter, '{"a":"é1"}');
    assertHas(/^\w+: /.test(answer) ? { code: answer.split(":")[0] } : { body: JSON.parse(answer) }, expected, filter);
  }
});

const ENDLESS = [
  "last(repeat(1))",
  "try until(false; .) catch 0",
  `reduce range(60) as $i (.; [., .]) | . == .`,
  '"a" * 40 | test("^(a+)+b")',
  '"a" * 3000 | test("a*a*a*b")',
];

test("a filter that would run on and on is ended, whatever it catches", () => {
  for (const filter of ENDLESS) assert.match(jq(filter, "0"), "it takes too many steps", filter);
});

test("a filter returns when its fuel is spent, at any point of its work", () => {
  const long = [
    "[range(900) | . * 7919 % 1000] | sort | length",
    "[range(600)] | . - . | length",
    "[range(300) / 7] | tojson | length",
    "[range(300) / 7] | @base64 | length",
    "last(limit(9000; repeat([1]))) | length",
  ];
  for (const filter of [...ENDLESS, ...long]) {
    const turns = [];
    const answer = jq(filter, "0", { heapBytes: 32768, fuel: 10_000, onTurn: (spent) => turns.push(spent) });
    assert.is(/^\d+$/.test(answer), long.includes(filter), `${filter}: ${answer}`);
    // A unit of fuel is 64 instructions. Only a comparison cannot pause, and is ended at 3.5 million.
    const most = filter.includes("==") ? 70_000 : 20_000;
    assert.ok(Math.max(...turns) < most, `${filter} spent ${Math.max(...turns)} in a turn`);
  }
});

test.run();
