import { Failure, quote } from "../../capability/failure";
import { byteLength, compareChars, countChars } from "../measure";
import type { Reader } from "../reader";
import { Branches, Construction } from "./construction";
import { givesMany, type Filter, type Step } from "./filter";
import { MAX_HELD_BYTES, TOO_MUCH_HELD, type Outlet } from "./held";
import { JsonParser } from "./parser";
import { CharactersIn, elementsIn, type ForElement } from "./ranges";
import { show, Tee, type Contents, type Key, type Kind, type Scalar, type Visit } from "./visit";
import { keptName } from "./writer";

/** What a held key costs beyond its bytes. */
const KEY_OVERHEAD_BYTES = 24;

/** Called once, when a step has given its last output. */
type Done = (() => void) | undefined;
type StepOf<K> = Step & { kind: K };

function visitor(filter: Filter, outlet: Outlet, done?: Done): Visit {
  return (kind, value) => apply(filter, outlet, done, kind, value);
}

function forElement(filter: Filter): ForElement {
  return (outlet, done) => visitor(filter, outlet, done);
}

/** Starts a filter on a value. */
function apply(step: Filter, outlet: Outlet, done: Done, kind: Kind, value?: Scalar): Contents | undefined {
  // Any path into null is null.
  while (kind === "null" && (step?.kind === "field" || step?.kind === "index" || step?.kind === "slice"))
    step = step.next;
  if (!step) return emit(outlet, done, kind, value);
  const isContainer = kind === "array" || kind === "object";
  switch (step.kind) {
    case "field":
      if (kind === "object") return new Field(step, outlet, done);
      break;
    case "index":
      if (kind === "array") return index(step, outlet, done);
      break;
    case "slice":
      if (kind === "array" || kind === "string") return slice(step, outlet, done, kind);
      break;
    case "iterate":
      if (isContainer) return iterate(step, outlet, done);
      break;
    case "keys":
      if (isContainer) return keys(step, outlet, done, kind);
      break;
    case "length":
      if (kind !== "boolean") return length(step, outlet, done, value);
      break;
    case "array": {
      const array = construct("array", step, outlet);
      return apply(step.inner, array, closing(array, done), kind, value);
    }
    default:
      return branch(step, outlet, done, kind, value);
  }
  outlet.fail(`${nameOf(step)} does not apply to ${kind === "null" ? "" : isContainer ? "an " : "a "}${kind}`);
  done?.();
  return undefined;
}

function emit(outlet: Outlet, done: Done, kind: Kind, value?: Scalar): Contents | undefined {
  if (!done) return outlet.take(kind, value);
  const contents = outlet.take(kind, value);
  if (contents && value === undefined) return new Tee([contents], done);
  done();
  return undefined;
}

function nameOf(step: Step): string {
  if (step.kind === "field") return `the key ${quote(step.name)}`;
  if (step.kind === "index") return `the index ${step.at}`;
  return step.kind === "slice" ? "a slice" : step.kind === "iterate" ? ".[]" : step.kind;
}

function construct(kind: "array" | "object", step: Step, outlet: Outlet): Construction {
  return new Construction(kind, visitor(step.next, outlet), outlet);
}

function closing(construction: Construction, done: Done): () => void {
  return () => {
    construction.close();
    return done?.();
  };
}

class Field implements Contents {
  satisfied = false;

  constructor(
    private readonly step: StepOf<"field">,
    private readonly outlet: Outlet,
    private readonly done: Done,
  ) {}

  child(key: Key): Visit | undefined {
    if (key !== this.step.name) return undefined;
    this.satisfied = true;
    return visitor(this.step.next, this.outlet, this.done);
  }

  end(): void {
    if (!this.satisfied) apply(this.step.next, this.outlet, this.done, "null", null);
  }
}

function index({ at, next }: StepOf<"index">, outlet: Outlet, done: Done): Contents | undefined {
  const range = { from: at, to: at === -1 ? Infinity : at + 1 };
  return elementsIn(range, forElement(next), outlet, (found) => {
    if (found) done?.();
    else apply(next, outlet, done, "null", null);
  });
}

function slice(step: StepOf<"slice">, outlet: Outlet, done: Done, kind: Kind): Contents | undefined {
  const { next } = step;
  const over = (): void => done?.();
  if (kind === "string") return new CharactersIn(step, apply(next, outlet, undefined, kind), outlet, over);
  // Without the array in between, only what the filter makes of each element is held.
  if (next?.kind === "iterate") return elementsIn(step, forElement(next.next), outlet, over);
  const array = construct("array", step, outlet);
  return elementsIn(step, forElement(undefined), array, closing(array, done));
}

function iterate(step: Step, outlet: Outlet, done: Done): Contents {
  const visit = visitor(step.next, outlet);
  return { child: () => visit, end: done };
}

function length({ next }: Step, outlet: Outlet, done: Done, value?: Scalar): Contents | undefined {
  if (value !== undefined) return apply(next, outlet, done, "number", Math.abs(Number(value)));
  let chars = 0;
  return {
    text: (piece) => void (chars += countChars(piece)),
    end: (count) => void apply(next, outlet, done, "number", count + chars),
  };
}

function keys(step: Step, outlet: Outlet, done: Done, kind: Kind): Contents {
  const array = construct("array", step, outlet);
  const close = closing(array, done);
  if (kind === "array") return { child: (at) => void array.take("number", at as number), end: close };

  const { budget } = outlet;
  const names: string[] = [];
  let spent = 0;
  const contents = {
    satisfied: false,
    child(key: Key): undefined {
      const name = keptName(key);
      if (names.includes(name)) return;
      const cost = byteLength(name) + KEY_OVERHEAD_BYTES;
      contents.satisfied = cost > budget.left;
      if (contents.satisfied) return void outlet.fail(TOO_MUCH_HELD);
      budget.left -= cost;
      spent += cost;
      names.push(name);
    },
    end(): void {
      budget.left += spent;
      for (const name of names.sort(compareChars)) show(name, (kind) => array.take(kind));
      close();
    },
  };
  return contents;
}

function branch(
  step: StepOf<"comma" | "object">,
  outlet: Outlet,
  done: Done,
  kind: Kind,
  value?: Scalar,
): Contents | undefined {
  let branches;
  if (step.kind === "comma") {
    const visit = visitor(step.next, outlet);
    branches = new Branches(
      outlet,
      () => visit,
      () => done?.(),
    );
  } else {
    const object = construct("object", step, outlet);
    branches = new Branches(outlet, (at) => object.child(step.names[at]), closing(object, done));
  }
  return branches.run(step.branches.length, (at, to, over) => apply(step.branches[at], to, over, kind, value));
}

/** Where the filter's one value goes. */
export interface Answer {
  take(kind: Kind, value?: Scalar): Contents | undefined;
  readonly isFull: boolean;
}

/** Runs a filter over a document. One that can give several outputs gives an array of them, as `[filter]` would. */
export function jqReader(filter: Filter, answer: Answer): Reader {
  const outlet: Outlet = {
    budget: { left: MAX_HELD_BYTES },
    take: (kind, value) => answer.take(kind, value),
    fail(reason) {
      if (answer.isFull) return;
      const hint = 'Mode "outline" shows the shape. Ask for less, and for fields in the order of the document.';
      throw new Failure("ExtractionFailed", `The jq filter failed: ${reason}.`, hint);
    },
  };
  let isKnown = false;
  const whole: Filter = givesMany(filter) ? { kind: "array", inner: filter } : filter;
  // An answer that took the whole document waits for its end, to see that nothing follows.
  return new JsonParser(
    visitor(whole, outlet, () => (isKnown = true)),
    (depth) => answer.isFull || (isKnown && depth > 0),
  );
}
