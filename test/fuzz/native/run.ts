// Runs libFuzzer on each native scanner and on inflate, under sanitizers: `npm run fuzz:native [-- SECONDS]`.
import { fuzzNative } from "./program";
import { INFLATE, JSON_SCAN, MARKUP_SCAN, MASK, TEXT_SCAN } from "./targets";

for (const target of [TEXT_SCAN, JSON_SCAN, MARKUP_SCAN, MASK, INFLATE])
  fuzzNative(target, Number(process.argv[2] ?? 60));
