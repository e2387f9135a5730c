// Attributes are read on demand from a tag's source (what stands between `<` and `>`), as most are never asked for.
import { ROOT } from "./elements";
import { decodeEntities } from "./entities";

const SPACE = 32;
const SLASH = 47;
const EQUALS = 61;

const VALUE_END = /[\0- ]|$/;
const HIDING_STYLE = /(^|;)\s{0,16}(display\s{0,4}:\s{0,4}none|visibility\s{0,4}:\s{0,4}hidden)/;

/** Steps through a tag. The first step is over the tag's name. */
export class AttributeCursor {
  name = "";
  /** With its entities undecoded. */
  value = "";
  private end = 0;

  constructor(private readonly source: string) {}

  next(): boolean {
    const source = this.source;
    let at = this.end;
    let code = source.charCodeAt(at);
    while (code <= SPACE || code === SLASH) code = source.charCodeAt(++at);
    if (Number.isNaN(code)) return false;
    const start = at;
    do code = source.charCodeAt(++at);
    while (code > SPACE && code !== SLASH && code !== EQUALS);
    this.name = source.slice(start, at).toLowerCase();
    this.value = "";
    this.end = at;
    while (code <= SPACE) code = source.charCodeAt(++at);
    if (code === EQUALS) this.readValue(at);
    return true;
  }

  private readValue(at: number): void {
    const source = this.source;
    while (source.charCodeAt(++at) <= SPACE);
    const rest = source.slice(at);
    const isQuoted = rest[0] === '"' || rest[0] === "'";
    this.value = isQuoted ? rest.split(rest[0], 2)[1] : rest.slice(0, rest.search(VALUE_END));
    this.end = at + this.value.length + (isQuoted ? 2 : 0);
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
  const cursor = new AttributeCursor(source);
  cursor.next();
  while (cursor.next()) if (cursor.name === name) return decodeEntities(cursor.value);
  return undefined;
}

/** Whether an element's attributes say that a reader would not see it. */
export function isHidden(name: string, kind: number, source: string): boolean {
  if (name === "dialog" && attribute(source, "open") === undefined) return true;
  // A page that hides its whole body shows it again from a script.
  if (source === name || kind & ROOT) return false;
  const lower = source.toLowerCase();
  if (lower.includes("hidden")) {
    if (attribute(lower, "aria-hidden") === "true") return true;
    if ((attribute(lower, "hidden") ?? "until-found") !== "until-found") return true;
  } else if (!lower.includes("none")) return false;
  return HIDING_STYLE.test(attribute(lower, "style") ?? "");
}
