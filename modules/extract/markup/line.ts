// A line is the inline content of one block. Links stay unresolved in it, between control characters that the
// tokenizer lets no page supply, because resolving is costly and many lines are never written.
import { squeeze } from "./characters";
import type { References } from "./references";

export const LINK_START = "\x01";
/** Follows the label. After it come the reference and the same character again. */
export const LINK_END = "\x02";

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

  add(text: string): void {
    const words = text.trim();
    if (!words) return void (this.space = true);
    const padded = words !== text;
    if (padded && !text.startsWith(words)) this.space = true;
    this.append(squeeze(words));
    this.space = padded && !text.endsWith(words);
  }

  append(words: string): void {
    let before = this.space ? " " : "";
    while (this.started < this.spans.length) before += this.spans[this.started++].start;
    this.text += before + words;
    this.space = false;
  }

  /** A span does not nest in its own kind or in code, so there are four at most. */
  open(depth: number, start: string, end: string): void {
    const { spans } = this;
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
    let { text } = this;
    while (this.started > 0) text += this.spans[--this.started].end;
    this.text = "";
    return text;
  }
}

/** Writes the links in a text as Markdown, or as their labels alone without `references`. */
export function withLinks(text: string, references?: References): string {
  if (!text.includes(LINK_START)) return text;
  const parts = text.split(LINK_START);
  for (let i = 1; i < parts.length; i++) {
    const link = parts[i].split(LINK_END);
    const url = references?.absolute(link[1]);
    parts[i] = (url ? markdownLink(link[0], url) : link[0]) + link[2];
  }
  return parts.join("");
}

/** Brackets in the label, or a parenthesis in the URL, must not let a page end the link somewhere else. */
export function markdownLink(label: string, url: string): string {
  if (!label.startsWith("![")) label = label.replaceAll("[", "\\[").replaceAll("]", "\\]");
  return `[${label}](${url.includes(")") || url.includes("(") ? `<${url}>` : url})`;
}
