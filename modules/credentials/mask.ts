// Only a whole secret is masked: were a part of one masked, a model could guess it a character at a time.
import { MAX_NEEDED_CHARS, type ResponseHead } from "../http/response-head";
import type { Sink } from "../ports";
import { decodeUtf8, encodeUtf8 } from "../text/utf8";
import { MAX_STORED_CHARS, MIN_SECRET_CHARS } from "./credential";
import { cover, Spelling, suspectsIn } from "./spelling";
import { MaskedStream } from "./stream";

type Holder = Record<string, unknown>;

/** Replaces each byte of a secret with `*`. Lengths stay, so pages fetched by offset still join. */
export class Mask {
  private readonly spellings: Spelling[] = [];
  private readonly reach: number = 0;

  constructor(secrets: readonly string[]) {
    for (const secret of secrets) {
      // Of `Token abc`, a server may echo the last word alone.
      const word = secret.slice(secret.lastIndexOf(" ") + 1);
      for (const text of word === secret ? [secret] : [secret, word]) {
        if (text.length < MIN_SECRET_CHARS || text.length > MAX_STORED_CHARS) continue;
        const spelling = new Spelling(text);
        this.spellings.push(spelling);
        this.reach = Math.max(this.reach, spelling.reach);
      }
    }
  }

  head({ needed, chosen }: ResponseHead): void {
    const type = needed["content-type"];
    // It was cut, perhaps inside a secret.
    const wasCut = type && type.length >= MAX_NEEDED_CHARS;
    this.members(needed);
    if (wasCut) needed["content-type"] = needed["content-type"]?.slice(0, -this.reach);
    if (!chosen) return;
    this.members(chosen);
    // Header names come in lower case.
    new Mask(this.spellings.map(({ codes }) => decodeUtf8(codes)?.toLowerCase() ?? "")).names(chosen);
  }

  /** Masks the strings and names in parsed JSON, in place. */
  value(root: object): void {
    for (const waiting = [root as Holder]; waiting.length;) {
      const holder = waiting.pop() as Holder;
      this.members(holder);
      if (!Array.isArray(holder)) this.names(holder);
      for (const key in holder) if (holder[key] && typeof holder[key] === "object") waiting.push(holder[key] as Holder);
    }
  }

  /** If `verbatim`, a secret is a failure instead. */
  stream(next: Sink, verbatim = false): Sink {
    return new MaskedStream(this.spellings, this.reach, next, verbatim);
  }

  private members(holder: Holder): void {
    for (const key in holder) {
      const suspects = typeof holder[key] === "string" ? suspectsIn(holder[key], this.spellings) : [];
      if (!suspects.length) continue;
      const bytes = encodeUtf8(holder[key] as string);
      if (!cover(bytes, bytes.length, suspects, 0)) continue;
      // A chip has no room for a third copy.
      holder[key] = "";
      holder[key] = decodeUtf8(bytes);
    }
  }

  private names(holder: Holder): void {
    for (const key of Object.keys(holder)) {
      if (!suspectsIn(key, this.spellings).length) continue;
      const masked = { key };
      this.members(masked);
      if (masked.key === key) continue;
      holder[masked.key] = holder[key];
      delete holder[key];
    }
  }
}
