import { Failure, quote } from "../../capability/failure";

/** One step of a jq pipeline. Its outputs go to `next`. */
export type Step = { next?: Step } & (
  | { readonly kind: "field"; readonly name: string }
  | { readonly kind: "index"; readonly at: number }
  | { readonly kind: "slice"; readonly from: number; readonly to: number }
  | { readonly kind: "iterate" | "keys" | "length" }
  | { readonly kind: "comma"; readonly branches: readonly Filter[] }
  | { readonly kind: "array"; readonly inner: Filter }
  | { readonly kind: "object"; readonly names: readonly string[]; readonly branches: readonly Filter[] }
);

/** A chain of steps; none is `.`. */
export type Filter = Step | undefined;

export const JQ_SUBSET =
  'paths (.a.b, .["key"]), indexes (.[0], .[-1]), slices (.[2:5]), .[], pipes, commas, parentheses, ' +
  "[...] and {a, b: .c} construction, keys and length";

const MAX_FILTER_CHARS = 512;
/** Each step is a few objects on the heap while it runs. */
const MAX_STEPS = 64;
/** Running out of XS's stack is a reboot. These keep a filter within an ESP32-C3's, under TLS. */
const MAX_NESTING = 4;
const MAX_WEIGHT = 8;
/** How many times commas and fields may have one value read. */
const MAX_COPIES = 32;

const TOKEN = /^(?:\.?[A-Za-z_]\w*|-?\d+|"(?:[^"\\]|\\.)*"|\.\.|[^])/u;
const NAME = /^[A-Za-z_]/;
const FIELD = /^\.[A-Za-z_]/;
const INTEGER = /^-?\d/;

function refuse(why: string): Failure {
  return new Failure("InvalidInput", `"jq" ${why}.`, `This jq has ${JQ_SUBSET}. Mode "outline" shows the paths.`);
}

function link(steps: Step[]): Filter {
  for (let i = 1; i < steps.length; i++) steps[i - 1].next = steps[i];
  return steps[0];
}

/** Whether the number of outputs can be other than one. */
export function givesMany(filter: Filter): boolean {
  for (let step = filter; step; step = step.next) if (step.kind === "iterate" || step.kind === "comma") return true;
  return false;
}

function innerFilters(step: Step): readonly Filter[] {
  return "branches" in step ? step.branches : "inner" in step ? [step.inner] : [];
}

/** The stack that a step takes while a value passes through it, in units of about 25 slots. */
function weightOf(step: Step): number {
  const { next } = step;
  switch (step.kind) {
    case "comma":
      return next ? 5 : 2;
    case "object":
      return next ? 4 : 2;
    case "slice":
      return (step.from < 0 || step.to < 0 ? 2 : 0) + (next?.kind === "iterate" ? 1 : 2);
    case "index":
      return step.at < 0 ? 2 : 0;
    case "array":
    case "keys":
      return next ? 2 : 1;
    default:
      return 0;
  }
}

/** The weight of the heaviest way through a filter, and the most copies that it makes of a value. */
function costOf(filter: Filter): { weight: number; copies: number } {
  let weight = 0;
  let copies = 1;
  for (let step = filter; step; step = step.next) {
    const inner = innerFilters(step).map(costOf);
    weight += weightOf(step) + Math.max(0, ...inner.map((cost) => cost.weight));
    copies *= inner.reduce((sum, cost) => sum + cost.copies, 0) || 1;
  }
  return { weight, copies };
}

class FilterParser {
  private token = "";
  private depth = 0;
  private steps = 0;

  constructor(private rest: string) {
    this.take();
  }

  whole(): Filter {
    const steps = this.pipeline(true);
    this.expect("");
    return link(steps);
  }

  private take(): string {
    const { token } = this;
    const rest = this.rest.trimStart();
    this.token = TOKEN.exec(rest)?.[0] ?? "";
    this.rest = rest.slice(this.token.length);
    return token;
  }

  private accept(token: string): boolean {
    if (this.token !== token) return false;
    this.take();
    return true;
  }

  private expect(token: string): void {
    if (!this.accept(token)) throw this.unexpected();
  }

  private unexpected(): Failure {
    return refuse(this.token ? `is not supported from ${quote(this.token + this.rest)} on` : "ends too early");
  }

  private counted(step: Step): Step {
    if (++this.steps > MAX_STEPS) throw refuse(`has more than ${MAX_STEPS} steps`);
    return step;
  }

  private pipeline(withCommas: boolean): Step[] {
    if (this.depth++ > MAX_NESTING) throw refuse(`is nested more than ${MAX_NESTING} levels deep`);
    let steps: Step[] = [];
    do {
      const terms = [this.term()];
      while (withCommas && this.accept(",")) terms.push(this.term());
      steps = steps.concat(terms.length > 1 ? this.counted({ kind: "comma", branches: terms.map(link) }) : terms[0]);
    } while (this.accept("|"));
    this.depth--;
    return steps;
  }

  private term(): Step[] {
    let steps: Step[] = [];
    if (this.accept("(")) {
      steps = this.pipeline(true);
      this.expect(")");
    } else if (this.accept("[")) steps.push(this.counted(this.array()));
    else if (this.accept("{")) steps.push(this.counted(this.object()));
    else if (this.token === "keys" || this.token === "length") {
      steps.push(this.counted({ kind: this.token }));
      this.take();
    } else if (this.accept(".")) {
      if (this.token[0] === '"') steps.push(this.field(this.string()));
    } else if (!FIELD.test(this.token)) throw this.unexpected();

    for (;;) {
      if (FIELD.test(this.token)) steps.push(this.field(this.take().slice(1)));
      else if (this.accept("[")) steps.push(this.subscript());
      else if (!this.accept(".")) return steps;
      else if (this.token !== "[") steps.push(this.field(this.string()));
    }
  }

  private field(name: string): Step {
    return this.counted({ kind: "field", name });
  }

  private string(): string {
    try {
      if (this.token[0] === '"') {
        const text = JSON.parse(this.token);
        this.take();
        return text;
      }
    } catch {
      // Interpolation, or an escape that JSON lacks.
    }
    throw this.unexpected();
  }

  private integer(): number | undefined {
    return INTEGER.test(this.token) ? Number(this.take()) : undefined;
  }

  private subscript(): Step {
    let step: Step;
    if (this.token[0] === '"') step = { kind: "field", name: this.string() };
    else {
      const from = this.integer();
      if (this.accept(":")) {
        const to = this.integer();
        if (from === undefined && to === undefined) throw this.unexpected();
        step = { kind: "slice", from: from ?? 0, to: to ?? Infinity };
      } else step = from === undefined ? { kind: "iterate" } : { kind: "index", at: from };
    }
    this.expect("]");
    return this.counted(step);
  }

  private array(): Step {
    if (this.accept("]")) return { kind: "array", inner: { kind: "comma", branches: [] } };
    const inner = link(this.pipeline(true));
    this.expect("]");
    return { kind: "array", inner };
  }

  private object(): Step {
    const names: string[] = [];
    const branches: Filter[] = [];
    while (!this.accept("}")) {
      const name = NAME.test(this.token) ? this.take() : this.string();
      const branch = this.accept(":") ? link(this.pipeline(false)) : this.field(name);
      if (names.includes(name)) throw refuse(`names the field ${quote(name)} twice`);
      if (givesMany(branch)) throw refuse(`gives the field ${quote(name)} several values; put [ ] round its filter`);
      names.push(name);
      branches.push(branch);
      if (this.token !== "}") this.expect(",");
    }
    return { kind: "object", names, branches };
  }
}

/** Throws `InvalidInput` for anything outside the subset. */
export function parseFilter(text: string): Filter {
  if (text.length > MAX_FILTER_CHARS) throw refuse(`is longer than ${MAX_FILTER_CHARS} characters`);
  const filter = new FilterParser(text).whole();
  const { weight, copies } = costOf(filter);
  if (weight > MAX_WEIGHT) throw refuse("chains too many constructions and slices for this device");
  if (copies > MAX_COPIES) throw refuse(`reads one value more than ${MAX_COPIES} times`);
  return filter;
}
