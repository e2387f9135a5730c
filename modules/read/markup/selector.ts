import { Failure, quote } from "../../base/failure";
import { exceeds } from "./characters";

export interface AttributeTest {
  name: string;
  /** Empty when the attribute need only be there. */
  operator: string;
  value: string;
}

/** What one element must be, and how it stands to the step before. */
export interface Step {
  relation: "first" | "descendant" | "child";
  /** Empty for any. */
  tag: string;
  tests: AttributeTest[];
}

/** The steps of every alternative, one after another. */
export type Selector = readonly Step[];

const MAX_SELECTOR = 256;
/** Each step is one bit of a number while matching. */
const MAX_STEPS = 30;
const SUBSET =
  "Use tag, *, .class, #id, [attr] or [attr=value] (also ~= |= ^= $= *=), joined by a space, > or a comma, " +
  `in at most ${MAX_SELECTOR} characters and ${MAX_STEPS} steps. There are no pseudo-classes, sibling combinators or escapes.`;

export function parseSelector(text: string): Selector {
  if (exceeds(text, MAX_SELECTOR)) throw refusal("is too long");
  const token =
    /\s*([>,])\s*|(\s+)|([.#]?)((?:[\w-]|[^\0-\x7f])+)|\*|\[\s*([\w:-]+)\s*(?:([~|^$*]?=)\s*(?:"([^"\\]*)"|'([^'\\]*)'|([^\s"'\\\]]+))\s*)?\]/y;
  const steps: Step[] = [];
  let step: Step | undefined;
  let relation: Step["relation"] = "first";
  for (let rest = text.trim(); rest; token.lastIndex = 0) {
    const match = token.exec(rest);
    const [whole, combinator, space, sigil, word, name, operator = "", ...values] = match ?? [];
    const isTag = whole === "*" || sigil === "";
    if (!whole || (step ? isTag : combinator)) throw refusal(`is not understood from ${quote(rest)}`);
    rest = rest.slice(whole.length);
    if (combinator || space) {
      relation = space ? "descendant" : combinator === ">" ? "child" : "first";
      step = undefined;
      continue;
    }
    if (!step) steps.push((step = { relation, tag: "", tests: [] }));
    if (isTag) step.tag = word?.toLowerCase() ?? "";
    else if (sigil === ".") step.tests.push({ name: "class", operator: "~=", value: word });
    else if (sigil === "#") step.tests.push({ name: "id", operator: "=", value: word });
    else step.tests.push({ name: name.toLowerCase(), operator, value: values.join("") });
  }
  if (!step) throw refusal(steps.length ? "ends with a combinator" : "is empty");
  if (steps.length > MAX_STEPS) throw refusal("has too many steps");
  return steps;
}

function refusal(why: string): Failure {
  return new Failure("InvalidInput", `The selector ${why}.`, SUBSET);
}
