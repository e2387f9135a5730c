import type { Sink } from "../base/stage";
import { replaceEach } from "../base/text/replace";
import { Scan } from "../base/text/scan";
import { encodeUtf8 } from "../base/text/utf8";
import { decodeText } from "../base/text/decode-text";
import { ABSENT, TextList } from "./store/text-list";
import type { Workspace } from "./store/workspace";

/** RFC 9309 asks a crawler to read at least 500 KiB. */
export const MAX_ROBOTS_BYTES = 512 * 1024;
const MAX_LINE_BYTES = 1024;
const MAX_PATTERN_CHARS = 256;
const RULES_BYTES = 6144;
/** Each rule is tried on each link of a crawl. */
const MAX_RULES = 200;
export const ROBOTS_BYTES = MAX_LINE_BYTES + RULES_BYTES;

const STAR = 42;

const RECORD = /^\s*?(user-agent|allow|disallow)\s*?:([^#]*?)(?:#|$)/i;
const PRODUCT = /^(?:[a-z_-]{1,64}|\*(?!\S))/;
const UNRESERVED = /^[\w.~-]$/;
/** An escape, or a character that has to be one. `*` and `$` do, where they are meant literally. */
const TO_NORMALISE = /%[\da-fA-F]{2}|[^\w.~:/?@!&'()+,;=[\]-]/u;

/** Gives each path one spelling. `star` is what a `*` becomes. */
function normalise(path: string, star: string): string {
  return replaceEach(path, TO_NORMALISE, (text) => {
    if (text.length !== 3) return text === "*" ? star : encodeURIComponent(text);
    const char = String.fromCharCode(parseInt(text.slice(1), 16));
    return UNRESERVED.test(char) ? char : text.toUpperCase();
  });
}

/** Each literal part takes its first fit, which is always enough: there is no backtracking. */
function matchesAfter(pattern: string, path: string, start: number): boolean {
  for (let from = start, at = start; from < pattern.length;) {
    const star = pattern.indexOf("*", from + 1);
    const part = pattern.slice(from + 1, star < 0 ? undefined : star);
    const found = path.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
    from += 1 + part.length;
  }
  return true;
}

/**
 * Reads a robots.txt (RFC 9309) and keeps the rules for one crawler. When they outgrow their space,
 * long `Disallow` patterns are shortened and long `Allow` patterns dropped, so it only ever forbids more.
 */
export class Robots implements Sink {
  /** Patterns, tagged with twice their length, plus one if they allow: the highest wins, and `Allow` wins a tie. */
  private readonly rules: TextList;
  private ruleCount = 0;
  private longest = MAX_PATTERN_CHARS;
  private readonly line: Uint8Array;
  private lineLength = 0;
  private bytesRead = 0;
  private isInRules = true;
  private groupIsForUs = false;
  private isNamed = false;

  /** `product` is the crawler's token, in lower case. */
  constructor(
    private readonly product: string,
    private readonly space: Workspace,
  ) {
    this.rules = new TextList(space.take(RULES_BYTES));
    this.line = space.take(MAX_LINE_BYTES);
  }

  write(bytes: Uint8Array): boolean {
    let start = 0;
    for (let end = 0; end >= 0; start = end + 1) {
      end = Scan.lineEnd(bytes, start);
      const count = Math.min((end < 0 ? bytes.length : end) - start, MAX_LINE_BYTES - this.lineLength);
      this.lineLength += Scan.copy(bytes, start, count, this.line, this.lineLength);
      if (end >= 0) this.end();
    }
    this.bytesRead += bytes.length;
    return this.bytesRead < MAX_ROBOTS_BYTES;
  }

  end(): void {
    const record = this.lineLength > 0 && RECORD.exec(decodeText(this.line.subarray(0, this.lineLength)));
    this.lineLength = 0;
    if (!record) return;
    const name = record[1].toLowerCase();
    const value = record[2].trim();
    if (name === "user-agent") return this.readAgent(PRODUCT.exec(value.toLowerCase())?.[0]);
    this.isInRules = true;
    if (!this.groupIsForUs || !value) return;
    const pattern = value.endsWith("$") ? `${normalise(value.slice(0, -1), "*")}$` : normalise(value, "*");
    const rank = 2 * pattern.length + (name === "allow" ? 1 : 0);
    while (!this.add(encodeUtf8(pattern), rank)) this.shorten();
  }

  /** `target` is a URL's path and query. */
  allows(target: string): boolean {
    const { rules } = this;
    if (target === "/robots.txt" || rules.end === 0) return true;
    const path = `${normalise(target, "%2A")}$`;
    const pathBytes = encodeUtf8(path);
    let best = 1;
    for (let at = 0; at < rules.end; at = rules.after(at)) {
      if (rules.tagAt(at) <= best) continue;
      const pattern = rules.bytesAt(at);
      let same = 0;
      while (same < pattern.length && pattern[same] === pathBytes[same]) same++;
      const isMatch = pattern[same] === STAR ? matchesAfter(rules.textAt(at), path, same) : same === pattern.length;
      if (isMatch) best = rules.tagAt(at);
    }
    return best % 2 === 1;
  }

  /** Once the file has been read: frees the space that its rules left empty, which is nearly all for most sites. */
  shrink(): void {
    const { rules } = this;
    rules.buffer = this.space.shrink(rules.buffer, rules.end);
  }

  private readAgent(product: string | undefined): void {
    if (this.isInRules) this.groupIsForUs = this.isInRules = false;
    if (product === this.product && !this.isNamed) {
      this.isNamed = true;
      this.longest = MAX_PATTERN_CHARS;
      this.rules.end = this.ruleCount = 0;
    }
    if (product === (this.isNamed ? this.product : "*")) this.groupIsForUs = true;
  }

  /** Returns false if there is no room. */
  private add(pattern: Uint8Array, rank: number): boolean {
    const length = this.lengthToKeep(pattern, rank);
    if (length === ABSENT) return true;
    if (this.ruleCount === MAX_RULES || !this.rules.addBytes(pattern.subarray(0, length), rank)) return false;
    this.ruleCount++;
    return true;
  }

  /** How much of a pattern needs a place. One that is there already only passes on its rank. */
  private lengthToKeep(pattern: Uint8Array, rank: number): number {
    const { rules } = this;
    if (pattern.length > this.longest && rank % 2 === 1) return ABSENT;
    const kept = pattern.subarray(0, this.longest);
    const known = rules.find(kept);
    if (known === ABSENT) return kept.length;
    rules.retag(known, Math.max(rules.tagAt(known), rank));
    return ABSENT;
  }

  private shorten(): void {
    this.longest -= Math.ceil(this.longest / 8);
    this.ruleCount = 0;
    this.rules.shorten((pattern, rank) => {
      const length = this.lengthToKeep(pattern, rank);
      if (length !== ABSENT) this.ruleCount++;
      return length;
    });
  }
}
