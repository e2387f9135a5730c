// The grammar's operators, and the loop that runs its rules.
import { invalidFilter } from "../errors";
import { FALSE, type Heap, NONE, NULL, type Ref, TRUE } from "../heap";
import { parseBinding } from "./bindings";
import { expand } from "./calls";
import { Node } from "./nodes";
import { BINDING_POWER, COMMA_POWER, LOOSEST, Parsing, PIPE_POWER } from "./parsing";
import { keepingOutputs, popRewrittenPipe } from "./rewrites";
import { isField, parseFields, parseString, parseTerm } from "./terms";

const MAX_FILTER_CHARS = 512;

const ALTERNATIVE_POWER = 4;
const ASSIGNMENT_POWER = 5;
const COMPARISON_POWER = 8;
/** By power. */
const OPERATORS = Object.freeze(
  ["", "|", ",", "as", "//", "= |= += -= *= /= %= //=", "or", "and", "== != < <= > >=", "+ -", "* / %"].map(
    (group) => ` ${group} `,
  ),
);

function powerOf(token: string): number {
  const spaced = ` ${token} `;
  let power = OPERATORS.length - 1;
  while (power > LOOSEST && !OPERATORS[power].includes(spaced)) power--;
  return power;
}

function combine(parsing: Parsing, operator: string, left: Ref, right: Ref): void {
  const { build } = parsing;
  if (powerOf(operator) === ASSIGNMENT_POWER) return expand(parsing, `${operator}/2`, [left, right]);
  if (operator === "and" || operator === "or") {
    const yes = build.literal(TRUE);
    const no = build.literal(FALSE);
    const rest = build.choose(right, yes, no);
    parsing.operand = operator === "and" ? build.choose(left, rest, no) : build.choose(left, yes, rest);
  } else
    parsing.operand =
      operator === "//" ? build.alternative(keepingOutputs(build, left), right) : build.apply(operator, [right, left]);
}

/** A run of pipes or commas waits on the filter's own stack, however long it is. */
function parseRun(parsing: Parsing, operator: string, power: number): void {
  const { build, heap } = parsing;
  const mark = heap.stack;
  const add = (node: Ref): void => {
    if (operator === "|") build.pushStages(node);
    else heap.push(keepingOutputs(build, node));
    if (parsing.scanner.accept(operator)) return parsing.wantRest(add, power);
    if (operator === ",") parsing.operand = build.popCommas(mark);
    else parsing.operand = parsing.isInLibrary ? build.popPipe(mark) : popRewrittenPipe(build, mark, parsing.descent);
  };
  return add(parsing.operand);
}

function parseOperator(parsing: Parsing, power: number): void {
  const { scanner, operand } = parsing;
  if (power === PIPE_POWER || power === COMMA_POWER) return parseRun(parsing, scanner.token, power);
  const operator = scanner.take();
  if (power === BINDING_POWER) return parseBinding(parsing, operand);
  return parsing.wantRest(
    (right) => {
      const isUnchainable = power === ASSIGNMENT_POWER || power === COMPARISON_POWER;
      if (isUnchainable && powerOf(scanner.token) === power) throw scanner.unexpected();
      return combine(parsing, operator, operand, right);
    },
    power === ALTERNATIVE_POWER ? power - 1 : power,
  );
}

/** After the `[` that follows a term. */
function parseSubscript(parsing: Parsing, target: Ref): void {
  const { build, scanner } = parsing;
  const closeOptional = (): boolean => {
    scanner.expect("]");
    return scanner.accept("?");
  };
  const afterFrom = (from: Ref): void => {
    const slice = (to: Ref): void => void (parsing.operand = build.slice(target, from, to, closeOptional()));
    if (!scanner.accept(":")) parsing.operand = build.index(target, from, closeOptional());
    else if (scanner.token === "]") slice(build.literal(NULL));
    else parsing.want(slice);
  };
  if (scanner.token === "]") parsing.operand = build.pipe(target, build.iterate(Node.VALUES, closeOptional()));
  else if (!scanner.accept(":")) parsing.want(afterFrom);
  else parsing.want((to) => (parsing.operand = build.slice(target, build.literal(NULL), to, closeOptional())));
}

/** After the `.` that follows a term. */
function parseQuotedField(parsing: Parsing, target: Ref): void {
  const { build, scanner } = parsing;
  if (scanner.accept("[")) return parseSubscript(parsing, target);
  return parseString(parsing, "@text", (key) => (parsing.operand = build.index(target, key, scanner.accept("?"))));
}

/** Takes what follows an operand into it, or else hands it to the rule that wanted it. */
function continueOperand(parsing: Parsing): void {
  const { scanner, operand, wanted } = parsing;
  if (isField(scanner.token)) return parseFields(parsing, operand);
  if (scanner.accept("[")) return parseSubscript(parsing, operand);
  if (scanner.accept(".")) return parseQuotedField(parsing, operand);
  if (scanner.accept("?")) return void (parsing.operand = parsing.build.attempt(operand));
  const innermost = wanted[wanted.length - 1];
  const power = powerOf(scanner.token);
  if (power > innermost.power && !(power === COMMA_POWER && innermost.endsAtComma))
    return parseOperator(parsing, power);
  wanted.pop();
  return innermost.then(operand);
}

export function beginParsing(heap: Heap, text: string, now: number | undefined): Parsing {
  if (text.length > MAX_FILTER_CHARS) throw invalidFilter(`is longer than ${MAX_FILTER_CHARS} characters`);
  const parsing = new Parsing(heap, text, now);
  parsing.want(() => parsing.scanner.expect(""));
  return parsing;
}

/** Runs one rule. Once nothing is `wanted`, the filter is in `operand`. Throws `InvalidInput` for one that we cannot run. */
export function parseOn(parsing: Parsing): void {
  const { nextRule } = parsing;
  parsing.nextRule = undefined;
  if (nextRule) nextRule();
  else if (parsing.operand === NONE) parseTerm(parsing);
  else continueOperand(parsing);
}
