import { UPPER_HALVES } from "../../../modules/charsets/single-byte-tables";
import type { NativeTarget } from "./program";

/** It has characters of two bytes and of three, U+FFFD among them. */
export const UPPER_HALF = UPPER_HALVES.get("windows-1253");
export const TEXT_SCAN: NativeTarget = {
  driver: "text-scan.c",
  scanner: "hosts/moddable/scan/portholeScan.c",
  env: { UPPER_HALF },
};
export const TEXTS = ["One plain line of ASCII\r\nand a second\n", "café â€™ 光明网 \ufffd 😀 дом, and ASCII again"];
