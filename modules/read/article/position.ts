import { ITEM, LIST, QUOTE, ROOT } from "../markup/elements";
import { MAX_DEPTH, NONE } from "../markup/tree";
import type { Workspace } from "../store/workspace";

export const POSITION_BYTES = 2 * MAX_DEPTH * Int32Array.BYTES_PER_ELEMENT;
/** An element with no more text than this beside its child is only a wrapper. */
const WRAPPER_CHARS = 30;

/** Where the page has got to, seen from the prose that was accepted last. Levels count the open block elements. */
export class Position {
  level = 0;
  /** The level of the outermost open parent of accepted prose, or NONE. */
  container = NONE;
  /** How many elements round that prose have ended, not counting mere wrappers. */
  distance = 0;
  /** The next block is in the same element as the last. */
  isInSameElement = false;
  private readonly kinds: Int32Array;
  private readonly charsAtStart: Int32Array;
  private chars = 0;
  private hasProse = false;
  /** The elements below this level are still open round that prose, and the one that ended last held this much. */
  private sharedLevels = 0;
  private endedChars = 0;

  constructor(space: Workspace) {
    const numbers = new Int32Array(space.take(POSITION_BYTES).buffer);
    this.kinds = numbers.subarray(0, MAX_DEPTH);
    this.charsAtStart = numbers.subarray(MAX_DEPTH);
  }

  get isInItem(): boolean {
    return (this.kinds[this.level - 1] & ITEM) !== 0;
  }

  /** Whether the present block has the same parent as the prose. */
  get isBesideProse(): boolean {
    return this.isNearProse && this.parent < this.sharedLevels;
  }

  /** Whether it is anywhere inside that parent. */
  get isNearProse(): boolean {
    return this.distance === 0 && this.hasProse;
  }

  /** The level of the present block's parent. A list or a quotation belongs to the text round it. */
  private get parent(): number {
    let level = this.level - 2;
    while (level > 0 && this.kinds[level] & (LIST | ITEM | QUOTE)) level--;
    return level;
  }

  open(kind: number): void {
    this.kinds[this.level] = kind;
    this.charsAtStart[this.level++] = this.chars;
    this.isInSameElement = false;
  }

  close(): void {
    const level = --this.level;
    this.isInSameElement = false;
    if (level === this.container) this.container = NONE;
    if (level >= this.sharedLevels) return;
    const chars = this.chars - this.charsAtStart[level];
    if (this.distance === 0 || chars > this.endedChars + WRAPPER_CHARS) this.distance++;
    this.sharedLevels = level;
    this.endedChars = chars;
  }

  passBlock(chars: number): void {
    this.chars += chars;
    this.isInSameElement = true;
  }

  /** The present block is accepted prose. */
  settle(): void {
    const { parent } = this;
    // All of a page shares `<body>`, which says nothing.
    if (parent >= 0 && !(this.kinds[parent] & ROOT) && parent < this.container) this.container = parent;
    this.sharedLevels = Math.min(parent, this.container) + 1;
    this.distance = 0;
    this.hasProse = true;
  }

  /** What follows is a further part of the same text. */
  rejoin(): void {
    this.distance = 0;
    this.sharedLevels = this.level + 1;
  }

  /** The accepted prose has been struck out. */
  forget(): void {
    this.container = NONE;
    this.sharedLevels = this.distance = 0;
    this.hasProse = false;
  }
}
