// Every bound in this folder counts code points, so that it falls at the same place on every engine.
import { countChars, sliceChars } from "../measure";

/** Splitting and replacing cost XS a slot or two for each match, so they only ever see this much. */
export const MAX_PIECE = 512;

export function exceeds(text: string, limit: number): boolean {
  return text.length > limit && countChars(text) > limit;
}

export function clip(text: string, limit: number): string {
  return text.length > limit ? sliceChars(text, 0, limit) : text;
}

/** XS's own leaves one character of a text that is all white space. */
export function trimEnd(text: string): string {
  return text.trim() && text.trimEnd();
}

/** `replaceAll` of one character, for a text that may be longer than a piece. */
export function replaceEvery(text: string, character: string, replacement: string): string {
  let replaced = "";
  for (let at = 0; at < text.length; at += MAX_PIECE) {
    replaced += text.slice(at, at + MAX_PIECE).replaceAll(character, replacement);
  }
  return replaced;
}

/** Makes each run of white space in a short, trimmed text one space. */
export function squeeze(text: string): string {
  if (text.includes("\n")) {
    const lines = text.split("\n");
    for (let i = 0; i < lines.length; i++) lines[i] = lines[i].trim();
    text = lines.join(" ");
  }
  if (text.includes("\t")) text = text.replaceAll("\t", " ");
  while (text.includes("  ")) text = text.replaceAll("  ", " ");
  return text;
}

/** Collects the start of a text as one line. */
export class Excerpt {
  text = "";
  full = false;
  private space = false;

  constructor(private room: number) {}

  add(piece: string): void {
    if (this.full || !piece) return;
    const words = piece.trim();
    if (words) {
      const spaced = this.text && (this.space || !piece.startsWith(words));
      const addition = (spaced ? " " : "") + squeeze(clip(words, MAX_PIECE));
      const count = countChars(addition);
      this.full = count > this.room;
      this.text += this.full ? trimEnd(clip(addition, this.room)) : addition;
      this.room -= count;
    }
    this.space = !words || !piece.endsWith(words);
  }
}

export function excerpt(text: string | undefined, limit: number): string {
  const line = new Excerpt(limit);
  line.add(text ?? "");
  return line.text;
}
