import { test } from "uvu";
import * as assert from "uvu/assert";
import { AFTER, VALUE } from "../../modules/base/json/grammar";
import {
  AFTER_DOCUMENT,
  AT,
  DEPTH,
  FILLED,
  FOUND_NOTHING,
  JsonScanner,
  SKIPPED,
} from "../../modules/base/json/scanner";
import { mutate, Random } from "../fuzz/mutate";
import { hasCompiler, traceCases } from "../fuzz/native/program";
import { JSON_SCAN } from "../fuzz/native/targets";
import { JSON_DOCUMENTS } from "../fuzz/samples";
import { concat } from "../support/bytes";
import { skipped } from "../support/engine";

const CASES = 4000;
const TARGET = {
  samples: [...JSON_DOCUMENTS, "[[[[[[[[[1]]]]]]]]]", '1 "é" {} null'],
  words: [...'[]{},:"\\ é', "true", "\\u00e9"],
};

/** What json-scan.c does, with the scanner in TypeScript. */
function traceOf([pieceSize, choices, ...text]) {
  const scanner = new JsonScanner(new Uint8Array(256), 8);
  const { cells } = scanner;
  let trace = "";
  let found = FOUND_NOTHING;
  let tokens = 0;
  cells[AFTER_DOCUMENT] = choices & 1 ? VALUE : AFTER;
  while (text.length && found <= FOUND_NOTHING) {
    const piece = text.splice(0, pieceSize + 1);
    scanner.window.set(piece);
    cells[AT] = 0;
    cells[FILLED] = piece.length;
    do {
      found = scanner.scan();
      trace += `${found},${cells} `;
      if (found < FOUND_NOTHING && ++tokens % 8 === choices >> 4) cells[SKIPPED] = cells[DEPTH];
    } while (found < FOUND_NOTHING);
  }
  return trace;
}

if (!hasCompiler()) skipped("the JSON scanner's twin in C", "there is no C compiler");
else {
  test("the scanner and its twin in C find the same, and leave the same state, after every scan", () => {
    const cases = Array.from({ length: CASES }, (_, seed) => {
      const random = new Random(seed);
      const text = seed % 4 ? mutate(TARGET, random) : concat(random.pick(TARGET.samples));
      return concat(Uint8Array.of(random.pick([0, 6, 255]), random.below(256)), text.subarray(0, 400));
    });
    const traces = traceCases(JSON_SCAN, cases);
    cases.forEach((it, seed) => assert.ok(traces[seed] === traceOf(it), `seed ${seed}`));
    const kinds = new Set(
      traces.flatMap((trace) => trace.split(" ").map((scan) => parseInt(scan))).filter((it) => it >= 0),
    );
    assert.is(kinds.size, 12, "not every outcome of a scan was met");
  });
}

test.run();
