// A line is the inline content of one block. Links stay unresolved in it, between control characters that the
// tokenizer lets no page supply, because resolving is costly and many lines are never written.
import { countChars } from "../measure";
import { replaceEvery, squeeze } from "./characters";
import { decodeEntities } from "./entities";
import type { References } from "./references";

export const LINK_START = "\x01";
/** Follows the label. After it come the reference and the same character again. */
export const LINK_END = "\x02";
/** Stands before, between and after an image's label and reference. */
export const IMAGE = "\x05";

interface Span {
  depth: number;
  start: string;
  end: string;
}

/** Gathers words, one space between them, and writes a span's marks only round words. */
export class Line {
  text = "";
  /** White space has come since the last word. */
  space = false;
  private readonly spans: Span[] = [];
  /** How many of the spans have their start in `text`. */
  private started = 0;

  get inSpan(): boolean {
    return this.started > 0;
  }

  /** Returns false if there was only white space. */
  add(text: string): boolean {
    let words = text.trim();
    if (words && words.includes("&")) words = (text = decodeEntities(text)).trim();
    if (words === text) this.append(squeeze(words));
    else if (!words) this.space = true;
    else {
      this.space ||= !text.startsWith(words);
      this.append(squeeze(words));
      this.space = !text.endsWith(words);
    }
    return words !== "";
  }

  append(words: string): void {
    if (this.started < this.spans.length) {
      for (let i = this.spans.length; i > this.started;) words = this.spans[--i].start + words;
      this.started = this.spans.length;
    }
    this.text += this.space ? ` ${words}` : words;
    this.space = false;
  }

  /** A span does not nest in its own kind or in code, so there are four at most. */
  open(depth: number, start: string, end: string): void {
    const spans = this.spans;
    for (let i = 0; i < spans.length; i++) if (spans[i].start === start || spans[i].start === "`") return;
    spans.push({ depth, start, end });
  }

  close(depth: number): void {
    const last = this.spans.length - 1;
    if (last < 0 || this.spans[last].depth !== depth) return;
    if (this.started > last) this.text += this.spans[--this.started].end;
    this.spans.pop();
  }

  /** Hands over the text with its spans ended. They start again at the next word. */
  take(): string {
    let text = this.text;
    while (this.started > 0) text += this.spans[--this.started].end;
    this.text = "";
    return text;
  }
}

/** Writes the links in a text as Markdown, or as their labels alone without `references`. Permalink signs are dropped. */
export function withLinks(text: string, references?: References): string {
  if (references && text.includes(IMAGE)) text = withImages(text.split(IMAGE), references);
  if (!text.includes(LINK_START)) return text;
  const parts = text.split(LINK_START);
  for (let i = 1; i < parts.length; i++) {
    const link = parts[i].split(LINK_END);
    const url = references?.absolute(link[1]);
    if (url) parts[i] = markdownLink(link[0], url) + link[2];
    else parts[i] = link[0] === "¶" || link[0] === "#" ? link[2] : link[0] + link[2];
  }
  return parts.join("");
}

function withImages(parts: string[], references: References): string {
  let text = parts[0];
  for (let i = 1; i < parts.length; i += 3) {
    const url = references.absolute(parts[i + 1]);
    text += (url ? `!${markdownLink(parts[i], url)}` : parts[i]) + parts[i + 2];
  }
  return text;
}

export function linkedSize(text: string): number {
  const parts = text.split(LINK_START);
  let total = 0;
  for (let i = 1; i < parts.length; i++) total += countChars(parts[i].split(LINK_END, 1)[0]);
  return total;
}

/** Brackets in the label, or a parenthesis in the URL, would end the link somewhere else. */
function markdownLink(label: string, url: string): string {
  if (label.includes("]") && !label.includes("![")) label = replaceEvery(replaceEvery(label, "[", "\\["), "]", "\\]");
  return `[${label}](${url.includes(")") || url.includes("(") ? `<${url}>` : url})`;
}
