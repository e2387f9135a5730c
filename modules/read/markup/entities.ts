import { meaningOfC1 } from "./characters";
import { ENTITIES } from "./entity-table";

/** Those that need no search. Fixed-width spaces are read as plain ones. */
const COMMON: ReadonlyMap<string, string> = Object.freeze(
  new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " ", ensp: " ", emsp: " ", thinsp: " " })),
);

/** The longest name, with its `&` and `;`. */
export const MAX_ENTITY = 33;

export function decodeEntities(text: string): string {
  let decoded = "";
  for (let at = text.indexOf("&"); at >= 0; at = text.indexOf("&")) {
    const ahead = text.slice(at + 1, at + MAX_ENTITY);
    let length = ahead.indexOf(";") + 1;
    let character = length > 1 ? lookUp(ahead.slice(0, length - 1)) : undefined;
    if (character === undefined) {
      length = nameLength(ahead);
      character = withoutSemicolon(ahead.slice(0, length), ahead[length]);
    }
    decoded += text.slice(0, at) + (character ?? "&");
    text = text.slice(at + 1 + (character === undefined ? 0 : length));
  }
  return decoded ? decoded + text : text;
}

function lookUp(name: string): string | undefined {
  if (name[0] === "#") return nameLength(name) === name.length ? numbered(Number(`0${name.slice(1)}`)) : undefined;
  if (name.includes(" ")) return undefined;
  return COMMON.get(name) ?? ENTITIES.get(name[0])?.split(` ${name};`, 2)[1]?.split(" ", 1)[0];
}

/** Old pages leave the semicolon off numbers and Latin-1 names, but `&copy=1` is part of a query. */
function withoutSemicolon(name: string, next: string | undefined): string | undefined {
  if (name[0] === "#") return lookUp(name);
  const character = next === "=" ? undefined : lookUp(name);
  return character && (character >= "\xa0" ? character <= "\xff" : ' &<>"'.includes(character)) ? character : undefined;
}

/** How much of the text is a name or a number; 0 for a `#` without digits. */
function nameLength(text: string): number {
  const lower = text.toLowerCase();
  const start = lower.startsWith("#x") ? 2 : lower[0] === "#" ? 1 : 0;
  const lastLetter = start === 0 ? "z" : start === 2 ? "f" : "";
  let end = start;
  for (let c = lower[end]; (c >= "0" && c <= "9") || (c >= "a" && c <= lastLetter);) c = lower[++end];
  return end > start ? end : 0;
}

function numbered(code: number): string {
  if (code === 9 || code === 10) return String.fromCharCode(code);
  if (code === 12 || code === 13 || code === 0xa0) return " ";
  if (code >= 0x80 && code < 0xa0) return meaningOfC1(code) ?? "\ufffd";
  const invalid = code < 32 || code === 127 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff);
  return invalid ? "\ufffd" : String.fromCodePoint(code);
}
