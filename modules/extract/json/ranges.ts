import { countChars, sliceChars } from "../measure";
import { discard, Held, replay, type Outlet } from "./held";
import { textTo, type Contents, type Key, type Visit } from "./visit";

/** How far from the end a negative bound may reach into a long array or string. */
const MAX_ELEMENTS_BEHIND = 128;
const MAX_CHARS_BEHIND = 1024;

/** jq's bounds: `to` is excluded, and a negative one counts from the end. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

/** How many of the latest items cannot be placed in or out of the range until the end is seen. */
function lagOf({ from, to }: Range): number {
  return from < 0 ? -from : Math.max(0, -to);
}

function endOf({ to }: Range, count: number): number {
  return to < 0 ? count + to : to;
}

/** The visit that runs the rest of the filter on one element, and calls `done` after its last output. */
export type ForElement = (outlet: Outlet, done?: () => void) => Visit;

/** A range that counts from the start. It is over as soon as its last element is. */
class LeadingElements implements Contents {
  satisfied = false;

  constructor(
    private readonly range: Range,
    private readonly each: ForElement,
    private readonly outlet: Outlet,
    private readonly done: (found: boolean) => void,
  ) {}

  child(key: Key): Visit | undefined {
    const index = key as number;
    if (index < this.range.from) return undefined;
    if (index + 1 < this.range.to) return this.each(this.outlet);
    this.satisfied = true;
    return this.each(this.outlet, () => this.done(true));
  }

  end(count: number): void {
    if (!this.satisfied) this.done(count > this.range.from);
  }
}

/**
 * A range that counts from the end. It holds what the filter makes of the latest elements, not the
 * elements, so `.[-1].id` works however large they are.
 */
class TrailingElements implements Contents {
  satisfied = false;
  private readonly records: string[] = [];
  private latest: Held | undefined = undefined;

  constructor(
    private readonly range: Range,
    private readonly each: ForElement,
    private readonly outlet: Outlet,
    private readonly done: (found: boolean) => void,
  ) {}

  child(key: Key): Visit | undefined {
    const { range, records, outlet } = this;
    if ((key as number) < range.from) return undefined;
    if (this.latest) records.push(this.latest.record);
    if (records.length === lagOf(range)) this.release(range.from >= 0);
    this.latest = new Held(outlet.budget);
    if (records.length < MAX_ELEMENTS_BEHIND) return this.each(this.latest);
    this.satisfied = true;
    outlet.fail(`it reaches more than ${MAX_ELEMENTS_BEHIND} elements back from an array's end`);
    return undefined;
  }

  end(count: number): void {
    const { range, records } = this;
    if (this.latest) records.push(this.latest.record);
    const first = count - records.length;
    const end = this.satisfied ? 0 : endOf(range, count);
    for (let index = first; records.length; index++) this.release(index < end);
    this.done(count > first && first < end);
  }

  private release(isWanted: boolean): void {
    const { outlet } = this;
    const record = this.records.shift() as string;
    if (isWanted) replay(record, outlet, (kind, value) => outlet.take(kind, value));
    else discard(record, outlet.budget);
  }
}

/** Runs `each` on the elements of an array that lie in `range`. `done` learns whether there were any. */
export function elementsIn(
  range: Range,
  each: ForElement,
  outlet: Outlet,
  done: (found: boolean) => void,
): Contents | undefined {
  if (lagOf(range)) return new TrailingElements(range, each, outlet, done);
  if (range.from < range.to) return new LeadingElements(range, each, outlet, done);
  done(false);
  return undefined;
}

/** Passes on the characters of a string that lie in `range`. */
export class CharactersIn implements Contents {
  satisfied = false;
  private tail = "";
  /** The number of characters before `tail`. */
  private passed = 0;

  constructor(
    private readonly range: Range,
    private readonly target: Contents | undefined,
    private readonly outlet: Outlet,
    private readonly done: () => void,
  ) {}

  text(piece: string): void {
    const { range, passed } = this;
    const lag = lagOf(range);
    const text = this.tail + piece;
    const count = countChars(text);
    if (Math.min(count, lag) > MAX_CHARS_BEHIND) {
      this.outlet.fail(`it reaches more than ${MAX_CHARS_BEHIND} characters back from a string's end`);
      return this.finish();
    }
    const settled = Math.max(0, count - lag);
    if (range.from >= 0) this.pass(text, lag ? settled : range.to - passed);
    this.tail = sliceChars(text, settled);
    this.passed += settled;
    if (!lag && this.passed >= range.to) this.finish();
  }

  end(): void {
    if (this.satisfied) return;
    this.pass(this.tail, endOf(this.range, this.passed + countChars(this.tail)) - this.passed);
    this.finish();
  }

  private pass(text: string, end: number): void {
    textTo(this.target, sliceChars(text, Math.max(0, this.range.from - this.passed), Math.max(0, end)));
  }

  private finish(): void {
    this.satisfied = true;
    this.target?.end?.(0);
    this.done();
  }
}
