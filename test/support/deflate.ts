// What the tests of the device's inflate share.
import { constants } from "node:zlib";

/** Options of zlib that between them give every kind of block. */
export const BLOCK_KINDS = [
  { level: 0 },
  { level: 1 },
  { level: 9 },
  { strategy: constants.Z_FIXED },
  { strategy: constants.Z_RLE },
];

/** The length and a digest, as the drivers write them for what was decoded. */
export const summary = (bytes) => `${bytes.length} ${bytes.reduce((sum, byte) => (sum * 31 + byte) | 0, 0)}`;
