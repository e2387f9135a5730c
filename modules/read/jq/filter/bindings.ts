// The rules that bring in names: `as` with its patterns, `reduce`, `foreach` and `def`.
import { invalidFilter } from "../errors";
import { NONE, type Ref, small } from "../heap";
import { addParts, BINDING_POWER, type Name, type Parsing } from "./parsing";
import { bindStreaming } from "./rewrites";
import { isLetter } from "./scanner";

/** A pattern names the whole value `id`. `parts` has, in turn, the id of each part and the node that gets it. */
interface Pattern {
  readonly id: Ref;
  readonly parts: readonly Ref[];
}

function isVariable(token: string): boolean {
  return token[0] === "$" && token.length > 1;
}

function takeKey({ scanner, heap }: Parsing): Ref {
  if (isLetter(scanner.token[0]) || isVariable(scanner.token)) return heap.string(scanner.take().replace("$", ""));
  if (scanner.token !== '"') throw scanner.unexpected();
  const key = scanner.readText(heap);
  scanner.expect('"');
  return key;
}

/** Declares the pattern's variables. For each bracket that is open, the heap's stack has its id and next index. */
function parsePattern(parsing: Parsing): Pattern {
  const { build, heap, scanner } = parsing;
  const { words, stack: mark } = heap;
  const parts: Ref[] = [];
  do {
    let source = NONE;
    let name = "";
    if (heap.stack < mark) {
      const isInObject = words[heap.stack] === NONE;
      if (isInObject && isVariable(scanner.token)) name = scanner.token;
      const key = isInObject ? takeKey(parsing) : words[heap.stack]++;
      source = build.pipe(build.variable(words[heap.stack + 1]), build.child(key));
      if (isInObject && !name) scanner.expect(":");
    }
    if (!name && isVariable(scanner.token)) name = scanner.take();
    const id = name ? parsing.declare(name).id : parsing.newId();
    addParts(parts, id, source);
    if (!name) {
      if (scanner.token !== "[" && scanner.token !== "{") throw scanner.unexpected();
      heap.push(id);
      heap.push(scanner.take() === "[" ? small(0) : NONE);
      continue;
    }
    while (heap.stack < mark && scanner.accept(words[heap.stack] === NONE ? "}" : "]")) heap.stack += 2;
    if (heap.stack < mark) scanner.expect(",");
  } while (heap.stack < mark);
  return { id: parts[0], parts: parts.slice(2) };
}

function bindParts({ build }: Parsing, { parts }: Pattern, body: Ref): Ref {
  for (let at = parts.length - 2; at >= 0; at -= 2) body = build.bind(parts[at], parts[at + 1], body);
  return body;
}

/** After `source as`. A constant is put in where it is used. */
export function parseBinding(parsing: Parsing, source: Ref): void {
  const { names } = parsing;
  const pattern = parsePattern(parsing);
  const isConstant = !pattern.parts.length && parsing.build.constantOf(source);
  if (isConstant) (parsing.names as Name).node = source;
  parsing.scanner.expect("|");
  return parsing.wantRest((body) => {
    parsing.names = names;
    parsing.operand = isConstant
      ? body
      : bindStreaming(parsing.build, pattern.id, source, bindParts(parsing, pattern, body));
  });
}

/** After the `as` of `reduce` or `foreach`. The pattern's variables are not known in the start value. */
function parseReduceSteps(parsing: Parsing, source: Ref, isForeach: boolean): void {
  const { build, scanner, names } = parsing;
  const pattern = parsePattern(parsing);
  const innerNames = parsing.names;
  let start = NONE;
  let update = NONE;
  const finish = (extract: Ref): void => {
    scanner.expect(")");
    parsing.names = names;
    parsing.operand = build.reduce(pattern.id, source, start, update, extract && bindParts(parsing, pattern, extract));
  };
  const afterUpdate = (node: Ref): void => {
    update = bindParts(parsing, pattern, node);
    return isForeach && scanner.accept(";") ? parsing.want(finish) : finish(isForeach ? build.identity : NONE);
  };
  parsing.names = names;
  scanner.expect("(");
  return parsing.want((node) => {
    start = node;
    scanner.expect(";");
    parsing.names = innerNames;
    return parsing.want(afterUpdate);
  });
}

export function parseReduce(parsing: Parsing, isForeach: boolean): void {
  return parsing.want((source) => {
    parsing.scanner.expect("as");
    return parseReduceSteps(parsing, source, isForeach);
  }, BINDING_POWER);
}

function parseParameters({ scanner }: Parsing): string[] {
  const parameters: string[] = [];
  if (!scanner.accept("(")) return parameters;
  do {
    if (!isLetter(scanner.token[0]) && !isVariable(scanner.token)) throw scanner.unexpected();
    parameters.push(scanner.take());
  } while (scanner.accept(";"));
  scanner.expect(")");
  return parameters;
}

/** A parameter is a function, and `$x` is also a variable that holds each output of `x`. */
function declareParameters(parsing: Parsing, parameters: readonly string[]): Pattern {
  const ids: Ref[] = [];
  const parts: Ref[] = [];
  for (const parameter of parameters) ids.push(parsing.declare(`${parameter.replace("$", "")}/0`).id);
  for (let at = 0; at < ids.length; at++) {
    if (isVariable(parameters[at])) parts.push(parsing.declare(parameters[at]).id, parsing.build.call(ids[at], 0, []));
  }
  return { id: NONE, parts };
}

/** After `def`. A function that has no parameters and does not call itself is put in where it is used. */
export function parseDefinition(parsing: Parsing): void {
  const { build, scanner, names } = parsing;
  if (!isLetter(scanner.token[0])) throw invalidFilter("has a def without a name");
  const word = scanner.take();
  const parameters = parseParameters(parsing);
  scanner.expect(":");
  const name = parsing.declare(`${word}/${parameters.length}`);
  const variables = declareParameters(parsing, parameters);
  return parsing.want((node) => {
    const definition = bindParts(parsing, variables, node);
    scanner.expect(";");
    parsing.names = name;
    name.unevenness = build.unevenness(definition);
    if (!name.isCalled && !parameters.length) name.node = definition;
    return parsing.wantRest((body) => {
      parsing.names = names;
      parsing.operand = name.node ? body : build.define(name.id, parameters.length, definition, body);
    });
  });
}
