import type { Reader } from "../reader";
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
import { Tokenizer, type Tokens } from "./tokenizer";

/** Takes a page's elements, properly nested. The outermost has depth 0. */
export interface Visitor {
  readonly done: boolean;
  /** Returns false to hear nothing more of this element, not even its end. */
  open(name: string, kind: number, source: string, depth: number): boolean;
  close(name: string, kind: number, depth: number): void;
  text(text: string): void;
  end(): void;
}

export const MAX_DEPTH = 96;
/** In place of a depth: no such element is open. */
export const NONE = MAX_DEPTH;
/** At MAX_DEPTH the elements below this are closed, which leaves room for the markup that follows to be understood. */
const FLATTENED_DEPTH = 64;
const HEAD_CONTENT = " base link meta noscript script style template title ";

export function visit(visitor: Visitor): Reader {
  return new Tokenizer(new Tree(visitor));
}

/** Supplies the end tags that HTML lets a page leave out, and ignores those that match nothing. */
class Tree implements Tokens {
  done = false;
  private readonly names: string[] = [];
  private readonly kinds: number[] = [];
  private depth = 0;
  /** The depth of the element that the visitor declined. */
  private skipped = NONE;
  /** Namesakes of that element which are open beyond MAX_DEPTH. */
  private unrecorded = 0;

  constructor(private readonly visitor: Visitor) {}

  open(name: string, kind: number, source: string): void {
    if (this.depth < 3 && this.depth && this.names[this.depth - 1] === "head" && !HEAD_CONTENT.includes(` ${name} `)) {
      this.closeTo(this.depth - 1);
    }
    if (kind & (BLOCK | ANCHOR | OPTION)) this.closeImplied(kind);
    if (this.depth === MAX_DEPTH) {
      if (this.skipped < NONE) {
        if (name === this.names[this.skipped] && !(kind & VOID)) this.unrecorded++;
        return;
      }
      this.closeTo(FLATTENED_DEPTH);
    }
    const { depth, visitor } = this;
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
      if (this.names[depth] === name) return this.closeTo(depth);
      if (this.kinds[depth] & fence) return;
    }
  }

  text(text: string): void {
    if (this.skipped < NONE) return;
    this.visitor.text(text);
    this.done = this.visitor.done;
  }

  end(): void {
    this.closeTo(0);
    if (!this.done) this.visitor.end();
  }

  private closeImplied(kind: number): void {
    if (kind & ANCHOR) return this.closeNearest(ANCHOR, BLOCK);
    if (kind & OPTION) return this.closeNearest(OPTION, BLOCK);
    this.closeNearest(kind & HEADING ? PARAGRAPH | HEADING : PARAGRAPH, BLOCK);
    if (kind & ITEM) this.closeNearest(ITEM, LIST | CELL);
    if (!(kind & (CELL | ROW | ROW_GROUP))) return;
    this.closeNearest(CELL, TABLE | ROW);
    if (kind & (ROW | ROW_GROUP)) this.closeNearest(ROW, TABLE);
    if (kind & ROW_GROUP) this.closeNearest(ROW_GROUP, TABLE);
  }

  private closeNearest(wanted: number, fence: number): void {
    for (let depth = this.depth - 1; depth >= 0; depth--) {
      const kind = this.kinds[depth];
      if (kind & wanted) return this.closeTo(depth);
      if (kind & fence) return;
    }
  }

  private closeTo(target: number): void {
    const { visitor } = this;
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
