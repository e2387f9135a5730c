import type { Sink } from "../../base/stage";
import type { Workspace } from "../store/workspace";
import {
  ANCHOR,
  BLOCK,
  CELL,
  HEADING,
  ITEM,
  LIST,
  OPTION,
  PARAGRAPH,
  ROOT,
  ROW,
  ROW_GROUP,
  TABLE,
  VOID,
} from "./elements";
import { Tokenizer, TOKENIZER_BYTES, type Tokens } from "./tokenizer";

/** Takes a page's elements, properly nested. The outermost has depth 0. */
export interface Visitor {
  readonly done: boolean;
  /** Returns false to hear nothing more of this element, not even its end. */
  open(name: string, kind: number, source: string, depth: number): boolean;
  close(name: string, kind: number, depth: number): void;
  /** Text as it was sent, with its entities whole. */
  text(text: string): void;
  /** The next tag had an attribute that was too long to keep. */
  dropped?(attribute: string): void;
  end(): void;
}

export const MAX_DEPTH = 96;
/** In place of a depth: no such element is open. */
export const NONE = MAX_DEPTH;
/** At MAX_DEPTH the elements below this are closed, which leaves room for the markup that follows to be understood. */
export const FLATTENED_DEPTH = 64;
const HEAD_CONTENT = " base link meta noscript script style template title ";

/** Takes TOKENIZER_BYTES of the workspace. */
export function visit(visitor: Visitor, space: Workspace): Sink {
  return new Tokenizer(new Tree(visitor), "html", space.take(TOKENIZER_BYTES));
}

/** Supplies the end tags that HTML lets a page leave out, and ignores those that match nothing. */
export class Tree implements Tokens {
  done = false;
  private readonly names: string[] = [];
  private readonly kinds: number[] = [];
  private depth = 0;
  /** The depth of the element that the visitor declined. */
  private skipped = NONE;
  /** Namesakes of that element which are open beyond MAX_DEPTH. */
  private unrecorded = 0;

  constructor(private readonly visitor: Visitor) {}

  get ignoresText(): boolean {
    return this.skipped < NONE;
  }

  open(name: string, kind: number, source: string): void {
    if (this.depth < 3 && this.depth && this.names[this.depth - 1] === "head" && !HEAD_CONTENT.includes(` ${name} `)) {
      this.closeTo(this.depth - 1);
    }
    if (kind & (BLOCK | ANCHOR | OPTION)) {
      const ended = this.endedBy(kind);
      if (ended < this.depth) this.closeTo(ended);
    }
    if (this.depth === MAX_DEPTH) {
      if (this.skipped < NONE) {
        if (name === this.names[this.skipped] && !(kind & VOID)) this.unrecorded++;
        return;
      }
      this.closeTo(FLATTENED_DEPTH);
    }
    const depth = this.depth;
    const visitor = this.visitor;
    this.names[depth] = name;
    this.kinds[depth] = kind;
    this.depth = depth + 1;
    if (depth < this.skipped && !visitor.done && !visitor.open(name, kind, source, depth)) this.skipped = depth;
    if (kind & VOID) this.closeTo(depth);
    this.done = visitor.done;
  }

  close(name: string, kind: number): void {
    if (kind & ROOT) return;
    const top = this.depth - 1;
    // The common case: the end of the innermost element.
    if (top >= 0 && top < this.skipped && this.names[top] === name) {
      this.depth = top;
      this.visitor.close(name, this.kinds[top], top);
      this.done = this.visitor.done;
      return;
    }
    if (this.unrecorded && name === this.names[this.skipped]) return void this.unrecorded--;
    const fence = kind & TABLE ? 0 : kind & (ROW_GROUP | ROW | CELL) ? TABLE : CELL;
    for (let depth = top; depth >= 0; depth--) {
      if (this.names[depth] === name || this.kinds[depth] & kind & HEADING) return this.closeTo(depth);
      if (this.kinds[depth] & fence) break;
    }
    // Browsers read these stray end tags as an empty paragraph and a line break.
    if (name === "p" || name === "br") this.open(name, kind, name);
    if (name === "p" && this.names[this.depth - 1] === name) this.closeTo(this.depth - 1);
  }

  text(text: string): void {
    this.visitor.text(text);
    this.done = this.visitor.done;
  }

  dropped(attribute: string): void {
    if (this.skipped === NONE) this.visitor.dropped?.(attribute);
  }

  end(): void {
    this.closeTo(0);
    if (!this.done) this.visitor.end();
  }

  /** The depth of the outermost open element that the start of this kind ends. */
  private endedBy(kind: number): number {
    if (kind & (ANCHOR | OPTION)) return this.nearest(kind & (ANCHOR | OPTION), BLOCK);
    const paragraph = this.nearest(kind & HEADING ? PARAGRAPH | HEADING : PARAGRAPH, BLOCK);
    if (kind & ITEM) return Math.min(paragraph, this.nearest(ITEM, LIST | CELL));
    if (!(kind & (CELL | ROW | ROW_GROUP))) return paragraph;
    const row = kind & CELL ? NONE : this.nearest(ROW, TABLE);
    const group = kind & ROW_GROUP ? this.nearest(ROW_GROUP, TABLE) : NONE;
    return Math.min(paragraph, this.nearest(CELL, TABLE | ROW), row, group);
  }

  private nearest(wanted: number, fence: number): number {
    const kinds = this.kinds;
    let depth = this.depth - 1;
    while (depth >= 0 && !(kinds[depth] & (wanted | fence))) depth--;
    return depth >= 0 && kinds[depth] & wanted ? depth : NONE;
  }

  private closeTo(target: number): void {
    const visitor = this.visitor;
    while (this.depth > target) {
      const depth = --this.depth;
      if (depth === this.skipped) {
        this.skipped = NONE;
        this.unrecorded = 0;
      } else if (depth < this.skipped && !visitor.done) visitor.close(this.names[depth], this.kinds[depth], depth);
    }
    this.done = visitor.done;
  }
}
