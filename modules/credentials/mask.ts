// Only a whole secret is masked: were a part of one masked, a model could guess it a character at a time.
import { Failure } from "../capability/failure";
import { MAX_NEEDED_CHARS, type ResponseHead } from "../http/response-head";
import type { Sink } from "../ports";
import { decodeUtf8, encodeUtf8 } from "../text/utf8";
import { MAX_STORED_CHARS, MIN_SECRET_CHARS } from "./credential";
import { Spelling } from "./spelling";

declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };

const STAR = 0x2a;
const PIECE_BYTES = 1024;

type Holder = Record<string, unknown>;

/** Replaces each byte of a secret with `*`. Lengths stay, so pages fetched by offset still join. */
export class Mask {
  private readonly spellings: Spelling[] = [];
  private readonly reach: number = 0;

  constructor(private readonly secrets: readonly string[]) {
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
    new Mask(this.secrets.map((secret) => secret.toLowerCase())).names(chosen);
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

  /** Passes a stream on, less the last bytes, which wait for what follows them. If `verbatim`, a secret is a failure. */
  stream(next: Sink, verbatim = false): Sink {
    const { reach } = this;
    const window = new Uint8Array(reach + PIECE_BYTES);
    const decoder = new TextDecoder();
    let size = 0;
    /** How far into the window a secret that began before it goes. */
    let covered = 0;

    const release = (count: number): boolean => {
      const bytes = window.subarray(0, size);
      const suspects = this.suspects(decoder.decode(bytes));
      if (suspects.length || covered) covered = cover(bytes, count, suspects, covered);
      if (covered && verbatim) {
        throw new Failure("DownloadFailed", "The file holds one of the owner's secrets.", "Read it with http_request.");
      }
      covered = Math.max(0, covered - count);
      const wantsMore = next.write(window.subarray(0, count));
      window.copyWithin(0, count, size);
      size -= count;
      return wantsMore;
    };

    return {
      write(bytes) {
        for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
          const piece = bytes.subarray(at, at + PIECE_BYTES);
          window.set(piece, size);
          size += piece.length;
          if (size > reach && !release(size - reach)) return false;
        }
        return true;
      },
      end() {
        if (!size || release(size)) next.end?.();
      },
      close: () => next.close?.(),
    };
  }

  /** The secrets that `text` may hold. Most text has none, and no script looks at its bytes. */
  private suspects(text: string): Spelling[] {
    const found: Spelling[] = [];
    for (const spelling of this.spellings) if (text.includes(spelling.anchor)) found.push(spelling);
    return found;
  }

  private members(holder: Holder): void {
    for (const key in holder) {
      const suspects = typeof holder[key] === "string" ? this.suspects(holder[key]) : [];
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
      if (!this.suspects(key).length) continue;
      const masked = { key };
      this.members(masked);
      if (masked.key === key) continue;
      holder[masked.key] = holder[key];
      delete holder[key];
    }
  }
}

/** Masks up to `count`, given that a secret reaches to `end` already. Returns where the last secret ends. */
function cover(bytes: Uint8Array, count: number, suspects: readonly Spelling[], end: number): number {
  for (let at = 0; at < count; at++) {
    for (let index = 0; index < suspects.length; index++) end = Math.max(end, suspects[index].endAt(bytes, at));
    if (at < end) bytes[at] = STAR;
  }
  return end;
}
