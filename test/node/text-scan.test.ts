import { test } from "uvu";
import * as assert from "uvu/assert";
import { Scan } from "../../modules/text/scan";
import { mutate, Random } from "../fuzz/mutate";
import { hasCompiler, traceCases } from "../fuzz/native/program";
import { TEXT_SCAN, TEXTS } from "../fuzz/native/targets";
import { concat } from "../support/bytes";
import { skipped } from "../support/engine";

const CASES = 8000;
const TARGET = { samples: TEXTS, words: ["\r", "\n", "â€", "â", "\ufffd", "\ud7ff", "\u{10ffff}", "\u0800", "😀"] };

/** What text-scan.c does, with the searches in TypeScript. */
function traceOf(data) {
  const bytes = data.subarray(1);
  const from = data[0] % (bytes.length + 1);
  const finds = ["\n", "â€"].map((text) => Scan.find(bytes, text, from));
  return `${[...finds, Scan.lineEnd(bytes, from), Scan.asciiEnd(bytes, from), Scan.utf8End(bytes, from)].join(" ")} `;
}

if (!hasCompiler()) skipped("the searches' twins in C", "there is no C compiler");
else {
  test("each search and its twin in C find the same place", () => {
    const cases = Array.from({ length: CASES }, (_, seed) => {
      const random = new Random(seed);
      return concat(Uint8Array.of(random.pick([0, random.below(256)])), mutate(TARGET, random).subarray(0, 200));
    });
    const traces = traceCases(TEXT_SCAN, cases);
    cases.forEach((it, seed) => assert.is(traces[seed], traceOf(it), `seed ${seed}`));
  });
}

test.run();
