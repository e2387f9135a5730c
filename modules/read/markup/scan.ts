const SPACE = 0x20;
const DOUBLE_QUOTE = 0x22;
const SINGLE_QUOTE = 0x27;
const SLASH = 0x2f;
const OPENING_BRACKET = 0x3c;
const EQUALS = 0x3d;
const CLOSING_BRACKET = 0x3e;
const MAX_NAME_BYTES = 32;

// The states of HTML's tokenizer inside a tag, as far as they decide where it ends.
const TAG_NAME = 0;
const BEFORE_NAME = 1;
const NAME = 2;
const BEFORE_VALUE = 3;
const BARE_VALUE = 4;

const UNTIDY = /[\0-\x1f\x7f-\x9f]|(?<= ) /;

function isLetter(byte: number): boolean {
  return (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;
}

/** Loops over a page's bytes and text. A device runs their twins in C: change hosts/moddable/markup/ with them. */
export class MarkupScan {
  /** Where the first `<` stands that has a letter, `/`, `!` or `?` after it; else -1. */
  static markupAt(bytes: Uint8Array, from: number): number {
    for (let at = from; (at = bytes.indexOf(OPENING_BRACKET, at)) >= 0; at++) {
      if (isLetter(bytes[at + 1]) || "/!?".includes(String.fromCharCode(bytes[at + 1]))) return at;
    }
    return -1;
  }

  /** Where a tag's name ends, or is cut. A name is ASCII, and begins with a letter. */
  static nameEnd(bytes: Uint8Array, from: number): number {
    if (!isLetter(bytes[from])) return from;
    let at = from;
    for (let byte; at < from + MAX_NAME_BYTES && (byte = bytes[at]) > SPACE && byte < 0x7f; at++) {
      if (byte === SLASH || byte === CLOSING_BRACKET) break;
    }
    return at;
  }

  /** From a tag's name on: where its `>` stands, which is not one in a quoted value; else -1. */
  static tagEnd(bytes: Uint8Array, from: number): number {
    let state = TAG_NAME;
    for (let at = from, end = bytes.length; at < end; at++) {
      const byte = bytes[at];
      if (byte === CLOSING_BRACKET) return at;
      if (byte <= SPACE) {
        if (state === TAG_NAME || state === BARE_VALUE) state = BEFORE_NAME;
      } else if (state === BEFORE_VALUE) {
        state = byte === DOUBLE_QUOTE || byte === SINGLE_QUOTE ? BEFORE_NAME : BARE_VALUE;
        if (state === BEFORE_NAME && (at = bytes.indexOf(byte, at + 1)) < 0) break;
      } else if (byte === SLASH && state !== BARE_VALUE) state = BEFORE_NAME;
      else if (state === BEFORE_NAME) state = NAME;
      else if (state === NAME && byte === EQUALS) state = BEFORE_VALUE;
    }
    return -1;
  }

  /** The index of the first control character, or space after a space; else -1. */
  static untidyAt(text: string): number {
    return text.search(UNTIDY);
  }

  /** XS's own looks each character of the text up in a table. */
  static trim(text: string): string {
    return text.trim();
  }
}
