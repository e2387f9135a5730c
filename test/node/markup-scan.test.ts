import { test } from "uvu";
import * as assert from "uvu/assert";
import { MarkupScan } from "../../modules/read/markup/scan";
import { mutate, Random } from "../fuzz/mutate";
import { hasCompiler, traceCases } from "../fuzz/native/program";
import { MARKUP_SCAN, TAGS } from "../fuzz/native/targets";
import { concat } from "../support/bytes";
import { skipped } from "../support/engine";

const CASES = 8000;
const TARGET = {
  samples: TAGS,
  words: [..."<>/=\"' \t\n!?@[`{\x7f\x85\xa0\u2003\u200b\u3000😀", "  ", "a".repeat(30)],
};

/** What markup-scan.c does, with the loops in TypeScript. */
function traceOf(data) {
  const bytes = data.subarray(1);
  const from = data[0] % (bytes.length + 1);
  const text = String(Buffer.from(bytes));
  const inBytes = [MarkupScan.markupAt, MarkupScan.nameEnd, MarkupScan.tagEnd].map((scan) => scan(bytes, from));
  const untidy = MarkupScan.untidyAt(text);
  const untidyCodePoint = untidy < 0 ? untidy : [...text.slice(0, untidy)].length;
  const start = bytes.length - Buffer.byteLength(text.trimStart());
  return `${[...inBytes, untidyCodePoint, start, Buffer.byteLength(MarkupScan.trim(text))].join(" ")} `;
}

function assertAgreement(cases) {
  const traces = traceCases(MARKUP_SCAN, cases);
  cases.forEach((it, at) => assert.is(traces[at], traceOf(it), `case ${at}`));
}

if (!hasCompiler()) skipped("the twins in C of the loops over a page", "there is no C compiler");
else {
  test("each loop over a page and its twin in C give the same", () => {
    const cases = Array.from({ length: CASES }, (_, seed) => {
      const random = new Random(seed);
      // A page has been made well-formed by then, and XS spells NUL in its own way.
      const text = String(Buffer.from(mutate(TARGET, random).subarray(0, 200))).replaceAll("\0", "\x01");
      return concat(Uint8Array.of(random.pick([0, random.below(256)])), text);
    });
    assertAgreement(cases);
  });

  test("both take the same characters for white space, and for controls", () => {
    const characters = Array.from({ length: 0xffff }, (_, code) => String.fromCharCode(code + 1));
    assertAgreement(characters.map((it) => concat("\0", `${it}x${it}`)));
  });
}

test.run();
