import { fromSmall, type Heap, NONE, type Ref, small, TUPLE } from "../values/heap";
import { codePointAt, nextChar, previousChar } from "../values/strings";
import { foldCase, isDigit, isSpace, isWordCharacter, SHARP_S, unknownCharacter, upperCase } from "./characters";
import { GROUP_NAMES, Op, PROGRAM } from "./program";

const LINE_FEED = 0x0a;
const LETTER_S = 0x73;

function isInClass(letter: string, code: number): boolean {
  if (letter === "?" && code >= 0x80) throw unknownCharacter(code);
  if (letter === "d" || letter === "D") return isDigit(code) === (letter === "d");
  if (letter === "s" || letter === "S") return isSpace(code) === (letter === "s");
  return letter !== "?" && isWordCharacter(code) === (letter === "w");
}

/**
 * Matches by backtracking, and pays the meter for every move. On the heap's stack lie the slots, and above them
 * the ways back, of three words each: an instruction, a position, and for REPEAT the least position, or for SAVE
 * what the slot held.
 */
class Matcher {
  private readonly start: number;
  private readonly end: number;
  private readonly ignoresCase: boolean;
  private readonly slots: number;
  private readonly bottom: number;
  private pc = 0;
  private at = 0;

  constructor(
    private readonly heap: Heap,
    private readonly program: Ref,
    subject: Ref,
    groups: number,
  ) {
    this.start = heap.startOf(subject);
    this.end = heap.endOf(subject);
    this.ignoresCase = !!heap.words[program + Op.IGNORES_CASE];
    this.slots = heap.stack - 1;
    for (let slot = 0; slot < 2 * (groups + 1); slot++) heap.push(small(-1));
    this.bottom = heap.stack;
  }

  /** Leaves the slots of the first match from `offset` on, as offsets in bytes. */
  search(offset: number): boolean {
    const { heap, program, start, end } = this;
    const { words, bytes } = heap;
    const first = program + Op.FIRST_INSTRUCTION;
    const isAnchored = words[first] === Op.ASSERT && words[first + 1] === 0x41;
    const initial =
      words[first] === Op.CHARACTER && words[first + 1] < 0x80 && !this.ignoresCase ? words[first + 1] : -1;
    for (
      let from = start + offset;
      from <= (isAnchored ? start : end);
      from = from < end ? nextChar(bytes, from) : end + 1
    ) {
      const before = from;
      while (initial >= 0 && from < end && bytes[from] !== initial) from++;
      heap.meter.spend((from - before) >> 3);
      if (!this.matchFrom(from)) continue;
      heap.stack = this.bottom;
      words[this.slots] = small(from - start);
      words[this.slots - 1] = small(this.at - start);
      return true;
    }
    return false;
  }

  private matchFrom(from: number): boolean {
    const { words, meter } = this.heap;
    this.pc = this.program + Op.FIRST_INSTRUCTION;
    this.at = from;
    for (;;) {
      meter.spend(0.5);
      const isEnd = words[this.pc] === Op.MATCH;
      if (isEnd && (this.at > from || !words[this.program + Op.SKIPS_EMPTY])) return true;
      if ((isEnd || !this.step()) && !this.backtrack()) return false;
    }
  }

  /** False if the instruction fails here. */
  private step(): boolean {
    const { pc } = this;
    const { words } = this.heap;
    const operation = words[pc];
    const operand = words[pc + 1];
    this.pc = this.after(pc);
    if (operation <= Op.SET) return this.takeCharacter(pc) || this.takeSharpS(pc);
    if (operation === Op.REPEAT) return this.repeat(pc);
    if (operation === Op.ASSERT) return this.holds(String.fromCharCode(operand));
    if (operation === Op.END_LOOK) return this.endLook();
    if (operation === Op.BACK) return this.stepBack(operand);
    if (operation !== Op.JUMP) this.remember(pc, operation === Op.SAVE ? words[this.slots - operand] : 0);
    if (operation === Op.SAVE) words[this.slots - operand] = small(this.at - this.start);
    if (operation === Op.JUMP || operation === Op.LAZY_FORK) this.pc = pc + operand;
    return true;
  }

  private after(pc: number): number {
    return pc + 2 + (this.heap.words[pc] === Op.SET ? this.heap.words[pc + 1] : 0);
  }

  private remember(pc: number, extra: number): void {
    this.heap.push(extra);
    this.heap.push(this.at);
    this.heap.push(pc);
  }

  /** False if there is no way left. */
  private backtrack(): boolean {
    const { heap } = this;
    const { words } = heap;
    while (heap.stack < this.bottom) {
      const pc = heap.pop();
      this.at = heap.pop();
      const extra = heap.pop();
      const operation = words[pc];
      if (operation === Op.SAVE) words[this.slots - words[pc + 1]] = extra;
      if (operation === Op.SAVE || operation === Op.LOOK) continue;
      if (operation !== Op.REPEAT) this.pc = pc + (operation === Op.LAZY_FORK ? 2 : words[pc + 1]);
      else {
        this.at = previousChar(heap.bytes, this.at);
        this.pc = this.after(pc + 4);
        if (this.at > extra) this.remember(pc, extra);
      }
      return true;
    }
    return false;
  }

  private repeat(pc: number): boolean {
    const { words, meter } = this.heap;
    let least = this.at;
    let count = 0;
    while (count < words[pc + 2] && this.takeCharacter(pc + 4)) if (++count === words[pc + 1]) least = this.at;
    meter.spend(count / 2);
    if (count < words[pc + 1]) return false;
    if (this.at > least) this.remember(pc, least);
    this.pc = this.after(pc + 4);
    return true;
  }

  /** The look has matched, and its ways back are dropped. */
  private endLook(): boolean {
    const { heap } = this;
    const { words } = heap;
    while (words[words[heap.stack]] !== Op.LOOK && words[words[heap.stack]] !== Op.NEGATIVE_LOOK) heap.stack += 3;
    this.at = words[heap.stack + 1];
    heap.stack += 3;
    return words[words[heap.stack - 3]] === Op.LOOK;
  }

  private stepBack(count: number): boolean {
    this.heap.meter.spend(count >> 2);
    for (; count && this.at > this.start; count--) this.at = previousChar(this.heap.bytes, this.at);
    return !count;
  }

  private holds(letter: string): boolean {
    const { at, start, end } = this;
    const { bytes } = this.heap;
    if (letter === "A") return at === start;
    if (letter === "z" || letter === "Z")
      return at === end || (letter === "Z" && at === end - 1 && bytes[at] === LINE_FEED);
    const followsWord = at > start && isWordCharacter(codePointAt(bytes, previousChar(bytes, at)));
    return (followsWord !== (at < end && isWordCharacter(codePointAt(bytes, at)))) === (letter === "b");
  }

  private takeCharacter(pc: number): boolean {
    const { words, bytes } = this.heap;
    if (this.at >= this.end) return false;
    const code = codePointAt(bytes, this.at);
    let fits;
    if (words[pc] === Op.CHARACTER) fits = (this.ignoresCase ? foldCase(code) : code) === words[pc + 1];
    else
      fits = words[pc] === Op.ANY ? code !== LINE_FEED || !!words[pc + 1] : this.isInSet(pc, code) !== !!words[pc + 2];
    if (fits) this.at = nextChar(bytes, this.at);
    return fits;
  }

  /** Where case is ignored, one ß is also "ss". */
  private takeSharpS(pc: number): boolean {
    const { words, bytes } = this.heap;
    if (!this.ignoresCase || words[pc + 1] !== LETTER_S || words[pc + 3] !== LETTER_S || this.at >= this.end)
      return false;
    if (
      words[pc] !== Op.CHARACTER ||
      words[pc + 2] !== Op.CHARACTER ||
      foldCase(codePointAt(bytes, this.at)) !== SHARP_S
    )
      return false;
    this.at = nextChar(bytes, this.at);
    this.pc = pc + 4;
    return true;
  }

  private isInSet(pc: number, code: number): boolean {
    const { words, meter } = this.heap;
    const lower = this.ignoresCase ? foldCase(code) : code;
    const upper = this.ignoresCase ? upperCase(lower) : code;
    meter.spend(words[pc + 1] >> 3);
    for (let at = pc + 4, end = this.after(pc); at < end; at += 2) {
      const first = words[at];
      const last = words[at + 1];
      if (first === Op.CLASS) {
        if (isInClass(String.fromCharCode(last), code)) return true;
      } else if (
        (code >= first && code <= last) ||
        (lower >= first && lower <= last) ||
        (upper >= first && upper <= last)
      )
        return true;
    }
    return false;
  }
}

// The fields of a match. The offsets of the whole and of each group follow, in bytes, or -1 for a group that took no part.
export const MATCH_REGEX = 0;
export const MATCH_SUBJECT = 1;
const MATCH_OFFSETS = 2;

/** The first match from a byte's offset on, or NONE. */
export function search(heap: Heap, regex: Ref, subject: Ref, offset: number): Ref {
  const mark = heap.stack;
  heap.push(regex);
  heap.push(subject);
  const groups = heap.lengthOf(heap.field(regex, GROUP_NAMES));
  if (new Matcher(heap, heap.field(regex, PROGRAM), subject, groups).search(offset)) return heap.popRecord(TUPLE, mark);
  heap.stack = mark;
  return NONE;
}

/** Group 0 is the whole match. */
export function startOfGroup(heap: Heap, match: Ref, group: number): number {
  return fromSmall(heap.field(match, MATCH_OFFSETS + 2 * group));
}

export function endOfGroup(heap: Heap, match: Ref, group: number): number {
  return fromSmall(heap.field(match, MATCH_OFFSETS + 2 * group + 1));
}
