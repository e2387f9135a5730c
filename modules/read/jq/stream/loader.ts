import type { Token } from "../../../base/json/reader";
import { Frame } from "../machine/frames";
import { finishList, openTap, summarise } from "../machine/gathering";
import type { Machine } from "../machine/machine";
import type { Tokens } from "../tokens";
import { makeRoom, withRoom } from "../values/collector";
import { ARRAY, fromSmall, type Heap, NONE, NUMBER, OBJECT, type Ref, small, STRING } from "../values/heap";
import { constantFor } from "../values/json";
import { MAX_NUMBER_CHARS, numberTooLong, smallFromDigits } from "../values/numbers";
import { appendBytes, countChars, previousChar, skipChars } from "../values/strings";
import { DELETED, EACH, EVERY_CHILD, HEAD, LENGTH, MEMBER_NAME, MEMBER_PLACE, MEMBERS, NEEDS } from "./places";
import { needsTypeAlone, NEXT_MEMBER, TAIL, TAPS, unlessWhole } from "./places";

// A container that is open has these words on the heap's stack, and after them the children that are kept there.
const OUTER = 0;
const TAG = -1;
const PLACE = -2;
/** How many children have been read. */
const COUNT = -3;
/** How many of the members that are needed by name have not come yet. */
const MISSING = -4;
const GATHERING = -5;
/** The member that is being read is kept, and not only shown to the taps. */
const KEEPS_MEMBER = -6;
const LEVEL_WORDS = 7;

/** For a header, a few pushes, or a frame. */
const SPARE_WORDS = 12;

/**
 * Reads one value into the heap, a token at a time, keeping only what its place needs, and running its taps.
 * It leaves each container as soon as nothing more is needed of it. All that it holds is on the heap's stack.
 */
export class Loader {
  private readonly heap: Heap;
  private readonly words: Int32Array;
  /** Where on the stack the innermost open container lies, or 0. */
  private level = 0;
  /** The place of the value that comes next. */
  private place: Ref = NONE;
  /** The characters so far of the string that is being read. */
  private chars = 0;

  constructor(
    private readonly machine: Machine,
    private readonly tokens: Tokens,
  ) {
    this.heap = machine.heap;
    this.words = machine.words;
  }

  begin(place: Ref): void {
    this.place = unlessWhole(this.heap, place);
  }

  /** True once the value is complete. It is then on top of the stack. The machine may be started, and `resume` has to follow its run. */
  take(token: Token): boolean {
    makeRoom(this.heap, LEVEL_WORDS + SPARE_WORDS);
    if (token === "name") return this.takeName();
    let isComplete = true;
    if (token === "string") isComplete = this.takeString();
    else if (token === "number") this.takeNumber();
    else if (token === "end") this.close(this.tokens.reader.count);
    else if (token === "object" || token === "array") isComplete = this.open(token === "array" ? ARRAY : OBJECT);
    else this.heap.push(constantFor(token));
    return isComplete && this.addChildren();
  }

  /** Goes on after the machine has shown the taps a child. */
  resume(): boolean {
    const { heap, words, level } = this;
    words[level + GATHERING] = this.machine.result;
    if (words[level + TAG] === small(ARRAY)) heap.stack++;
    else if (words[level + KEEPS_MEMBER] === small(0)) heap.stack += 2;
    return this.prepareNextChild() && this.addChildren();
  }

  /** Appends the token to the record on top of the stack, which it begins unless the token is a further piece. */
  private append(tag: number): void {
    const { heap, tokens } = this;
    const { window, start, end } = tokens.reader;
    const bytes = tag === NUMBER || tokens.reader.isPlain ? undefined : tokens.bytes();
    makeRoom(heap, ((bytes ? bytes.length : end - start) >> 2) + SPARE_WORDS);
    if (!tokens.isContinued) heap.push(heap.allocate(tag, 0));
    if (bytes) appendBytes(heap, this.words[heap.stack], bytes, 0, bytes.length);
    else appendBytes(heap, this.words[heap.stack], window, start, end);
  }

  /** Any number stands for one of which only the type is needed. */
  private takeNumber(): void {
    const { window, start, end } = this.tokens.reader;
    if (this.place && !(this.words[this.place + NEEDS] & LENGTH)) {
      this.tokens.dropValue("number");
      return this.heap.push(small(0));
    }
    if (end - start > MAX_NUMBER_CHARS) throw numberTooLong();
    const integer = smallFromDigits(window, start, end);
    return integer ? this.heap.push(integer) : this.append(NUMBER);
  }

  private takeString(): boolean {
    const { heap, words, place, tokens } = this;
    if (place && !(words[place + NEEDS] | words[place + HEAD] | words[place + TAIL])) {
      heap.push(heap.allocate(STRING, 0));
      tokens.dropValue("string");
      return true;
    }
    const before = tokens.isContinued ? heap.lengthOf(words[heap.stack]) : 0;
    this.append(STRING);
    return place ? this.trimString(before) : !tokens.reader.isPartial;
  }

  /** Counts what was added after `before` bytes, and cuts out all between the ends that are needed. */
  private trimString(before: number): boolean {
    const { heap, words, place, tokens } = this;
    const string = words[heap.stack];
    const start = heap.startOf(string);
    const end = heap.endOf(string);
    const needs = words[place + NEEDS];
    this.chars = (tokens.isContinued ? this.chars : 0) + countChars(heap.bytes, start + before, end);
    const hasMiddle = !(needs & EVERY_CHILD) && this.chars > words[place + HEAD] + words[place + TAIL];
    if (hasMiddle) {
      const headEnd = skipChars(heap.bytes, start, end, words[place + HEAD]);
      let tailStart = end;
      for (let count = words[place + TAIL]; count; count--) tailStart = previousChar(heap.bytes, tailStart);
      heap.bytes.copyWithin(headEnd, tailStart, end);
      heap.truncate(string, headEnd + end - tailStart);
    }
    if (tokens.reader.isPartial && (!hasMiddle || needs || words[place + TAIL])) return false;
    tokens.dropValue("string");
    words[heap.stack] = summarise(heap, place, string, this.chars, NONE);
    return true;
  }

  /** True if nothing of the container is needed, so that it is complete already. */
  private open(tag: number): boolean {
    const { heap, words, place } = this;
    const level = heap.stack - 1;
    let missing = 0;
    for (let member = place && words[place + MEMBERS]; member; member = words[member + NEXT_MEMBER]) missing++;
    heap.stack -= LEVEL_WORDS;
    words[level + OUTER] = small(this.level);
    words[level + TAG] = small(tag);
    words[level + PLACE] = place;
    words[level + COUNT] = small(0);
    words[level + MISSING] = small(missing);
    words[level + GATHERING] = words[level + KEEPS_MEMBER] = NONE;
    this.level = level;
    return this.prepareNextChild();
  }

  /** Whether the container's next child is needed, whatever its name. */
  private wantsAnyChild(): boolean {
    const { words, level } = this;
    const place = words[level + PLACE];
    if (words[place + NEEDS] & EVERY_CHILD) return true;
    if (words[place + TAPS] && openTap(this.heap, words[level + GATHERING], words[place + TAPS])) return true;
    if (words[level + TAG] !== small(ARRAY)) return false;
    return words[place + TAIL] > 0 || fromSmall(words[level + COUNT]) < words[place + HEAD];
  }

  /** True if the container has been closed instead. */
  private prepareNextChild(): boolean {
    const { heap, words, level, tokens } = this;
    const place = words[level + PLACE];
    this.place = place && unlessWhole(heap, words[place + EACH]);
    if (!place) return false;
    const wantsNames =
      words[level + TAG] === small(OBJECT) && (words[level + MISSING] > small(0) || words[place + DELETED]);
    if (wantsNames || this.wantsAnyChild()) return false;
    if (words[place + NEEDS] & LENGTH) {
      tokens.countRest();
      return false;
    }
    tokens.leave();
    this.close(0);
    return true;
  }

  private isNamed(name: Ref): boolean {
    const { heap } = this;
    return this.tokens.isNamed(heap.bytes, heap.startOf(name), heap.endOf(name));
  }

  /** The member that is needed under the name just read. Of a repeated name, the first counts. */
  private findMember(place: Ref): Ref {
    const { words, level } = this;
    let member = words[place + MEMBERS];
    while (member && !this.isNamed(words[member + MEMBER_NAME])) member = words[member + NEXT_MEMBER];
    for (let at = level - LEVEL_WORDS; member && at > this.heap.stack; at -= 2) {
      if (words[at] === words[member + MEMBER_NAME]) return NONE;
    }
    return member;
  }

  private survivesDeletion(place: Ref): boolean {
    const names = this.words[place + DELETED];
    for (let at = 0; names && at < this.heap.lengthOf(names); at++)
      if (this.isNamed(this.heap.field(names, at))) return false;
    return !!names;
  }

  private takeName(): false {
    const { heap, words, level, tokens } = this;
    const place = words[level + PLACE];
    if (!place || tokens.isContinued) {
      this.append(STRING);
      return false;
    }
    const member = this.findMember(place);
    const isWantedAnyway = this.wantsAnyChild();
    const isKeptWhole = words[place + DELETED] && this.survivesDeletion(place);
    if (member) {
      words[level + MISSING]--;
      heap.push(words[member + MEMBER_NAME]);
    } else if (isWantedAnyway || isKeptWhole) this.append(STRING);
    else {
      tokens.dropMember();
      return false;
    }
    // What is needed of it in two ways is read whole.
    if (isKeptWhole || (member && isWantedAnyway && !needsTypeAlone(heap, words[place + EACH]))) this.place = NONE;
    else if (member) this.place = unlessWhole(heap, words[member + MEMBER_PLACE]);
    words[level + KEEPS_MEMBER] = small(Number(!!(member || isKeptWhole || words[place + NEEDS] & EVERY_CHILD)));
    return false;
  }

  /** A child is on top of the stack, above its name if it has one. It may complete its container, and that the next. */
  private addChildren(): boolean {
    const { heap, words, machine } = this;
    for (let level; (level = this.level);) {
      const place = words[level + PLACE];
      const isArray = words[level + TAG] === small(ARRAY);
      words[level + COUNT]++;
      if (place && (isArray || words[place + TAPS])) {
        makeRoom(heap, SPARE_WORDS);
        const name = isArray ? NONE : words[heap.stack + 1];
        machine.start(
          machine.frame(Frame.NEW_ITEM, place, NONE, name, NONE, words[level + GATHERING]),
          words[heap.stack],
        );
        return false;
      }
      if (!this.prepareNextChild()) return false;
    }
    return true;
  }

  /** Puts the container in place of its level on the stack. */
  private close(length: number): void {
    const { heap, words, level } = this;
    const place = words[level + PLACE];
    const tag = fromSmall(words[level + TAG]);
    let value: Ref;
    if (place && tag === ARRAY) value = withRoom(heap, () => finishList(heap, place, words[level + GATHERING], length));
    else {
      makeRoom(heap, level - heap.stack + SPARE_WORDS);
      value = summarise(heap, place, heap.popRecord(tag, level - LEVEL_WORDS + 1), length, words[level + GATHERING]);
    }
    this.level = fromSmall(words[level + OUTER]);
    words[(heap.stack = level)] = value;
  }
}
