import { type Heap, type Ref, TUPLE } from "../values/heap";
import { plain } from "../values/values";
import { MATH_FUNCTIONS, MATH_METHODS, OPERATORS } from "./arithmetic";
import type { Native, Natives } from "./builtin";
import { CHANGE_METHODS } from "./changes";
import { COLLECTION_METHODS, CONSTRUCTIONS, SIZE_METHODS } from "./collections";
import { DATE_METHODS } from "./dates";
import { FORMATS } from "./formats";
import { MATCH_FUNCTIONS, MATCH_METHODS } from "./matches";
import { PATH_METHODS } from "./paths";
import { ERROR_FUNCTIONS, TEXT_METHODS } from "./text";

/**
 * How a built-in is called. A `function` gets its arguments. A `method` gets the input first, and a `wrapped` method
 * gets that with its summary or path. A `variadic` one gets a tuple of them all.
 */
type Form = "function" | "method" | "wrapped" | "variadic";

export interface Builtin {
  readonly name: string;
  readonly form: Form;
  readonly run: Native;
}

function listed(form: Form, ...groups: Natives[]): Builtin[] {
  return groups.flatMap((it) => Object.entries(it)).map(([name, run]) => Object.freeze({ name, form, run }));
}

export const BUILTINS: readonly Builtin[] = Object.freeze([
  ...listed("function", OPERATORS, MATH_FUNCTIONS, MATCH_FUNCTIONS, ERROR_FUNCTIONS),
  ...listed(
    "method",
    MATH_METHODS,
    COLLECTION_METHODS,
    CHANGE_METHODS,
    TEXT_METHODS,
    FORMATS,
    DATE_METHODS,
    MATCH_METHODS,
  ),
  ...listed("wrapped", PATH_METHODS, SIZE_METHODS),
  ...listed("variadic", CONSTRUCTIONS),
]);

const NAMES = Object.freeze(BUILTINS.map((it) => it.name));

/** The index in `BUILTINS`, or -1. */
export function findBuiltin(name: string): number {
  return NAMES.indexOf(name);
}

/** The arguments were pushed since `mark`, the first one last. The caller resets the stack. */
export function callBuiltin(heap: Heap, { form, run }: Builtin, mark: number): Ref {
  const { words, stack } = heap;
  for (let at = form === "wrapped" ? stack + 1 : stack; at < mark; at++) words[at] = plain(heap, words[at]);
  if (form === "variadic") return run(heap, heap.popRecord(TUPLE, mark), 0, 0);
  return run(heap, words[stack], words[stack + 1], words[stack + 2]);
}
