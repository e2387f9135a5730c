import { Excerpt } from "./characters";
import { BLOCK, ELEMENTS, RAW, VOID } from "./elements";
import { decodeEntities } from "./entities";
import { Tokenizer, type Tokens } from "./tokenizer";

/** Strips the markup from one piece of HTML after another, keeping the start of each. */
export class PlainText implements Tokens {
  readonly done = false;
  private readonly tokenizer = new Tokenizer(this);
  private excerpt = new Excerpt(0);
  private keepsUnknownTags = false;
  private silent = false;

  /** In a title, `Vec<T>` is more likely words than markup. */
  begin(limit: number, keepsUnknownTags: boolean): void {
    this.excerpt = new Excerpt(limit);
    this.keepsUnknownTags = keepsUnknownTags;
    this.silent = false;
  }

  push(html: string): void {
    if (!this.excerpt.full) this.tokenizer.push(html);
  }

  finish(): string {
    this.tokenizer.end();
    return this.excerpt.text;
  }

  open(name: string, kind: number, source: string): void {
    this.silent = (kind & RAW) !== 0;
    if (kind & BLOCK || name === "br") this.excerpt.add(" ");
    else if (this.keepsUnknownTags && !(kind & VOID) && !ELEMENTS.has(name)) this.excerpt.add(`<${source}>`);
  }

  close(_name: string, kind: number): void {
    this.silent = false;
    if (kind & BLOCK) this.excerpt.add(" ");
  }

  text(text: string): void {
    if (!this.silent) this.excerpt.add(decodeEntities(text));
  }

  end(): void {}
}
