// What a name means: the filter's own definition, a form that has a node, a built-in function, or the library's text.
import { quote } from "../../../base/failure";
import { invalidFilter } from "../errors";
import { findBuiltin, NONE, type Ref, small, STRING, takesInput, TRUE } from "../heap";
import { findDefinition } from "./library";
import { Node } from "./nodes";
import { addParts, type Parsing } from "./parsing";
import { Scanner } from "./scanner";

/** By the negative of each kind. */
const FOLDS = Object.freeze(["", "", "_sum/2", "_last/2", "_min/2", "_max/2", "_sort/2", "_unique/2", "_group/2"]);
const ITERATIONS = Object.freeze(["", "", "_elements/0", "_keys/0", "_entries/0"]);

function unknown(name: string): Error {
  return invalidFilter(`uses ${quote(name)}, which is not defined here`);
}

export function variableNamed(parsing: Parsing, name: string): Ref {
  const found = parsing.find(name);
  if (!found) throw unknown(name);
  return found.node ?? parsing.build.variable(found.id);
}

/** `del(.a, .b)` need not hold the members that it deletes. */
function deleteMembers({ build, heap }: Parsing, paths: Ref): Ref {
  const { words, stack: mark } = heap;
  for (let rest = paths; rest;) {
    const isLast = heap.tagOf(rest) !== Node.COMMA;
    const path = isLast ? rest : words[rest + Node.LEFT];
    const isField = heap.tagOf(path) === Node.CHILD && heap.tagOf(words[path + Node.KEY]) === STRING;
    if (!isField || words[path + Node.IS_OPTIONAL] === TRUE) {
      heap.stack = mark;
      return NONE;
    }
    heap.push(words[path + Node.KEY]);
    rest = isLast ? NONE : words[rest + Node.RIGHT];
  }
  return build.apply("_without/1", [build.literal(heap.popArray(mark)), build.identity]);
}

function specialForm(parsing: Parsing, name: string, args: readonly Ref[]): Ref {
  const { build, heap, now } = parsing;
  if (FOLDS.includes(name)) return build.fold(-FOLDS.indexOf(name), args[0], args[1]);
  if (ITERATIONS.includes(name)) return build.iterate(-ITERATIONS.indexOf(name));
  switch (name) {
    case "empty/0":
      return build.empty;
    case "path/1":
      return build.path(args[0]);
    case "del/1":
      return deleteMembers(parsing, args[0]);
    case "first/1":
      return build.limit(build.literal(small(1)), args[0], Node.MAY_GIVE_NONE);
    case "_limit/2":
      return build.limit(args[0], args[1]);
    case "now/0":
      if (now === undefined) throw invalidFilter("uses now, and the device's clock is not set");
      return build.literal(heap.number(String(now)));
    default:
      return NONE;
  }
}

/** Parses the library's definition in place of a call, with its parameters standing for the arguments. */
export function expand(parsing: Parsing, name: string, args: readonly Ref[]): void {
  const definition = findDefinition(name);
  if (!definition) throw unknown(name);
  const { build, scanner, names, isInLibrary } = parsing;
  const bound: Ref[] = [];
  parsing.names = undefined;
  parsing.isInLibrary = true;
  parsing.scanner = new Scanner(definition.body);
  for (let at = 0; at < args.length; at++) {
    const parameter = definition.parameters[at];
    if (parameter[0] !== "$") parsing.declare(`${parameter}/0`, args[at]);
    else if (build.constantOf(args[at])) parsing.declare(parameter, args[at]);
    else bound.push(parsing.declare(parameter).id, args[at]);
  }
  return parsing.want((body) => {
    parsing.scanner.expect("");
    for (let at = bound.length - 2; at >= 0; at -= 2) body = build.bind(bound[at], bound[at + 1], body);
    Object.assign(parsing, { scanner, names, isInLibrary, operand: body });
  });
}

function resolve(parsing: Parsing, name: string, args: Ref[]): void {
  const { build } = parsing;
  const own = parsing.find(name);
  if (own) {
    own.isCalled = true;
    parsing.operand = own.node ?? build.call(own.id, own.unevenness ?? 0, args);
    return;
  }
  if (name[0] === "_" && !parsing.isInLibrary) throw unknown(name);
  parsing.operand = specialForm(parsing, name, args);
  if (parsing.operand) return;
  const builtin = findBuiltin(name);
  if (builtin < 0) return expand(parsing, name, args);
  if (takesInput(builtin)) args.unshift(build.identity);
  parsing.operand = build.apply(name, args.reverse());
}

/** After the name of a function. */
export function parseCall(parsing: Parsing, word: string): void {
  const { scanner } = parsing;
  const args: Ref[] = [];
  if (!scanner.accept("(")) return resolve(parsing, `${word}/0`, args);
  const add = (arg: Ref): void => {
    addParts(args, arg);
    if (scanner.accept(";")) return parsing.want(add);
    scanner.expect(")");
    return resolve(parsing, `${word}/${args.length}`, args);
  };
  return parsing.want(add);
}
