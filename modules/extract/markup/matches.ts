import type { Output, Reader } from "../reader";
import { attribute, withoutDropped } from "./attributes";
import { VOID } from "./elements";
import type { AttributeTest, Selector } from "./selector";
import { MAX_DEPTH, NONE, visit, type Visitor } from "./tree";

/** Writes the HTML of each match on a line of its own. A match inside a match is not repeated. */
export function selectorReader(output: Output, selector: Selector): Reader {
  return visit(new Matches(output, selector));
}

class Matches implements Visitor {
  done = false;
  /** By depth, a bit for each step that the parent satisfies, and for each that any ancestor does. */
  private readonly byParent = new Int32Array(MAX_DEPTH + 1);
  private readonly byAncestor = new Int32Array(MAX_DEPTH + 1);
  private matchDepth = NONE;
  private separator = "";

  constructor(
    private readonly output: Output,
    private readonly steps: Selector,
  ) {}

  open(name: string, _kind: number, source: string, depth: number): boolean {
    if (this.matchDepth < NONE) this.write(`<${withoutDropped(source)}>`);
    else if (this.matches(name, source, depth)) {
      this.matchDepth = depth;
      this.write(`${this.separator}<${withoutDropped(source)}>`);
      this.separator = "\n";
    }
    return true;
  }

  close(name: string, kind: number, depth: number): void {
    if (this.matchDepth < NONE && !(kind & VOID)) this.write(`</${name}>`);
    if (depth === this.matchDepth) this.matchDepth = NONE;
  }

  text(text: string): void {
    if (this.matchDepth < NONE) this.write(text);
  }

  end(): void {}

  private matches(name: string, source: string, depth: number): boolean {
    const { steps } = this;
    let satisfied = 0;
    for (let i = 0; i < steps.length; i++) {
      const { relation, tag, tests } = steps[i];
      if (tag && tag !== name) continue;
      const earlier = relation === "child" ? this.byParent : this.byAncestor;
      if (relation !== "first" && !(earlier[depth] & (1 << (i - 1)))) continue;
      if (!tests.every((test) => passes(test, attribute(source, test.name)))) continue;
      if ((steps[i + 1]?.relation ?? "first") === "first") return true;
      satisfied |= 1 << i;
    }
    this.byParent[depth + 1] = satisfied;
    this.byAncestor[depth + 1] = satisfied | this.byAncestor[depth];
    return false;
  }

  private write(text: string): void {
    this.done = !this.output.write(text);
  }
}

function passes({ operator, value }: AttributeTest, actual: string | undefined): boolean {
  if (actual === undefined) return false;
  if (!operator) return true;
  if (operator === "=") return actual === value;
  if (operator === "|=") return `${actual}-`.startsWith(`${value}-`);
  if (!value) return false;
  if (operator === "^=") return actual.startsWith(value);
  if (operator === "$=") return actual.endsWith(value);
  if (operator === "*=") return actual.includes(value);
  for (let at = actual.indexOf(value); at >= 0; at = actual.indexOf(value, at + 1)) {
    if ((actual[at - 1] ?? " ") <= " " && (actual[at + value.length] ?? " ") <= " ") return !value.includes(" ");
  }
  return false;
}
