import { invalidFilter } from "../errors";
import { type Heap, NONE, type Ref, small } from "../heap";
import { Builder } from "./builder";
import { Scanner } from "./scanner";

/** Each construct that is open is a closure on the script heap. Those of the library's definitions count too. */
const MAX_OPEN = 32;
/** These are on the script heap too: the names in scope, and the nodes that one construct gathers. */
const MAX_NAMES = 32;
const MAX_PARTS = 128;

// How tightly each operator binds. An expression that is wanted above one of these ends before that operator.
export const LOOSEST = 0;
export const PIPE_POWER = 1;
export const COMMA_POWER = 2;
export const BINDING_POWER = 3;
/** A term alone, with what is written right after it. */
export const TIGHTEST = 12;

export type Then = (node: Ref) => void;

/** What a name such as `$x` or `f/1` stands for. */
export interface Name {
  readonly name: string;
  readonly outer: Name | undefined;
  /** How many are in scope with it. */
  readonly count: number;
  /** The id that it has at run time. */
  readonly id: Ref;
  /** If there is one, it is put wherever the name is used. */
  node?: Ref;
  unevenness?: number;
  isCalled?: boolean;
}

/** Adds to the members of an object, the arguments of a call or the parts of a pattern. */
export function addParts(parts: Ref[], ...nodes: Ref[]): void {
  if (parts.push(...nodes) > MAX_PARTS) throw invalidFilter(`has more than ${MAX_PARTS / 2} members in one place`);
}

interface Wanted {
  readonly power: number;
  readonly endsAtComma: boolean;
  readonly then: Then;
}

/**
 * The state of a parse. It takes the place of the call stack: a rule that needs an expression says so with `want`,
 * and returns. Its `then` gets the expression later, and either wants another or leaves its own node in `operand`.
 */
export class Parsing {
  readonly build: Builder;
  readonly wanted: Wanted[] = [];
  scanner: Scanner;
  names: Name | undefined = undefined;
  /** The library's definitions may use the names that begin with an underscore. */
  isInLibrary = false;
  operand: Ref = NONE;
  /** A rule that repeats puts itself here, where it would call itself. */
  nextRule: (() => void) | undefined = undefined;
  /** The node of `..`, once there is one. */
  descent: Ref = NONE;
  private ids = 0;

  /** `now` is in seconds, and undefined while the clock is not set. */
  constructor(
    readonly heap: Heap,
    text: string,
    readonly now: number | undefined,
  ) {
    this.build = new Builder(heap);
    this.scanner = new Scanner(text);
  }

  /** An expression between brackets or keywords. */
  want(then: Then, power = LOOSEST, endsAtComma = false): void {
    if (this.wanted.length === MAX_OPEN) throw invalidFilter("is nested too deeply");
    this.wanted.push({ power, endsAtComma, then });
    this.operand = NONE;
  }

  /** An expression that no bracket closes, and so ends where the one round it does. */
  wantRest(then: Then, power = LOOSEST): void {
    return this.want(then, power, this.wanted[this.wanted.length - 1].endsAtComma);
  }

  newId(): Ref {
    return small(this.ids++);
  }

  declare(name: string, node?: Ref): Name {
    const count = (this.names?.count ?? 0) + 1;
    if (count > MAX_NAMES) throw invalidFilter(`has more than ${MAX_NAMES} names in scope`);
    return (this.names = { name, outer: this.names, count, id: this.newId(), node });
  }

  find(name: string): Name | undefined {
    let found = this.names;
    while (found && found.name !== name) found = found.outer;
    return found;
  }
}
