import { attribute } from "../markup/attributes";
import { excerpt, trimEnd, withoutControls } from "../markup/characters";
import { BLOCK, CODE, PRE, SUPERSCRIPT } from "../markup/elements";
import { decodeEntities } from "../markup/entities";
import { TextBuffer } from "../store/text-buffer";
import { type LineOutput, MARKS, WORDS } from "./line";

/** So much is seen before the fence is chosen. */
const HELD_BYTES = 512;
const MAX_LANGUAGE = 16;

/** The content of a `<pre>`, with its white space kept. */
export class CodeBlock {
  private readonly held: TextBuffer;
  private language = "";
  /** Undefined until something is written. */
  private fence: string | undefined = undefined;
  private isAtLineStart = true;

  constructor(
    readonly depth: number,
    private readonly output: LineOutput,
    private readonly isFenced: boolean,
    buffer: Uint8Array,
  ) {
    this.held = new TextBuffer(buffer);
  }

  open(name: string, kind: number, source: string): void {
    if (name === "br" || (kind & BLOCK && !this.isAtLineStart)) this.text("\n");
    else if (kind & SUPERSCRIPT) this.text("^");
    const language = kind & (CODE | PRE) && attribute(source, "class")?.split("language-", 2)[1];
    if (language) this.language = excerpt(language, MAX_LANGUAGE).split(" ", 1)[0].replaceAll("`", "");
  }

  text(source: string): void {
    const text = decodeEntities(withoutControls(source));
    this.held.add(text);
    this.isAtLineStart = text.endsWith("\n");
    if (this.held.length > HELD_BYTES) this.write(this.held.text());
  }

  end(): void {
    const rest = trimEnd(this.held.text());
    if (rest) this.write(rest);
    if (this.fence) this.output.write(`\n${this.fence}`, MARKS);
  }

  private write(text: string): void {
    this.held.length = 0;
    if (this.fence === undefined) {
      if (text[0] === "\n") text = text.slice(1);
      this.fence = !this.isFenced ? "" : text.includes("```") ? "~~~~" : "```";
      if (this.fence) this.output.write(`${this.fence}${this.language}\n`, MARKS);
    }
    this.output.write(text, WORDS);
  }
}
