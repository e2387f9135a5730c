import type { NativeTarget } from "./program";

export const TEXT_SCAN: NativeTarget = { driver: "text-scan.c", scanner: "hosts/moddable/scan/portholeScan.c" };
export const TEXTS = ["One plain line of ASCII\r\nand a second\n", "café â€™ 光明网 \ufffd 😀 дом, and ASCII again"];
