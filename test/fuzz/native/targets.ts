import { GRAMMAR_TEXT } from "../../../modules/base/json/grammar";
import { JSON_DOCUMENTS } from "../samples";
import type { NativeTarget } from "./program";

export const JSON_SCAN: NativeTarget = {
  driver: "json-scan.c",
  source: "hosts/moddable/json/portholeJsonScan.c",
  env: { GRAMMAR: GRAMMAR_TEXT },
  samples: JSON_DOCUMENTS.map((text) => `\x07\x21${text}`),
};
