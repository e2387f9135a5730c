import { test } from "uvu";
import * as assert from "uvu/assert";
import { nameOf } from "../../../modules/read/charsets/labels";
import { concat, patternBytes } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { declareSampleChecks, hex, typed } from "./charset-samples";
import { HTML, serving } from "./support";

const device = (body, headers, size = 4096) => serving(body, headers, { size });
const PADDING = `<script>${"var a = 1;".repeat(300)}</script>`;

const SAMPLES = [
  ["windows-1251", "cff0e8e2e5f2", "Привет"],
  ["KOI8-R", "f0d2c9d7c5d4", "Привет"],
  ["latin2", "a3f364bc", "Łódź"],
  ["iso-8859-16", "aaa4", "Ș€"],
  ["tis-620", "e4b7c2", "ไทย"],
  ["utf-16", "e9003dd800de", "é😀"],
  ["UTF-16BE", "00e9d83dde00", "é😀"],
];

declareSampleChecks(test, SAMPLES);

test("a label is known in the spellings that servers use", () => {
  const names = {
    "windows-1252": "latin1 iso_8859-1:1987 us-ascii cp1252 x-cp1252 csisolatin1 iso8859-1",
    "iso-8859-2": "l2 iso_8859-2 csisolatin2",
    "iso-8859-5": "csisolatincyrillic",
    shift_jis: "x-sjis shift-jis windows-31j csshiftjis",
    gbk: "x-gbk gb_2312-80 gb18030",
    "euc-kr": "windows-949 cseuckr",
    big5: "x-x-big5 big5-hkscs",
    "x-mac-cyrillic": "x-mac-ukrainian x-mac-cyrillic",
  };
  for (const [name, labels] of Object.entries(names)) {
    for (const label of labels.split(" ")) assert.is(nameOf(label), name, label);
  }
  assert.is(nameOf("iso-2022-jp"), undefined);
});

test("UTF-16 is known by its mark, or by its zeros", async () => {
  for (const digits of ["fffe3c0070003e00e900", "feff003c0070003e00e9", "3c0070003e00e900"]) {
    assertHas(await device(hex(digits), HTML).fetch(), { body: "é" }, digits);
    assertHas(await device(hex(digits), HTML).request(), { body: "<p>é" }, digits);
  }
});

test("a late meta counts, for a title just before it too", async () => {
  const privet = hex("cff0e8e2e5f2");
  const page = concat(PADDING, "<title>", privet, '</title><meta charset="windows-1251"><p>', privet);
  for (const size of [1, 700, 4096]) {
    assertHas(await device(page, HTML, size).fetch(), { body: "Привет", hint: undefined });
    assertHas(await device(page, HTML, size).fetch({ mode: "metadata" }), { hint: undefined });
    // The title is six bytes longer in UTF-8, and the last word was six bytes long.
    assertHas(await device(page, HTML, size).request({ offset: page.length }), { body: "Привет" });
  }
  const tooLate = concat("<p>", privet, PADDING, '<meta charset="windows-1251"><p>', privet);
  assertHas(await device(tooLate, HTML).fetch(), { body: "Ïðèâåò\n\nПривет", hint: /before the page's late/ });
});

test("only a meta, or an XML declaration at the start, declares a charset", async () => {
  const cases = [
    ["<META charSet = 'KOI8-R'>", "да"],
    ['<meta http-equiv=content-type content="text/html;charset=koi8-r"/>', "да"],
    ['<<meta name="charset" ccharset=koi8-r>', "да"],
    [' <?xml version="1.0" encoding="koi8-r"?>', "да"],
    ['<br><?xml version="1.0" encoding="koi8-r"?>', "ÄÁ"],
    ['<metal charset=koi8-r><meta name=a><script charset="koi8-r"></script>', "ÄÁ"],
  ];
  for (const [start, body] of cases) {
    for (const size of [1, 4096])
      assertHas(await device(concat(start, hex("c4c1")), HTML, size).fetch(), { body: new RegExp(`${body}$`) }, start);
  }
});

test("text that may be garbled says so", async () => {
  const cases = [
    [concat("Gr", hex("fcdf"), "e"), HTML, "Grüße", /names no charset/],
    [concat("Gr", hex("fcdf"), "e"), typed("utf-8"), "Gr\ufffd\ufffde", /not valid utf-8/],
    ["Grüße", typed("iso-8859-1"), "Grüße", /looks like UTF-8/],
    ["<meta charset=gbk>明天天气晴朗", HTML, "明天天气晴朗", /looks like UTF-8/],
    ["GrÃ¼ÃŸe", typed("utf-8"), "GrÃ¼ÃŸe", /encoded it twice/],
    ["NÃO É", typed("utf-8"), "NÃO É", undefined],
  ];
  for (const [document, headers, body, hint] of cases)
    assertHas(await device(document, headers).fetch(), { body, hint });
  for (const [document, headers, body, hint] of cases)
    assertHas(await device(document, headers).request(), { body: new RegExp(`${body}$`), hint });
  assertHas(await device("<meta charset=latin1>é", HTML).request(), { body: "<meta charset=latin1>é" });
});

test("a binary body is known by its bytes, whatever its label", async () => {
  const filler = "1 0 obj << /Type /Catalog >> endobj ".repeat(600);
  const bodies = [concat("%PDF-1.7\n", filler), concat(hex("89"), "PNG", filler), patternBytes(20000)];
  for (const body of bodies) {
    for (const headers of [HTML, typed("utf-8", "text/plain"), { "Content-Type": "application/json" }]) {
      assertHas(await device(body, headers).fetch({ mode: "raw" }), { code: "ExtractionFailed", hint: /save_path/ });
      for (const offset of [0, 1000]) {
        assertHas(await device(body, headers).request({ offset }), { body: "", hint: /save_path/ });
      }
    }
  }
  const records = "a\x1fb\x1fc\x1e".repeat(100);
  assertHas(await device(records, { "Content-Type": "text/plain" }).fetch(), { body: records });
});

test("JSON that is labelled as HTML passes through", async () => {
  for (const body of ['{"a":"<b> &amp;"}', ' [\n {"a": "x<y"}]', '["<i>"]', "[1, 2]", "{}"]) {
    assertHas(await device(body, HTML).fetch({ mode: "article" }), { body });
  }
  assertHas(await device("[1] A <b>note</b>", HTML).fetch(), { body: "[1] A **note**" });
});

test.run();
