import { test } from "uvu";
import * as assert from "uvu/assert";
import { Codec } from "../../modules/base/text/codec";
import { COUNT_BITS, Scan } from "../../modules/base/text/scan";
import { mutate, Random } from "../fuzz/mutate";
import { hasCompiler, traceCases } from "../fuzz/native/program";
import { TEXT_SCAN, TEXTS, UPPER_HALF } from "../fuzz/native/targets";
import { concat } from "../support/bytes";
import { skipped } from "../support/engine";

const CASES = 8000;
const TARGET = {
  samples: TEXTS,
  words: ["\0", "\r", "\n", "â€", "â", "\ufffd", "\ud7ff", "\u{10ffff}", "\u0800", "😀"],
};

/** What text-scan.c does, with the loops in TypeScript. */
function traceOf(data) {
  const bytes = data.subarray(1);
  const from = data[0] % (bytes.length + 1);
  const finds = ["", "\n", "â€"].map((text) => Scan.find(bytes, text, from));
  const ends = [Scan.lineEnd(bytes, from), Scan.asciiEnd(bytes, from), Scan.utf8End(bytes, from)];
  const same = Scan.sameLength(bytes, 0, bytes.length - from, bytes, from);
  const text = Codec.decode(bytes, from, bytes.length);
  const lengthInXs = text === undefined ? -1 : Buffer.byteLength(text.replaceAll("\0", "00"));
  const target = new Uint8Array(data[0] >> 2);
  const counts = Scan.widen(bytes, UPPER_HALF, target);
  return `${[...finds, ...ends, same, lengthInXs, counts % 2 ** COUNT_BITS, counts >> COUNT_BITS, ...target].join(" ")} `;
}

if (!hasCompiler()) skipped("the twins in C of the loops over bytes", "there is no C compiler");
else {
  test("each loop over bytes and its twin in C give the same", () => {
    const cases = Array.from({ length: CASES }, (_, seed) => {
      const random = new Random(seed);
      return concat(Uint8Array.of(random.pick([0, random.below(256)])), mutate(TARGET, random).subarray(0, 200));
    });
    const traces = traceCases(TEXT_SCAN, cases);
    cases.forEach((it, seed) => assert.is(traces[seed], traceOf(it), `seed ${seed}`));
  });
}

test.run();
