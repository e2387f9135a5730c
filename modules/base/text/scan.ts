import { native } from "../core/native";

/** `widen` gives two counts in one number. */
export const COUNT_BITS = 15;

type Search = (bytes: Uint8Array, from: number) => number;
/** Works on `count` bytes at each of two places, and throws a RangeError if they are not all there. */
type OnStretches = (bytes: Uint8Array, from: number, count: number, other: Uint8Array, otherFrom: number) => number;

/**
 * The core's loops over bytes. A search goes from `from` to their end. XS spends hundreds of instructions on a byte, even
 * in `indexOf`.
 */
export const Scan = Object.freeze({
  /** Where the UTF-8 of `text`, which is short and has no NUL, first stands; else -1. */
  find: native<(bytes: Uint8Array, text: string, from: number) => number>("core_scanFind"),
  /** Where the first line feed or carriage return stands; else -1. */
  lineEnd: native<Search>("core_scanLineEnd"),
  /** Where ASCII ends. */
  asciiEnd: native<Search>("core_scanAsciiEnd"),
  /** Where whole and well-formed characters of UTF-8 end. */
  utf8End: native<Search>("core_scanUtf8End"),
  /** The same, or sooner where the text looks as if its UTF-8 was once read as windows-1252. */
  soundEnd: native<Search>("core_scanSoundEnd"),
  /** How many bytes at the start of two stretches are the same. */
  sameLength: native<OnStretches>("core_scanSameLength"),
  /** Copies the first stretch over the second. They may overlap. */
  copy: native<OnStretches>("core_scanCopy"),
  /**
   * Copies text of one byte a character to `target` as UTF-8, as far as that fits. `upperHalf` has the 128 characters
   * of the bytes outside ASCII, none past U+FFFF. Gives the count read, and above COUNT_BITS the count written.
   */
  widen: native<(source: Uint8Array, upperHalf: string, target: Uint8Array) => number>("core_scanWiden"),
});
