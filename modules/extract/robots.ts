import { replaceEach } from "../text/replace";
import { byteLength, sliceChars } from "./measure";
import type { Reader } from "./reader";

/** RFC 9309 asks a crawler to read at least 500 KiB. */
export const MAX_ROBOTS_BYTES = 512 * 1024;
const MAX_LINE_CHARS = 1024;
const MAX_PATTERN_CHARS = 256;
const MAX_RULE_BYTES = 8192;
const RULE_OVERHEAD_BYTES = 40;

const LINE_END = /[\r\n]/;
const RECORD = /^\s*?(user-agent|allow|disallow)\s*?:([^#]*?)(?:#|$)/i;
const PRODUCT = /^(?:[a-z_-]{1,64}|\*(?!\S))/;
const UNRESERVED = /^[\w.~-]$/;
/** An escape, or a character that has to be one. `*` and `$` do, where they are meant literally. */
const TO_NORMALISE = /%[\da-fA-F]{2}|[^\w.~:/?@!&'()+,;=[\]-]/u;

/** Gives each path one spelling. */
function normalise(path: string): string {
  return replaceEach(path, TO_NORMALISE, (text) => {
    if (text.length !== 3) return text === "*" ? "%2A" : encodeURIComponent(text);
    const char = String.fromCharCode(parseInt(text.slice(1), 16));
    return UNRESERVED.test(char) ? char : text.toUpperCase();
  });
}

/** Each literal part takes its first fit, which is always enough: there is no backtracking. */
function matches(pattern: string, path: string): boolean {
  const parts = pattern.split("*");
  let at = 0;
  for (let i = 0; i < parts.length; i++) {
    const found = path.indexOf(parts[i], at);
    if (found < 0 || (i === 0 && found > 0)) return false;
    at = found + parts[i].length;
  }
  return true;
}

/**
 * Reads a robots.txt (RFC 9309) and keeps the rules for one crawler. When they outgrow their space,
 * long `Disallow` patterns are shortened and long `Allow` patterns dropped, so it only ever forbids more.
 */
export class Robots implements Reader {
  private patterns: string[] = [];
  /** Twice a rule's length, plus one if it allows: the highest wins, and `Allow` wins a tie. */
  private ranks: number[] = [];
  private spent = 0;
  private longest = MAX_PATTERN_CHARS;
  private line = "";
  private bytes = 0;
  private inRules = true;
  private groupIsForUs = false;
  private isNamed = false;

  /** `product` is the crawler's token, in lower case. */
  constructor(private readonly product: string) {}

  push(text: string): boolean {
    for (let rest = text; rest;) {
      const end = LINE_END.exec(rest)?.index;
      this.line += rest.slice(0, end);
      if (this.line.length > MAX_LINE_CHARS) this.line = sliceChars(this.line, 0, MAX_LINE_CHARS);
      if (end === undefined) break;
      this.end();
      rest = rest.slice(end + 1);
    }
    this.bytes += byteLength(text);
    return this.bytes < MAX_ROBOTS_BYTES;
  }

  end(): void {
    const record = RECORD.exec(this.line);
    this.line = "";
    if (!record) return;
    const name = record[1].toLowerCase();
    const value = record[2].trim();
    if (name === "user-agent") return this.readAgent(PRODUCT.exec(value.toLowerCase())?.[0]);
    this.inRules = true;
    if (!this.groupIsForUs || !value) return;
    const isAnchored = value.endsWith("$");
    const parts = (isAnchored ? value.slice(0, -1) : value).split("*");
    const pattern = parts.map(normalise).join("*") + (isAnchored ? "$" : "");
    this.add(pattern, 2 * pattern.length + (name === "allow" ? 1 : 0));
    while (this.spent > MAX_RULE_BYTES) this.shorten();
  }

  /** `target` is a URL's path and query. */
  allows(target: string): boolean {
    if (target === "/robots.txt") return true;
    const path = `${normalise(target)}$`;
    let best = 1;
    this.ranks.forEach((rank, i) => {
      if (rank > best && matches(this.patterns[i], path)) best = rank;
    });
    return best % 2 === 1;
  }

  private readAgent(product: string | undefined): void {
    if (this.inRules) this.groupIsForUs = this.inRules = false;
    if (product === this.product && !this.isNamed) {
      this.isNamed = true;
      this.longest = MAX_PATTERN_CHARS;
      this.clear();
    }
    if (product === (this.isNamed ? this.product : "*")) this.groupIsForUs = true;
  }

  private add(pattern: string, rank: number): void {
    if (pattern.length > this.longest && rank % 2 === 1) return;
    const kept = pattern.slice(0, this.longest);
    const known = this.patterns.indexOf(kept);
    if (known >= 0) this.ranks[known] = Math.max(this.ranks[known], rank);
    else {
      this.patterns.push(kept);
      this.ranks.push(rank);
      this.spent += kept.length + RULE_OVERHEAD_BYTES;
    }
  }

  private shorten(): void {
    const { patterns, ranks } = this;
    this.clear();
    this.longest -= Math.ceil(this.longest / 8);
    patterns.forEach((pattern, i) => this.add(pattern, ranks[i]));
  }

  private clear(): void {
    this.patterns = [];
    this.ranks = [];
    this.spent = 0;
  }
}
