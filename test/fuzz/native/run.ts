// Runs libFuzzer on each native scanner, under sanitizers: `npm run fuzz:native [-- SECONDS]`.
import { fuzzNative } from "./program";
import { TEXT_SCAN, TEXTS } from "./targets";

const seconds = Number(process.argv[2] ?? 60);
fuzzNative(
  TEXT_SCAN,
  TEXTS.map((text) => `\xfc${text}`),
  seconds,
);
