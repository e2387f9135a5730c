import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertHas } from "../../../support/fake-device";
import { deepFilters, LONG_LIST_CASES, longList } from "../../../support/jq-cases";
import { jq, runFilter } from "./support";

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

test("the call's deadline ends a filter", () => {
  for (const filter of ENDLESS) {
    let checks = 0;
    const check = () => {
      if (++checks === 5) throw new Error("the deadline");
    };
    assert.throws(() => runFilter(filter, "0", { check }), /the deadline/, filter);
  }
});

test.run();
