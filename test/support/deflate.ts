// What the tests of inflate share.
import { constants } from "node:zlib";

/** Options of zlib that between them give every kind of block. */
export const BLOCK_KINDS = [
  { level: 0 },
  { level: 1 },
  { level: 9 },
  { strategy: constants.Z_FIXED },
  { strategy: constants.Z_RLE },
];
