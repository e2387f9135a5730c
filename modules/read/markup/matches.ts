import type { Sink } from "../../base/stage";
import { encodeUtf8 } from "../../base/text/utf8";
import type { Reading, TextOutput } from "../reading";
import { attribute } from "./attributes";
import { withoutControls } from "./characters";
import { VOID } from "./elements";
import type { AttributeTest, Selector } from "./selector";
import { TOKENIZER_BYTES } from "./tokenizer";
import { MAX_DEPTH, NONE, visit, type Visitor } from "./tree";

export const SELECTOR_BYTES = TOKENIZER_BYTES;
const LONG_ATTRIBUTE = 'An attribute was too long, and was left out. Mode "raw" has it.';

/** Writes the HTML of each match on a line of its own. A match inside a match is not repeated. */
export function selectorReader(output: TextOutput, selector: Selector, reading: Reading): Sink {
  return visit(new Matches(output, selector, reading), reading.space);
}

class Matches implements Visitor {
  done = false;
  /** By depth, a bit for each step that the parent satisfies, and for each that any ancestor does. */
  private readonly byParent = new Int32Array(MAX_DEPTH + 1);
  private readonly byAncestor = new Int32Array(MAX_DEPTH + 1);
  private matchDepth = NONE;
  private separator = "";
  private isShortened = false;

  constructor(
    private readonly output: TextOutput,
    private readonly steps: Selector,
    private readonly reading: Reading,
  ) {}

  open(name: string, _kind: number, source: string, depth: number): boolean {
    if (this.matchDepth < NONE) this.write(`<${source}>`);
    else if (this.matches(name, source, depth)) {
      this.matchDepth = depth;
      this.write(`${this.separator}<${source}>`);
      this.separator = "\n";
    }
    if (this.isShortened && this.matchDepth < NONE) this.reading.hint(LONG_ATTRIBUTE);
    this.isShortened = false;
    return true;
  }

  dropped(): void {
    this.isShortened = true;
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
    this.done = !this.output.writeBytes(encodeUtf8(withoutControls(text)));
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
