// Attributes are read on demand from a tag's source (what stands between `<` and `>`), as most are never asked for.
import { countChars } from "../measure";
import { clip, MAX_PIECE } from "./characters";
import { ROOT, SILENT } from "./elements";
import { decodeEntities } from "./entities";

const SPACE = 32;
const SLASH = 47;
const EQUALS = 61;

const MAX_KEPT_ATTRIBUTES = 32;
/** Stands in for an attribute that was too long to keep. The tokenizer lets no page supply it. */
const DROPPED = "\x7f";

/** Steps through a tag. The first step is over the tag's name. */
class Cursor {
  name = "";
  value = "";
  start = 0;
  end = 0;
  /** The quotation mark that the source ends without closing. */
  openQuote = "";

  constructor(private readonly source: string) {}

  next(): boolean {
    const source = this.source;
    let at = this.end;
    let code = source.charCodeAt(at);
    while (code === SPACE || code === 10 || code === 9 || code === SLASH) code = source.charCodeAt(++at);
    if (Number.isNaN(code)) return false;
    this.start = at;
    do code = source.charCodeAt(++at);
    while (code > SPACE && code !== SLASH && code !== EQUALS);
    this.name = source.slice(this.start, at).toLowerCase();
    this.value = "";
    this.end = at;
    while (code <= SPACE) code = source.charCodeAt(++at);
    if (code === EQUALS) this.readValue(at);
    return true;
  }

  private readValue(at: number): void {
    const source = this.source;
    while (source.charCodeAt(++at) <= SPACE);
    const quote = source[at];
    const quoted = quote === '"' || quote === "'";
    if (quoted) at++;
    let end = source.indexOf(quoted ? quote : " ", at);
    if (end < 0) {
      end = source.length;
      if (quoted) this.openQuote = quote;
    }
    this.value = source.slice(at, end);
    if (!quoted) this.value = this.value.split("\n", 1)[0].split("\t", 1)[0];
    this.end = quoted ? end + 1 : at + this.value.length;
  }
}

/** The decoded value of an attribute, whose name is given in lower case. */
export function attribute(source: string, name: string): string | undefined {
  const halves = source.split(` ${name}="`, 2);
  // The usual spelling needs no walk, unless it could be the inside of another value.
  if (halves.length === 2 && !halves[0].includes("'")) {
    const value = halves[1].split('"', 1)[0];
    return value.includes("&") ? decodeEntities(value) : value;
  }
  if (!source.toLowerCase().includes(name)) return undefined;
  const cursor = new Cursor(source);
  cursor.next();
  while (cursor.next()) if (cursor.name === name) return decodeEntities(cursor.value);
  return undefined;
}

/**
 * Where the attribute starts whose quoted value a `>` after this source would be part of, or 0. Passing the last answer
 * as `from` saves walking the tag again at each `>`.
 */
export function openAttribute(source: string, from: number): number {
  if (!source.includes("'")) {
    const before = source.charCodeAt(source.lastIndexOf('"') - 1);
    if (!(before === EQUALS || before <= SPACE)) return 0;
  }
  const cursor = new Cursor(source);
  cursor.end = from;
  while (cursor.next());
  return cursor.openQuote ? cursor.start : 0;
}

/** Shortens an unfinished tag by dropping whole attributes, so that reading can go on where it stopped. */
export function shortenTag(source: string, limit: number): string {
  const cursor = new Cursor(source);
  cursor.next();
  let kept = clip(source.slice(0, cursor.end), MAX_PIECE);
  for (let count = 0; cursor.next(); count++) {
    const text = source.slice(cursor.start, cursor.end);
    const fits =
      count < MAX_KEPT_ATTRIBUTES && !text.startsWith(DROPPED) && countChars(kept) + countChars(text) < limit;
    if (cursor.end < source.length) kept += fits ? ` ${text}` : "";
    else if (fits) return `${kept} ${text}`;
    else if (cursor.openQuote) return `${kept} ${DROPPED}=${cursor.openQuote}`;
    else return `${kept} ${DROPPED}${!text.includes("=") ? "" : text.endsWith("=") ? "=" : "=_"}`;
  }
  return `${kept} `;
}

/** A tag's source without the trace that `shortenTag` leaves. */
export function withoutDropped(source: string): string {
  if (!source.includes(DROPPED)) return source;
  const cursor = new Cursor(source);
  while (cursor.next() && !cursor.name.startsWith(DROPPED));
  return source.slice(0, cursor.start).trimEnd() + source.slice(cursor.end);
}

/** Whether the markup alone says that a reader would not see this element. */
export function isHidden(name: string, kind: number, source: string): boolean {
  if (kind & SILENT) return true;
  if (name === "dialog" && attribute(source, "open") === undefined) return true;
  // A page that hides its whole body shows it again from a script.
  if (source === name || kind & ROOT) return false;
  const lower = source.toLowerCase();
  if (lower.includes("hidden")) {
    if (attribute(lower, "aria-hidden") === "true") return true;
    if ((attribute(lower, "hidden") ?? "until-found") !== "until-found") return true;
  } else if (!lower.includes("none")) return false;
  const style = `;${clip(attribute(lower, "style") ?? "", MAX_PIECE)}`.replaceAll(" ", "").replaceAll("\n", "");
  return style.includes(";display:none") || style.includes(";visibility:hidden");
}
