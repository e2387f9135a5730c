import { test } from "uvu";
import * as assert from "uvu/assert";
import { chunk, CHUNKED_HEAD, concat, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { webDevice } from "./support";

const CLEAN = 'city,amount,note\nZürich,12.50,"a, b"\nOslo,7,"say ""hi"""\nLima,-3,\n';
const ROWS = [
  { city: "Zürich", amount: "12.50", note: "a, b" },
  { city: "Oslo", amount: "7", note: 'say "hi"' },
  { city: "Lima", amount: "-3", note: "" },
];
const SUM = "map(.amount | tonumber) | add";

async function answer(serve, input) {
  const device = webDevice({ serve });
  const result = await device.fetch({ jq: ".", ...input });
  device.assertReleased();
  return result;
}

const read = (table, input = {}, type = "text/csv") => answer(() => reply(table, { "Content-Type": type }), input);

function assertPlain(result, body, what = undefined) {
  assert.equal([result.body, result.hint], [body, undefined], what);
}

const separatedBy = (separator) => CLEAN.replace(/,(?! )/g, separator);
const codesOf = (text) => [...text].map((it) => it.charCodeAt(0));
const utf16 = (text) => Uint8Array.from(codesOf(`\ufeff${text}`).flatMap((code) => [code & 0xff, code >> 8]));

test("a table is the same rows however it was saved", async () => {
  const forms = {
    clean: CLEAN,
    "with a mark": `\ufeff${CLEAN}`,
    "in UTF-16 with tabs": utf16(separatedBy("\t")),
    semicolons: separatedBy(";"),
    "a sep= line": `sep=|\r\n${separatedBy("|")}`,
    "CR LF": CLEAN.replace(/\n/g, "\r\n"),
    CR: CLEAN.replace(/\n/g, "\r"),
    "no last line break": CLEAN.trimEnd(),
    "empty rows": `\n,,\n${CLEAN.replace(/\n/g, "\n\n  \n,,\n")}`,
    "spaces round the cells": separatedBy(" , "),
    "a separator after each row": CLEAN.replace(/\n/g, ",\n"),
  };
  for (const [name, table] of Object.entries(forms)) assertPlain(await read(table), ROWS, name);
});

test("a table is the same rows wherever the reply is cut", async () => {
  const table = `a,b\r\n${'"x\r\n""y", é \r\n'.repeat(200)}`;
  for (const size of [3, 7, 500]) {
    const pieces = table.match(new RegExp(`[^]{1,${size}}`, "g")).map((it) => chunk(it));
    const result = await answer(() => concat(CHUNKED_HEAD, ...pieces, "0\r\n\r\n"), { jq: "length, unique" });
    assertPlain(result, [200, [{ a: 'x\n"y', b: "é" }]], `in pieces of ${size}`);
  }
});

test("a table is known by its type, by its extension or by its looks", async () => {
  const types = ["text/plain", "text/html", "application/vnd.ms-excel", "application/octet-stream"];
  for (const type of types) assertPlain(await read(CLEAN, {}, type), ROWS, type);
  const column = "[name]\nLee, Ann\nBo\nCy\n";
  const input = { url: "http://a.test/LIST.CSV", jq: "map(.[])" };
  assertPlain(await read(column, input, "application/octet-stream"), ["Lee, Ann", "Bo", "Cy"]);
});

test("JSON stays JSON under any label, and other text is no table", async () => {
  for (const type of ["text/csv", "text/plain"]) assertPlain(await read("[1,2]\n[3,4]", { jq: ".[0]" }, type), [1, 3]);
  assertPlain(await read(`"${"é".repeat(3000)}"\n"a,b"`, { jq: "length" }, "text/plain"), [3000, 3]);
  const others = [
    ["Sorry, that is gone.\nTry later.\nThanks", "text/plain"],
    ["<p>a,b\n<p>c,d", "text/csv"],
    [CLEAN, "application/json"],
  ];
  for (const [text, type] of others) assertHas(await read(text, {}, type), { error: /not valid JSON/ }, text);
});

test("a table that Excel saved in windows-1252 keeps its letters", async () => {
  assertHas(await read(Uint8Array.from(codesOf(CLEAN))), { body: ROWS, hint: /windows-1252/ });
});

test("what stands above the header is left out, and the hint names the header's line", async () => {
  const tops = [
    "Sales\n",
    "Sales,,\n,,\n",
    "Sales, by city\n",
    "Place,,\n",
    "Name:,Ann\nYear:,2025\n\n",
    "# a, b\n".repeat(900),
  ];
  for (const top of tops) {
    const hint = `Line ${top.split("\n").length} was taken as the header, and what stands above it was left out.`;
    assertHas(await read(top + CLEAN), { body: ROWS, hint }, top);
  }
});

test("no cell is lost to a name that is empty or repeated, or to a ragged row", async () => {
  assertHas(await read(",a,a,a_3\n1,2,3,4\n"), {
    body: [{ column_1: "1", a: "2", a_3: "3", a_3_4: "4" }],
    hint: /repeated/,
  });
  assertHas(await read("a,b\n1\n2,3,,4\n5,6\n"), {
    body: [
      { a: "1", b: "" },
      { a: "2", b: "3", column_4: "4" },
      { a: "5", b: "6" },
    ],
    hint: /Line 3 has more cells.* Line 2 has fewer cells/,
  });
});

test("what may mislead gets a hint that names it", async () => {
  const cases = [
    [`${CLEAN}Total,16.5,\n`, SUM, /Line 5 looks like a total/],
    ["day,rain\n,mm\nMon,4\n", "length", /Line 2 .* may hold units/],
    [CLEAN + CLEAN, "length", /Line 5 repeats the header/],
    ['a,b\n"x" y,1\n', ".", /Line 2 has text after a closing quote/],
    ["1,2\n3,4\n", "length", /number for a name/],
    ["a;b,c\n1;2,3\n", ".", /more than one separator/],
    ["city;amount\nBonn;1.234\n", SUM, /Line 2 has a number such as 1\.234/],
    ["city\tamount\nBonn\t1.500\n", SUM, /may separate thousands/],
    [CLEAN, "map(.Amount)", /^The table has no column "Amount"\. Its columns are "city", "amount", "note"\.$/],
    [CLEAN, "map({city, total: .total})", /no column "total"/],
    [CLEAN, 'map(.city, .["Unit price"])', /no column "Unit price"/],
    [CLEAN, "map(select(.amount > 9))", /cells are strings/],
    [CLEAN, "max_by(.amount)", /cells are strings/],
  ];
  for (const [table, jq, hint] of cases) assertHas(await read(table, { jq }), { status: 200, hint }, jq);
  assertPlain(await read(CLEAN, { jq: "map({n: (.amount | tonumber)}) | max_by(.n).n" }), 12.5);
  assertPlain(await read(CLEAN, { jq: 'map(select(.city >= "P") | .city)' }), ["Zürich"]);
});

test("a broken table, or a cell that is no number, fails with the cause", async () => {
  const wide = Array.from({ length: 500 }, (_, at) => `name${at}`).join();
  const cases = [
    ["", { error: "The table is empty." }],
    ['a,b\n1,2\n"x,3\n4,5\n', { error: /line 3 opens a quote that is never closed/ }],
    [wide, { error: /header, in line 1, is longer than 4 KB/ }],
    ["city;amount\nBonn;7,25\n", { error: /"7,25" is no number/, hint: /mend the others with gsub/ }],
    [`${CLEAN}Source: us\n`, { error: /"" is no number/, hint: /Line 5 has fewer cells/ }],
  ];
  for (const [table, expected] of cases) {
    const jq = table.includes("amount") ? SUM : "length";
    assertHas(await read(table, { jq }), { code: "ExtractionFailed", ...expected });
  }
  assertPlain(await read("a,b\n"), []);
});

test("a table may be far longer than the filter's memory, and so may a cell", async () => {
  const table = `note,amount\n"${"x".repeat(100_000)}",1\n${"some words,2.5\n".repeat(10_000)}`;
  assertPlain(await read(table, { jq: SUM, timeout_ms: 120_000 }), 25_001);
});

test("outline shows a table's columns", async () => {
  assertHas(await read(CLEAN, { jq: undefined, mode: "outline" }), { body: /^\.\[\]\.city: string "Zürich"\n/ });
});

test.run();
