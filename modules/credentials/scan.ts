// Finds secrets in the spellings in which servers echo them, with core/mask.
import { native } from "../base/core/native";

export const SECRETS_PER_BLOCK = 8;
/** Where a byte stands: before any JSON, between its tokens, in a string, or after a backslash there. */
export const JSON_STATE = Object.freeze({ text: 0, json: 1, string: 2, escape: 3 });

/** The most bytes that a spelling of a secret may take. A `\u` escape under four levels of JSON has 13. */
export function reachOf(secretBytes: number): number {
  return 128 + 16 * secretBytes;
}

/** `secrets` has up to SECRETS_PER_BLOCK, each between line feeds. */
export const SecretScan = Object.freeze({
  /** Where the first spelling starts, from `from` and before `to`; else -1. */
  find: native<(bytes: Uint8Array, from: number, to: number, secrets: Uint8Array) => number>("core_maskFind"),
  /** Twice the length of the longest spelling that starts there, plus 1 if it is base64. */
  spellingAt: native<(bytes: Uint8Array, start: number, secrets: Uint8Array) => number>("core_maskSpellingAt"),
  /** The JSON_STATE after `count` bytes, given that at `from`. */
  jsonState: native<(bytes: Uint8Array, from: number, count: number, state: number) => number>("core_maskJsonState"),
});
