import { quote } from "../../../base/failure";
import { unsupported } from "../errors";
import { ARRAY, BLOB, type Heap, NULL, type Ref, TUPLE } from "../values/heap";
import { codePointAt, excerptOf, nextChar, substring } from "../values/strings";
import { foldCase, isSpace, SHARP_S } from "./characters";
import { Op } from "./program";

const MAX_GROUPS = 24;
const MAX_NESTING = 12;
const MAX_COUNT = 100_000;
const ENDLESS = 0x7fffffff;
const CONTROL_LETTERS = "tnrfae";
const CONTROLS = "\t\n\r\f\x07\x1b";
const COUNTS = /^\{(\d*)(,?)(\d*)\}/;
const POSIX_NAMES = Object.freeze(["digit", "space", "word", "alpha", "alnum", "upper", "lower"]);
/** By name: a class's letter, or the ends of ASCII ranges. */
const POSIX_CLASSES = Object.freeze(["d", "s", "w", "azAZ", "azAZ09", "AZ", "az"]);

/** A parenthesis that is open, or the whole expression. */
interface Group {
  /** Where its instructions begin, and those of its last alternative. */
  readonly start: number;
  alternative: number;
  /** The jump at the end of the alternative before, whose operand is for now how far back the one before that is. */
  lastJump: number;
  /** `(` for one that captures, else what follows its `?`. */
  readonly kind: string;
  readonly number: number;
  /** Whether an earlier alternative can match nothing; and the least characters in this one. */
  mayBeEmpty: boolean;
  width: number;
  hasFixedWidth: boolean;
}

/** Compiles in one pass, straight into the newest record of the heap. What it does not know, it refuses. */
class Compiler {
  private at: number;
  private readonly program: Ref;
  private readonly open: Group[] = [];
  /** For each group that captures, where its name begins and ends in the pattern. */
  private readonly names: number[] = [];

  constructor(
    private readonly heap: Heap,
    private readonly pattern: Ref,
    private flags: string,
  ) {
    this.at = heap.startOf(pattern);
    this.program = heap.allocate(BLOB, 0);
  }

  compile(): Ref {
    const { heap, names } = this;
    if (this.accept("(?i)")) this.flags += "i";
    this.emit(Number(this.flags.includes("i")), Number(this.flags.includes("n")));
    this.beginGroup(":");
    while (this.skipSpace()) this.compileNext();
    if (this.open.length > 1) throw this.refusal();
    this.endAlternatives(this.open[0]);
    this.emit(Op.MATCH, 0);
    const mark = heap.stack;
    for (let at = 0; at < names.length; at += 2)
      heap.push(names[at] ? substring(heap, names[at], names[at + 1]) : NULL);
    return heap.pair(TUPLE, this.program, heap.popRecord(ARRAY, mark));
  }

  private get group(): Group {
    return this.open[this.open.length - 1];
  }

  private compileNext(): void {
    const { heap } = this;
    const start = heap.top;
    heap.meter.spend(2);
    if (this.accept("|")) return this.beginAlternative();
    if (this.accept("(")) return this.beginGroup(this.takeGroupKind());
    if (this.accept(")")) return this.endGroup();
    if (this.accept("^")) return this.assert("A");
    if (this.accept("$")) return this.assert("Z");
    if (this.peek() === "\\" && "AzZbB".includes(this.peek(1))) return this.assert(this.takeEscaped());
    if ("*+?".includes(this.peek()) || this.peekCounts()) throw this.refusal();
    if (this.accept(".")) this.emit(Op.ANY, Number(this.flags.includes("p")));
    else if (this.peek() === "[" || this.isAtClass()) this.compileSet();
    else return this.compileCharacter(this.takeCharacter());
    return this.quantify(start, 1, true);
  }

  private compileCharacter(character: number): void {
    const start = this.heap.top;
    const code = this.flags.includes("i") ? foldCase(character) : character;
    const isDoubleS = code === SHARP_S && this.flags.includes("i");
    if (isDoubleS) this.emit(Op.CHARACTER, 0x73);
    this.emit(Op.CHARACTER, isDoubleS ? 0x73 : code);
    return this.quantify(start, isDoubleS ? 2 : 1, !isDoubleS);
  }

  private assert(letter: string): void {
    return this.emit(Op.ASSERT, letter.charCodeAt(0));
  }

  /** A class such as `\d`, or a set in brackets. */
  private compileSet(): void {
    const { heap } = this;
    const start = heap.top;
    const hasBrackets = this.accept("[");
    this.emit(Op.SET, 0);
    this.emit(Number(hasBrackets && this.accept("^")), 0);
    do this.compileSetItem();
    while (hasBrackets && !this.accept("]"));
    heap.words[start + 1] = heap.top - start - 2;
  }

  private compileSetItem(): void {
    if (this.isAtClass()) return this.emit(Op.CLASS, this.takeEscaped().charCodeAt(0));
    for (let index = 0; index < POSIX_NAMES.length && this.peek() === "["; index++) {
      if (!this.accept(`[:${POSIX_NAMES[index]}:]`)) continue;
      const ends = POSIX_CLASSES[index];
      for (let at = 1; at < ends.length; at += 2) this.emit(ends.charCodeAt(at - 1), ends.charCodeAt(at));
      return this.emit(Op.CLASS, (ends.length > 1 ? "?" : ends).charCodeAt(0));
    }
    if (this.peek() === "[" || this.accept("&&")) throw this.refusal();
    const first = this.takeCharacter();
    const last = this.peek(1) !== "]" && this.accept("-") ? this.takeCharacter() : first;
    if (last < first) throw this.refusal();
    return this.emit(first, last);
  }

  private takeGroupKind(): string {
    const isNamed = this.peek(1) === "<" && !"=!".includes(this.peek(2)) && this.accept("?<");
    if (!isNamed && this.accept("?")) {
      for (const kind of [":", "=", "!", "<=", "<!"]) if (this.accept(kind)) return kind;
      throw this.refusal();
    }
    const start = this.at;
    while (isNamed && /\w/.test(this.peek())) this.at++;
    this.names.push(isNamed ? start : 0, this.at);
    if (isNamed && (this.at === start || !this.accept(">"))) throw this.refusal();
    for (const { kind } of this.open) if (kind !== "(" && kind !== ":") throw this.refusal();
    return "(";
  }

  private beginGroup(kind: string): void {
    const { heap } = this;
    const start = heap.top;
    const number = this.names.length / 2;
    if (number > MAX_GROUPS || this.open.length > MAX_NESTING) throw this.refusal();
    if (kind === "(") this.emit(Op.SAVE, 2 * number);
    else if (kind !== ":") this.emit(kind.endsWith("=") ? Op.LOOK : Op.NEGATIVE_LOOK, 0);
    if (kind[0] === "<") this.emit(Op.BACK, 0);
    this.open.push({
      start,
      alternative: heap.top,
      lastJump: 0,
      kind,
      number,
      mayBeEmpty: false,
      width: 0,
      hasFixedWidth: true,
    });
  }

  private beginAlternative(): void {
    const { heap, group } = this;
    this.insert(group.alternative, Op.FORK, heap.top + 4 - group.alternative);
    this.emit(Op.JUMP, group.lastJump && heap.top - group.lastJump);
    group.mayBeEmpty ||= !group.width;
    Object.assign(group, { lastJump: heap.top - 2, alternative: heap.top, width: 0, hasFixedWidth: false });
  }

  private endAlternatives({ lastJump }: Group): void {
    const { words, top } = this.heap;
    for (let jump = lastJump, back; jump; jump = back && jump - back) {
      back = words[jump + 1];
      words[jump + 1] = top - jump;
    }
  }

  private endGroup(): void {
    const { heap, group } = this;
    const { start, kind } = group;
    if (this.open.length === 1 || (kind[0] === "<" && !group.hasFixedWidth)) throw this.refusal();
    this.endAlternatives(group);
    this.open.pop();
    if (kind === "(") this.emit(Op.SAVE, 2 * group.number + 1);
    if (kind === "(" || kind === ":") {
      this.group.hasFixedWidth &&= group.hasFixedWidth;
      const width = group.mayBeEmpty ? 0 : group.width;
      // jq takes some of these for a quantifier on an assertion, and fails.
      if (kind === ":" && !width && "?{".includes(this.peek())) throw this.refusal();
      return this.quantify(start, width, false);
    }
    this.emit(Op.END_LOOK, 0);
    heap.words[start + 1] = heap.top - start;
    if (kind[0] === "<") heap.words[start + 3] = group.width;
  }

  /** Applies the quantifier that follows, if there is one, to the instructions from `start` on. */
  private quantify(start: number, width: number, isOneCharacter: boolean): void {
    this.skipSpace();
    const counts = this.peekCounts();
    const mark = counts ? "{" : "*+?".includes(this.peek()) ? this.peek() : "";
    const least = counts ? Number(counts[1]) : mark === "*" || mark === "?" ? 0 : 1;
    let most = mark === "*" || mark === "+" ? ENDLESS : 1;
    if (counts) most = counts[2] ? Number(counts[3] || ENDLESS) : least;
    this.group.width += least * width;
    this.group.hasFixedWidth &&= least === most;
    if (!mark) return;
    this.at += counts ? counts[0].length : 1;
    const isLazy = this.accept("?");
    // Engines differ on a loop that can match nothing, and on `{2}?`.
    const isDoubtful = (!width && most > 1) || (isLazy && least === most);
    if (isDoubtful || most < least || Math.max(least, most % ENDLESS) > MAX_COUNT) throw this.refusal();
    if (isLazy || !isOneCharacter) return this.unroll(start, least, most, isLazy ? Op.LAZY_FORK : Op.FORK);
    this.insert(start, most, 0);
    return this.insert(start, Op.REPEAT, least);
  }

  /** Writes the instructions from `start` on as often as they must match, and then as often as they may. */
  private unroll(start: number, least: number, most: number, fork: number): void {
    const { heap } = this;
    const size = heap.top - start;
    const optional = most === ENDLESS ? 1 : most - least;
    const end = start + size + least * size + optional * (size + 2) + (most === ENDLESS ? 2 : 0);
    for (let copy = 0; copy < least + optional; copy++) {
      heap.meter.spend(1);
      if (copy >= least) this.emit(fork, end - heap.top);
      heap.words.copyWithin(heap.extend(this.program, 4 * size) >> 2, start, start + size);
    }
    if (most === ENDLESS) this.emit(Op.JUMP, -size - 2);
    heap.words.copyWithin(start, start + size, heap.top);
    heap.truncate(this.program, (heap.top - size) << 2);
  }

  private emit(operation: number, operand: number): void {
    return this.insert(this.heap.top, operation, operand);
  }

  private insert(at: number, operation: number, operand: number): void {
    const { words, top } = this.heap;
    this.heap.extend(this.program, 8);
    words.copyWithin(at + 2, at, top);
    words[at] = operation;
    words[at + 1] = operand;
  }

  /** The byte ahead as a character, or past the end one that means nothing. */
  private peek(ahead = 0): string {
    return this.at + ahead < this.heap.endOf(this.pattern)
      ? String.fromCharCode(this.heap.bytes[this.at + ahead])
      : "\xff";
  }

  private peekCounts(): RegExpExecArray | undefined {
    let text = "";
    while (this.peek() === "{" && text.length < 24) text += this.peek(text.length);
    const counts = text && COUNTS.exec(text);
    if (counts && !counts[1] && counts[3]) throw this.refusal();
    return counts && counts[1] ? counts : undefined;
  }

  private accept(text: string): boolean {
    for (let at = 0; at < text.length; at++) if (this.peek(at) !== text[at]) return false;
    this.at += text.length;
    return true;
  }

  /** False at the end of the pattern. */
  private skipSpace(): boolean {
    const end = this.heap.endOf(this.pattern);
    for (let isComment = false; this.at < end && this.flags.includes("x"); this.at++) {
      isComment = this.peek() === "#" || (isComment && this.peek() !== "\n");
      if (!isComment && !(this.peek() < "\x7f" && isSpace(this.heap.bytes[this.at]))) break;
    }
    return this.at < end;
  }

  private isAtClass(): boolean {
    return this.peek() === "\\" && "dDwWsS".includes(this.peek(1));
  }

  private takeEscaped(): string {
    this.at += 2;
    return this.peek(-1);
  }

  private takeCharacter(): number {
    const { bytes } = this.heap;
    const isEscaped = this.accept("\\");
    const control = isEscaped ? CONTROL_LETTERS.indexOf(this.peek()) : -1;
    if (this.peek() === "\xff" || (isEscaped && control < 0 && /[^\W_]/.test(this.peek()))) throw this.refusal();
    const code = control < 0 ? codePointAt(bytes, this.at) : CONTROLS.charCodeAt(control);
    this.at = nextChar(bytes, this.at);
    return code;
  }

  private refusal(): Error {
    const place = this.at - this.heap.startOf(this.pattern);
    return unsupported(`the regular expression ${quote(excerptOf(this.heap, this.pattern))}, near byte ${place},`);
  }
}

export function compileRegex(heap: Heap, pattern: Ref, flags: string): Ref {
  return new Compiler(heap, pattern, flags).compile();
}
