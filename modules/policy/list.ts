import { asFailure, type Failure, quote } from "../base/failure";
import { isIpv4 } from "../base/url/address";
import { type Pattern, parsePattern } from "./pattern";
import { badPolicy } from "./spec";

export const MAX_LIST_CHARS = 320;

const MAX_PROBLEMS = 8;
const ENTRY = /[^\s,;]+?(?=[\s,;]|$)/;

/** One at a time: another tool may have stored 2,000 entries, and a chip has no room for an array of them. */
export function* entriesOf(text: string): Generator<string> {
  for (let match; (match = ENTRY.exec(text)); text = text.slice(match.index + match[0].length)) yield match[0];
}

// So that the linker leaves it in flash.
Object.freeze(entriesOf.prototype);

export function splitList(text: string): string[] {
  return [...entriesOf(text)];
}

function tooLong(chars: number): Failure {
  return badPolicy(
    `The list has ${chars} characters; the most is ${MAX_LIST_CHARS}.`,
    "Remove entries, or let one domain stand for its subdomains.",
  );
}

/** Generous spacing is fine, but not so much text that splitting it could fill the heap. */
export function checkSplittable(text: string): void {
  if (text.length > MAX_LIST_CHARS * 4) throw tooLong(text.length);
}

/** Refuses to allow what a host without IPv6 could never reach. */
export function checkReachable(pattern: Pattern, ipv6: boolean): Pattern {
  if (ipv6 || !pattern.address || isIpv4(pattern.address)) return pattern;
  throw badPolicy(`Bad entry ${quote(pattern.entry)}: this device has no IPv6.`, "Use a name or an IPv4 address.");
}

/** The text to store for a list as a person wrote it. Throws `InvalidPolicy`. */
export function checkList(text: string, ipv6 = true): string {
  if (typeof text !== "string") throw badPolicy("A list is text.", 'Write "a.com, b.com".');
  checkSplittable(text);
  const entries = splitList(text);
  const stored = entries.join(",");
  if (stored.length > MAX_LIST_CHARS) throw tooLong(stored.length);
  for (const entry of entries) checkReachable(parsePattern(entry, "subdomains"), ipv6);
  return stored;
}

/** Reads a list that other tools may have stored. One that is too long is never cut: `a.com` would become `a.co`. */
export function parseList(
  text: string,
  ipv6 = true,
  keeps?: (pattern: Pattern) => boolean,
): { patterns: Pattern[]; problems: string[] } {
  if (text.length > MAX_LIST_CHARS) return { patterns: [], problems: [tooLong(text.length).message] };
  const patterns: Pattern[] = [];
  const problems: string[] = [];
  for (const entry of splitList(text)) {
    try {
      const pattern = checkReachable(parsePattern(entry, "subdomains"), ipv6);
      if (!keeps || keeps(pattern)) patterns.push(pattern);
    } catch (error) {
      if (problems.length < MAX_PROBLEMS) problems.push(asFailure(error).message);
    }
  }
  return { patterns, problems };
}
