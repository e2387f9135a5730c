import { test } from "uvu";
import * as assert from "uvu/assert";
import { OutlineReader } from "../../../../modules/read/jq/outline";
import { Workspace } from "../../../../modules/read/store/workspace";
import { feed, jq, leaseOf } from "./support";

function outlineOfText(text, size = 1024) {
  let lines = "";
  const output = { writeBytes: (bytes) => !!(lines += new TextDecoder().decode(bytes)) };
  feed(new OutlineReader(new Workspace(leaseOf()), output), text, size);
  return lines.trimEnd().split("\n");
}

function outline(value, size = 1024) {
  return outlineOfText(JSON.stringify(value), size);
}

const FORECAST = {
  "@id": "😀".repeat(41),
  days: [
    { high: 21.5, rain: null, hours: [1, 2] },
    { high: 19, rain: true, hours: [], note: "wet" },
  ],
  empty: {},
};

test("each path is listed once for each of its types, with a sample or a length", () => {
  for (const size of [1, 1024]) {
    assert.equal(outline(FORECAST, size), [
      `.["@id"]: string "${"😀".repeat(40)}"...`,
      ".days[].high: number 21.5",
      ".days[].rain: null",
      ".days[].hours[]: number 1",
      ".days[].hours: array of 2",
      ".days[].rain: boolean true",
      '.days[].note: string "wet"',
      ".days: array of 2",
      ".empty: object of 0 keys",
    ]);
  }
});

test("every path that it lists is a filter that works", () => {
  for (const value of [FORECAST, [[{ "a-b": 1 }]], 5]) {
    for (const line of outline(value)) JSON.parse(jq(line.slice(0, line.indexOf(": ")), JSON.stringify(value)));
  }
  assert.equal(outline([[5]]), [".[][]: number 5", ".[]: array of 1", ".: array of 1"]);
});

test("long arrays, wide objects and deep nesting are counted, not listed", () => {
  assert.equal(outline(new Array(500).fill(0)), [".[]: number 0", ".: array of 500"]);
  const wide = outline(Object.fromEntries(Array.from({ length: 150 }, (_, i) => [`k${i}`, i])));
  assert.equal([wide.length, wide[100]], [101, ".: object of 150 keys, 100 listed"]);
  const deep = JSON.parse(`${'{"a":'.repeat(20)}1${"}".repeat(20)}`);
  assert.equal(outline(deep), [`${".a".repeat(12)}: object of 1 keys, 0 listed`]);
});

test("a sample keeps its digits", () => {
  assert.equal(outlineOfText('{"id":1873456789012345671,"p":1.50}'), [
    ".id: number 1873456789012345671",
    ".p: number 1.50",
  ]);
});

test("a long key is counted and not listed, and of a long string only the start is read", () => {
  for (const size of [1, 700]) {
    const long = "é".repeat(3000);
    const sample = `"${"é".repeat(40)}"...`;
    assert.equal(outline({ [long]: [1], [long.slice(0, 100)]: long, a: long, b: new Array(9).fill(long) }, size), [
      `.a: string ${sample}`,
      `.b[]: string ${sample}`,
      ".b: array of 9",
      ".: object of 4 keys, 2 listed",
    ]);
  }
});

test("of several documents the first is shown, and all are counted", () => {
  assert.equal(outlineOfText('{"a":1}\n{"b":[2]}\n"c"\n'), [
    ".a: number 1",
    "That is the first of 3 documents. A filter runs on each.",
  ]);
});

test.run();
