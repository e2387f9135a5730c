// The grammar's terms: literals, strings, constructions, `if` and `try`.
import { quote } from "../../../base/failure";
import { invalidFilter } from "../errors";
import { FALSE, findBuiltin, NULL, type Ref, TRUE } from "../heap";
import { parseDefinition, parseReduce } from "./bindings";
import { parseCall, variableNamed } from "./calls";
import { addParts, LOOSEST, type Parsing, type Then, TIGHTEST } from "./parsing";
import { keepingOutputs } from "./rewrites";
import { isDigit, isLetter } from "./scanner";

const CLOSING_WORDS = Object.freeze("then elif else end as catch and or".split(" "));

export function isField(token: string): boolean {
  return token[0] === "." && isLetter(token[1]);
}

/** `.a.b?.c` after `target`. */
export function parseFields(parsing: Parsing, target: Ref): void {
  const { build, heap, scanner } = parsing;
  const mark = heap.stack;
  build.pushStages(target);
  const nextField = (): void => {
    heap.push(build.child(heap.string(scanner.take().slice(1)), scanner.accept("?")));
    if (isField(scanner.token)) parsing.nextRule = nextField;
    else parsing.operand = build.popPipe(mark);
  };
  return nextField();
}

/** A string, whose interpolations are written in `format`. */
export function parseString(parsing: Parsing, format: string, then: Then): void {
  const { build, heap, scanner } = parsing;
  const parts: Ref[] = [];
  const readOn = (opener: string): void => {
    if (scanner.token !== opener) throw scanner.unexpected();
    const text = scanner.readText(heap);
    const isLast = scanner.take() === '"';
    if (heap.lengthOf(text) || (isLast && !parts.length)) parts.unshift(build.literal(text));
    if (isLast) return then(parts.length > 1 ? build.apply("_concatenate", parts) : parts[0]);
    return parsing.want((value) => {
      parts.unshift(build.apply(`${format}/0`, [value]));
      return readOn(")");
    });
  };
  return readOn('"');
}

function parseFormat(parsing: Parsing): void {
  const { build, scanner } = parsing;
  const format = scanner.take();
  if (findBuiltin(`${format}/0`) < 0) throw invalidFilter(`uses ${quote(format)}, which is not supported`);
  if (scanner.token === '"') return parseString(parsing, format, (string) => (parsing.operand = string));
  parsing.operand = build.apply(`${format}/0`, [build.identity]);
}

/** After `{`. */
function parseObject(parsing: Parsing): void {
  const { build, heap, scanner } = parsing;
  const parts: Ref[] = [];
  const addMember = (key: Ref, value: Ref): void => {
    addParts(parts, key, value);
    if (scanner.token !== "}") scanner.expect(",");
    parsing.nextRule = nextMember;
  };
  const afterKey = (key: Ref): void => {
    if (scanner.accept(":")) return parsing.want((value) => addMember(key, value), LOOSEST, true);
    return addMember(key, build.index(build.identity, key, false));
  };
  const nextMember = (): void => {
    const { token } = scanner;
    if (token === '"') return parseString(parsing, "@text", afterKey);
    if (isLetter(token[0])) return afterKey(build.literal(heap.string(scanner.take())));
    if (token[0] === "$") {
      const variable = variableNamed(parsing, scanner.take());
      return scanner.token === ":"
        ? afterKey(variable)
        : addMember(build.literal(heap.string(token.slice(1))), variable);
    }
    if (scanner.accept("}")) return void (parsing.operand = build.apply("_object", parts));
    scanner.expect("(");
    return parsing.want((key) => {
      scanner.expect(")");
      if (scanner.token !== ":") throw scanner.unexpected();
      return afterKey(key);
    });
  };
  return nextMember();
}

/** After `if`. The conditions and their branches wait on the filter's own stack. */
function parseIf(parsing: Parsing): void {
  const { build, heap, scanner } = parsing;
  const mark = heap.stack;
  const finish = (otherwise: Ref): void => {
    scanner.expect("end");
    otherwise = keepingOutputs(build, otherwise);
    while (heap.stack < mark) {
      const then = heap.pop();
      otherwise = build.choose(heap.pop(), then, otherwise);
    }
    parsing.operand = otherwise;
  };
  const afterBranch = (branch: Ref): void => {
    heap.push(keepingOutputs(build, branch));
    if (scanner.accept("elif")) return parsing.want(afterCondition);
    return scanner.accept("else") ? parsing.want(finish) : finish(build.identity);
  };
  const afterCondition = (condition: Ref): void => {
    heap.push(condition);
    scanner.expect("then");
    return parsing.want(afterBranch);
  };
  return parsing.want(afterCondition);
}

function parseTry(parsing: Parsing): void {
  const { build, scanner } = parsing;
  return parsing.wantRest((body) => {
    if (!scanner.accept("catch")) parsing.operand = build.attempt(body);
    else parsing.wantRest((handler) => (parsing.operand = build.attempt(body, handler)), TIGHTEST);
  }, TIGHTEST);
}

function parseBracketed(parsing: Parsing, closer: ")" | "]"): void {
  const { build, scanner } = parsing;
  const close = (inner: Ref): void => {
    scanner.expect(closer);
    parsing.operand = closer === "]" ? build.collect(inner) : inner;
  };
  return closer === "]" && scanner.token === closer ? close(build.empty) : parsing.want(close);
}

/** After a `.` that begins a term. */
function parseDot(parsing: Parsing): void {
  const { build, scanner } = parsing;
  if (scanner.token !== '"') return void (parsing.operand = build.identity);
  return parseString(
    parsing,
    "@text",
    (key) => (parsing.operand = build.index(build.identity, key, scanner.accept("?"))),
  );
}

function parseWord(parsing: Parsing, word: string): void {
  if (word === "if") return parseIf(parsing);
  if (word === "try") return parseTry(parsing);
  if (word === "def") return parseDefinition(parsing);
  if (word === "reduce" || word === "foreach") return parseReduce(parsing, word === "foreach");
  const constant = word === "null" ? NULL : word === "true" ? TRUE : word === "false" ? FALSE : undefined;
  if (!constant) return parseCall(parsing, word);
  parsing.operand = parsing.build.literal(constant);
}

export function parseTerm(parsing: Parsing): void {
  const { build, heap, scanner } = parsing;
  const { token } = scanner;
  if (isField(token)) return parseFields(parsing, build.identity);
  if (isLetter(token[0]) && !CLOSING_WORDS.includes(token)) return parseWord(parsing, scanner.take());
  if (token === '"') return parseString(parsing, "@text", (string) => (parsing.operand = string));
  if (token[0] === "@") return parseFormat(parsing);
  if (scanner.accept(".")) return parseDot(parsing);
  if (scanner.accept("..")) return void (parsing.operand = parsing.descent ||= build.descent(parsing.newId()));
  if (scanner.accept("(")) return parseBracketed(parsing, ")");
  if (scanner.accept("[")) return parseBracketed(parsing, "]");
  if (scanner.accept("{")) return parseObject(parsing);
  if (scanner.accept("-"))
    return parsing.wantRest((term) => (parsing.operand = build.apply("_negate", [term])), TIGHTEST);
  if (token[0] === "$") parsing.operand = variableNamed(parsing, scanner.take());
  else if (!isDigit(token[token[0] === "." ? 1 : 0])) throw scanner.unexpected();
  else parsing.operand = build.literal(heap.number(scanner.take()));
}
