// Bounds in characters count code points, so that they fall at the same place on every engine.
import { replaceEach } from "../../base/text/replace";
import { UPPER_HALVES } from "../charsets/single-byte-tables";
import { countChars, sliceChars } from "../measure";
import { MarkupScan } from "./scan";

const CONTROL = /\r\n|[\0-\x08\x0b-\x1f\x7f-\x9f]/;
const C1_CONTROL = /[\x80-\x9f]/;

export function exceeds(text: string, limit: number): boolean {
  // A character takes two units at most, and counting takes memory.
  return text.length > 2 * limit || (text.length > limit && countChars(text) > limit);
}

export function clip(text: string, limit: number): string {
  return text.length > limit ? sliceChars(text, 0, limit) : text;
}

/** XS's own leaves one character of a text that is all white space. */
export function trimEnd(text: string): string {
  return text.trim() && text.trimEnd();
}

/** Text has a C1 control where windows-1252 was once taken for Latin-1, and means that charset's character. */
export function meaningOfC1(code: number): string | undefined {
  const meant = (UPPER_HALVES.get("windows-1252") as string)[code - 0x80];
  return C1_CONTROL.test(meant) ? undefined : meant;
}

function meaningOf(control: string): string | undefined {
  return control >= "\x80" ? meaningOfC1(control.charCodeAt(0)) : undefined;
}

/** Keeps tabs and line breaks. Other control characters become spaces. */
export function withoutControls(text: string): string {
  return replaceEach(text, CONTROL, (control) => (control[0] === "\r" ? "\n" : (meaningOf(control) ?? " ")));
}

/** Makes each run of white space and control characters one space. */
export function squeeze(text: string): string {
  let tidy = "";
  for (let at; (at = MarkupScan.untidyAt(text)) >= 0;) {
    const meant = meaningOf(text[at]);
    tidy += text.slice(0, at);
    text = text.slice(at + 1);
    if (meant) tidy += meant;
    else {
      if (!tidy.endsWith(" ")) tidy += " ";
      text = text.trimStart();
    }
  }
  return tidy ? tidy + text : text;
}

/** The start of a text, as one line. */
export function excerpt(text: string | undefined, limit: number): string {
  return text ? trimEnd(clip(squeeze(text).trimStart(), limit)) : "";
}
