// A parsed filter is a tree of records in its own heap. A node's tag is its kind, and its first field its traits.
// core/jq/jq-program.h has the same numbers.
import { FIRST_FREE_TAG, type Heap, type Ref } from "../heap";

const FIRST = FIRST_FREE_TAG;

export const Node = Object.freeze({
  /** `.` */
  IDENTITY: FIRST,
  /** CONSTANT */
  LITERAL: FIRST + 1,
  /** ID */
  VARIABLE: FIRST + 2,
  /** `.a` or `.[3]`: KEY, IS_OPTIONAL */
  CHILD: FIRST + 3,
  /** `.[2:5]`, with small integers or nulls: FROM, IS_OPTIONAL, TO */
  SLICE: FIRST + 4,
  /** `.[]` and its kin: YIELDS, IS_OPTIONAL */
  ITERATE: FIRST + 5,
  /** LEFT, which is no pipe itself, and RIGHT */
  PIPE: FIRST + 6,
  /** LEFT, RIGHT */
  COMMA: FIRST + 7,
  /** `//`: LEFT, RIGHT */
  ALTERNATIVE: FIRST + 8,
  /** LEFT is tried, and RIGHT is the handler. */
  TRY: FIRST + 9,
  /** CONDITION, THEN, OTHERWISE */
  IF: FIRST + 10,
  /** `as`: ID, SOURCE, BODY */
  BIND: FIRST + 11,
  /** A built-in function of values: BUILTIN, then from ARGUMENTS on its arguments, in the order of evaluation. */
  APPLY: FIRST + 12,
  /** Makes one value of all outputs, as `[…]` and `max_by` do: FOLD_KIND, SOURCE, BY */
  FOLD: FIRST + 13,
  /** COUNT, SOURCE */
  LIMIT: FIRST + 14,
  /** ID, SOURCE, UPDATE, START, and for `foreach` EXTRACT */
  REDUCE: FIRST + 15,
  /** ID, DEFINITION, BODY, and the number of PARAMETERS, which have the ids that follow. */
  DEFINE: FIRST + 16,
  /** ID, ARGUMENTS */
  CALL: FIRST + 17,
  /** `path(f)`: SOURCE, after one unused field */
  PATH: FIRST + 18,
  EMPTY: FIRST + 19,
  /** Writes its input to the answer, and gives nothing. */
  EMIT: FIRST + 20,

  // Where in a node each field lies.
  TRAITS: 1,
  CONSTANT: 2,
  ID: 2,
  KEY: 2,
  FROM: 2,
  YIELDS: 2,
  LEFT: 2,
  CONDITION: 2,
  BUILTIN: 2,
  FOLD_KIND: 2,
  COUNT: 2,
  IS_OPTIONAL: 3,
  RIGHT: 3,
  THEN: 3,
  SOURCE: 3,
  DEFINITION: 3,
  ARGUMENTS: 3,
  TO: 4,
  OTHERWISE: 4,
  BODY: 4,
  BY: 4,
  UPDATE: 4,
  START: 5,
  PARAMETERS: 5,
  EXTRACT: 6,

  // Traits.
  MAY_GIVE_MANY: 1,
  MAY_GIVE_NONE: 2,
  UNEVEN: 1 | 2,
  /** It gives one value, which the machine can work out on the spot. */
  IS_SIMPLE: 4,

  // What ITERATE yields. Like the kinds of fold, they are small integers.
  VALUES: -1,
  /** The same, but of arrays only. */
  ELEMENTS: -2,
  KEYS: -3,
  ENTRIES: -4,

  // The kinds of FOLD.
  COLLECT: -1,
  SUM: -2,
  LAST: -3,
  MIN: -4,
  MAX: -5,
  SORT: -6,
  UNIQUE: -7,
  GROUP: -8,
  /** Each output is a key and an item. */
  SORT_PAIRS: -9,
});

export function hasTrait({ words }: Heap, node: Ref, trait: number): boolean {
  return (words[node + Node.TRAITS] & trait) !== 0;
}

export function firstStage(heap: Heap, node: Ref): Ref {
  return heap.tagOf(node) === Node.PIPE ? heap.words[node + Node.LEFT] : node;
}

/** What follows the first stage, if anything does. */
export function laterStages(heap: Heap, node: Ref): Ref {
  return heap.tagOf(node) === Node.PIPE ? heap.words[node + Node.RIGHT] : 0;
}

export function isCollect(heap: Heap, node: Ref): boolean {
  return heap.tagOf(node) === Node.FOLD && heap.words[node + Node.FOLD_KIND] === Node.COLLECT;
}

export function isIterateValues(heap: Heap, node: Ref): boolean {
  return heap.tagOf(node) === Node.ITERATE && heap.words[node + Node.YIELDS] === Node.VALUES;
}
