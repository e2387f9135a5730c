import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { concat } from "../../support/bytes";
import { BLOCK_KINDS } from "../../support/deflate";

const TEXT = "One plain line of ASCII\r\nand café â€™ 光明网 😀 дом, and ASCII again";
/** With every optional part but the header's CRC, which zlib would check. */
const NAMED = concat(
  Uint8Array.of(0x1f, 0x8b, 8, 28, 0, 0, 0, 0, 0, 3, 2, 0),
  "xxname\0note\0",
  gzipSync(TEXT).subarray(10),
);

export const libraries = ["-lz"];
export const samples = [
  ...BLOCK_KINDS.flatMap((kind) => [
    concat("\x07\x20", gzipSync(TEXT.repeat(3), kind)),
    concat("\x07\x21", deflateSync(TEXT, kind)),
    concat("\0\x21", deflateRawSync(TEXT, kind)),
  ]),
  concat("\x40\x7e", gzipSync(TEXT.repeat(500))),
  concat("\x03\x02", NAMED, "\0", NAMED, "\0\0"),
];
