// Finds secrets in the spellings in which servers echo them. A device runs the twin in C: change hosts/moddable/mask/ with it.
import { BASE64_DIGITS } from "../base/text/base64";

export const SECRETS_PER_BLOCK = 8;
/** Where a byte stands: before any JSON, between its tokens, in a string, or after a backslash there. */
export const JSON_STATE = Object.freeze({ text: 0, json: 1, string: 2, escape: 3 });
/** Escapes of escapes. Each level of JSON in a JSON string doubles its backslashes, so this is five levels. */
const MAX_LAYERS = 40;
/** How often an escape's own character may have been escaped again, as in `%2525`. */
const MAX_REPEATS = 3;
/** What UTF-16 and UTF-32 put between characters of ASCII. */
const MAX_ZEROS = 3;
const MAX_ENTITY_BYTES = 18;
const NONE = "";
/** What a named entity is read as, which saves a table of them. */
const ANY_PUNCTUATION = "&;";
const ESCAPES = Object.freeze(["%", "&", "\\"]);
const ENTITIES: ReadonlyMap<string, string> = Object.freeze(new Map(Object.entries({ amp: "&", lt: "<", gt: ">" })));
const ENTITY = /^(?:#(\d+)|#x([\da-f]+)|[\da-z]+)$/i;
const HEX = /^[\da-f]+$/i;
const ALPHANUMERIC = /[\da-z]/i;

/** The most bytes that a spelling of a secret may take. A `\u` escape under four levels of JSON has 13. */
export function reachOf(secretBytes: number): number {
  return 128 + 16 * secretBytes;
}

/** Makes letter case alike, and the characters that forms and base64url put in place of others. */
function fold(char: string): string {
  return char === "-" || char === " " ? "+" : char === "_" ? "/" : char <= "Z" ? char.toLowerCase() : char;
}

/** A secret as it is; or, with the bits that an alignment skips, the digits of base64 that depend on it alone. */
type Form = readonly [secret: Uint8Array, skippedBits?: number];

/** NONE past the end. */
function charAt([secret, skippedBits]: Form, index: number): string {
  if (skippedBits === undefined) return index < secret.length ? String.fromCharCode(secret[index]) : NONE;
  const bit = skippedBits + 6 * index;
  const bits = (secret[bit >> 3] << 8) | secret[(bit >> 3) + 1];
  return bit + 6 <= 8 * secret.length ? BASE64_DIGITS[(bits >> (10 - (bit & 7))) & 63] : NONE;
}

/** Reads characters through their escapes. */
class Reader {
  private at = 0;
  /** The secret has a character that also opens escapes, so there is more than one way to read it. */
  private isAmbiguous = false;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly isBase64: boolean,
  ) {}

  /** The length of the longest spelling of `form` that the bytes open with, or 0. */
  lengthOf(form: Form): number {
    let length = this.attempt(form, NONE, 0);
    for (let repeats = 1; this.isAmbiguous && repeats <= MAX_REPEATS; repeats++) {
      for (const escape of ESCAPES) length = Math.max(length, this.attempt(form, escape, repeats));
    }
    return length;
  }

  private attempt(form: Form, repeated: string, repeats: number): number {
    this.at = 0;
    for (let index = 0, wanted; (wanted = charAt(form, index)); index++) {
      if (!this.takes(wanted, !index)) return 0;
      this.isAmbiguous ||= ESCAPES.includes(wanted);
      for (let count = 0; wanted === repeated && count < repeats; count++) this.unescape(wanted, wanted);
    }
    return this.at;
  }

  private takes(wanted: string, isFirst: boolean): boolean {
    for (;;) {
      const char = this.character(wanted);
      if (fold(char) === fold(wanted) || (char === ANY_PUNCTUATION && !ALPHANUMERIC.test(wanted))) return true;
      if (isFirst || !this.skipsFiller(char)) return false;
    }
  }

  /** Filler is what a reader would drop: a tag, an entity such as `&shy;`, or a line break in base64. */
  private skipsFiller(char: string): boolean {
    if (char === "\n" || char === "\r") return this.isBase64;
    if (char !== "<") return char === "\0" || char === ANY_PUNCTUATION;
    do char = this.character();
    while (char !== ">" && char !== "<" && char !== "\n" && char !== NONE);
    return char === ">";
  }

  /** The next character, unescaped until it is `wanted` or no escape. */
  private character(wanted?: string): string {
    let char = this.next();
    for (let layer = 0, inner; layer < MAX_LAYERS && char !== wanted && (inner = this.unescape(char)); layer++) {
      char = inner;
    }
    return char;
  }

  /** Reads the rest of the escape that `char` opens. Reads nothing if it opens none, or one that is not for `only`. */
  private unescape(char: string, only?: string): string {
    const { at } = this;
    const inner = char === "%" ? this.hex(2) : char === "&" ? this.entity() : char === "\\" ? this.backslashed() : NONE;
    if (inner && inner === (only ?? inner)) return inner;
    this.at = at;
    return NONE;
  }

  private backslashed(): string {
    const char = this.next();
    const { at } = this;
    const inner = fold(char) === "u" ? this.hex(4) : fold(char) === "x" ? this.hex(2) : NONE;
    if (inner) return inner;
    this.at = at;
    return this.isBase64 && (char === "n" || char === "r") ? "\n" : char;
  }

  private entity(): string {
    let name = "";
    for (let char; (char = this.next()) !== ";"; name += char) {
      if (!char || name.length === MAX_ENTITY_BYTES) return NONE;
    }
    const parts = ENTITY.exec(name);
    if (!parts) return NONE;
    if (name[0] !== "#") return ENTITIES.get(name.toLowerCase()) ?? ANY_PUNCTUATION;
    const code = parts[1] ? Number(parts[1]) : parseInt(parts[2], 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : NONE;
  }

  private hex(count: number): string {
    let digits = "";
    while (digits.length < count) digits += this.next() || "?";
    return HEX.test(digits) ? String.fromCharCode(parseInt(digits, 16)) : NONE;
  }

  private next(): string {
    for (let zeros = 0; zeros < MAX_ZEROS && this.bytes[this.at] === 0; zeros++) this.at++;
    return this.at < this.bytes.length ? String.fromCharCode(this.bytes[this.at++]) : NONE;
  }
}

export class SecretScan {
  /**
   * Finds the first spelling that starts from `from` and before `to`, and sets `match` to its start, its end, and 1 if it
   * is base64. `secrets` has up to SECRETS_PER_BLOCK, each between line feeds.
   */
  static find(bytes: Uint8Array, from: number, to: number, secrets: Uint8Array, match: Int32Array): boolean {
    const forms: Form[] = [];
    for (let at = 1, end; (end = secrets.indexOf(0x0a, at)) > 0; at = end + 1) {
      for (const skippedBits of [undefined, 0, 2, 4]) forms.push([secrets.subarray(at, end), skippedBits]);
    }
    const openings = forms.map((form) => fold(charAt(form, 0)));
    for (let start = from; start < to; start++) {
      const char = fold(String.fromCharCode(bytes[start]));
      const isEscape = ESCAPES.includes(char);
      if (!isEscape && !openings.includes(char)) continue;
      let longest = 0;
      for (const form of forms.filter((_, index) => isEscape || openings[index] === char)) {
        const isBase64 = form[1] !== undefined;
        const length = new Reader(bytes.subarray(start, start + reachOf(form[0].length)), isBase64).lengthOf(form);
        if (length > longest) match.set([start, start + (longest = length), Number(isBase64)]);
      }
      if (longest) return true;
    }
    return false;
  }

  /** The JSON_STATE at `to`, given that at `from`. */
  static jsonState(bytes: Uint8Array, from: number, to: number, state: number): number {
    const { text, json, string, escape } = JSON_STATE;
    for (let at = from; at < to; at++) {
      const char = String.fromCharCode(bytes[at]);
      if (state === text) state = char === "{" || char === "[" ? json : text;
      else if (char === '"' && state !== escape) state = state === json ? string : json;
      else if (state !== json) state = char === "\n" ? json : char === "\\" && state === string ? escape : string;
    }
    return state;
  }
}
