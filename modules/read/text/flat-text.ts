import { encodeUtf8 } from "../../base/text/utf8";
import { clip, trimEnd } from "../markup/characters";
import { BLOCK, ELEMENTS, RAW, VOID } from "../markup/elements";
import { Tokenizer, WINDOW_BYTES } from "../markup/tokenizer";
import { Tree, type Visitor } from "../markup/tree";
import { countChars } from "../measure";
import { Line, type LineOutput } from "./line";

/** The most UTF-8 that a character takes. */
export const CHARACTER_BYTES = 4;

/** Passes on the start of some markup's text, as one line. */
export class FlatText implements Visitor, LineOutput {
  /** There was more than the limit. */
  done = false;
  readonly line: Line = new Line(this);

  /** `room` counts characters. */
  constructor(
    private readonly output: { add(text: string): unknown },
    private room: number,
  ) {}

  open(name: string, kind: number, source: string, depth: number): boolean {
    if (kind & BLOCK || name === "br") this.line.space = true;
    this.line.openMeaning(kind, source, depth);
    return !(kind & RAW);
  }

  close(_name: string, kind: number, depth: number): void {
    this.line.close(depth);
    if (kind & BLOCK) this.line.space = true;
  }

  text(text: string): void {
    if (!this.done) this.line.add(text);
  }

  end(): void {
    this.line.end();
  }

  write(text: string): void {
    if (this.done) return;
    const count = countChars(text);
    this.done = count > this.room;
    this.output.add(this.done ? trimEnd(clip(text, this.room)) : text);
    this.room -= count;
  }
}

/** In a title, `Vec<T>` is more likely words than markup. */
export class FlatTitle extends FlatText {
  override open(name: string, kind: number, source: string, depth: number): boolean {
    if (!(kind & VOID) && !ELEMENTS.has(name)) this.line.addDecoded(`<${source}>`);
    return super.open(name, kind, source, depth);
  }
}

/** Hardly an attribute matters to flat text, so a tag needs little room. */
export const FRAGMENT_BYTES = WINDOW_BYTES + 256;

/** HTML that a feed carries as text. */
export class HtmlFragment {
  private readonly tokenizer: Tokenizer;

  constructor(text: FlatText, buffer: Uint8Array) {
    this.tokenizer = new Tokenizer(new Tree(text), "html", buffer);
  }

  add(html: string): void {
    this.tokenizer.write(encodeUtf8(html));
  }

  end(): void {
    this.tokenizer.end();
  }
}
