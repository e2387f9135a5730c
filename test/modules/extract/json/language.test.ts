import { test } from "uvu";
import * as assert from "uvu/assert";
import { DOCUMENT, EXAMPLES } from "../../../support/jq-examples";
import { jq } from "./support";

for (const [topic, examples] of Object.entries(EXAMPLES)) {
  test(`${topic} give what they give in jq`, () => {
    for (const [filter, expected] of examples) assert.is(jq(`[${filter}]`, DOCUMENT), expected, filter);
  });
}

test("an answer is the same when the filter pauses at every chance", () => {
  for (const [filter, expected] of Object.values(EXAMPLES).flat()) {
    assert.is(jq(`[${filter}]`, DOCUMENT, { fuel: 1 }), expected, filter);
  }
});

test("now is the time that the call began", () => {
  assert.is(jq("now - 60 | todate", "0", { now: 1_800_000_060.5 }), '"2027-01-15T08:00:00Z"');
});

test("a filter's own error is quoted", () => {
  assert.is(jq("error({a: .})", "1"), 'ExtractionFailed: The jq filter failed: it raised the error "{\\"a\\":1}".');
});

test("what we cannot answer as jq does is refused, and no try hides that", () => {
  const filters = [
    "try .a catch .",
    'sub("a"; "b", "c")',
    String.raw`test(. + "(a)\\1")`,
    String.raw`test(. + "\\p{L}")`,
    'test(. + "(a*)*")',
    'test(. + "a++")',
    'test(. + "(?:a|$)?")',
    String.raw`"क" | test("\\w")`,
    '"é" | gsub(""; "-")',
    '"/w==" | @base64d',
    "1700000000000 | todate",
    '0 | strftime("%Z")',
    '"nan" | tonumber',
    "path(length)",
    "reverse",
  ];
  for (const filter of filters) assert.match(jq(`try (${filter}) catch 0`, '"a"'), /is not supported\.$/, filter);
});

test.run();
