// A line is the inline content of one block. Links stay unresolved in it, between control characters that the
// tokenizer lets no page supply, because resolving is costly and many lines are never written.
import { countChars } from "../measure";
import { squeeze } from "./characters";
import { decodeEntities } from "./entities";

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

/** Takes a link split at LINK_END. A permalink's sign is not worth keeping without its link. */
export function labelOf(link: string[]): string {
  return link[0] === "¶" || (link[0] === "#" && link[1][0] === "#") ? "" : link[0];
}

export function withoutLinks(text: string): string {
  const parts = text.split(LINK_START);
  let plain = parts[0];
  for (let i = 1; i < parts.length; i++) {
    const link = parts[i].split(LINK_END);
    plain += labelOf(link) + link[2];
  }
  return plain;
}

export function linkedSize(text: string): number {
  const parts = text.split(LINK_START);
  let total = 0;
  for (let i = 1; i < parts.length; i++) total += countChars(parts[i].split(LINK_END, 1)[0]);
  return total;
}
