// Runs libFuzzer on each native scanner, under sanitizers: `npm run fuzz:native [-- SECONDS]`.
import { fuzzNative } from "./program";
import { JSON_SCAN, MARKUP_SCAN, TEXT_SCAN } from "./targets";

for (const target of [TEXT_SCAN, JSON_SCAN, MARKUP_SCAN]) fuzzNative(target, Number(process.argv[2] ?? 60));
