// A parsed filter is a tree of records in its own heap. A node's tag is its kind, and its first field its traits.
import { FIRST_FREE_TAG, type Heap, type Ref } from "../values/heap";

/** `.` */
export const IDENTITY = FIRST_FREE_TAG;
/** CONSTANT */
export const LITERAL = IDENTITY + 1;
/** ID */
export const VARIABLE = IDENTITY + 2;
/** `.a` or `.[3]`: KEY, IS_OPTIONAL */
export const CHILD = IDENTITY + 3;
/** `.[2:5]`, with small integers or nulls: FROM, IS_OPTIONAL, TO */
export const SLICE = IDENTITY + 4;
/** `.[]` and its kin: YIELDS, IS_OPTIONAL */
export const ITERATE = IDENTITY + 5;
/** LEFT, which is no pipe itself, and RIGHT */
export const PIPE = IDENTITY + 6;
/** LEFT, RIGHT */
export const COMMA = IDENTITY + 7;
/** `//`: LEFT, RIGHT */
export const ALTERNATIVE = IDENTITY + 8;
/** LEFT is tried, and RIGHT is the handler. */
export const TRY = IDENTITY + 9;
/** CONDITION, THEN, ELSE */
export const IF = IDENTITY + 10;
/** `as`: ID, SOURCE, BODY */
export const BIND = IDENTITY + 11;
/** A built-in function of values: BUILTIN, then from ARGUMENTS on its arguments, in the order of evaluation. */
export const APPLY = IDENTITY + 12;
/** Makes one value of all outputs, as `[…]` and `max_by` do: FOLD_KIND, SOURCE, BY */
export const FOLD = IDENTITY + 13;
/** COUNT, SOURCE */
export const LIMIT = IDENTITY + 14;
/** ID, SOURCE, UPDATE, START, and for `foreach` EXTRACT */
export const REDUCE = IDENTITY + 15;
/** ID, DEFINITION, BODY, and the number of PARAMETERS, which have the ids that follow. */
export const DEFINE = IDENTITY + 16;
/** ID, ARGUMENTS */
export const CALL = IDENTITY + 17;
/** `path(f)`: SOURCE, after one unused field */
export const PATH = IDENTITY + 18;
export const EMPTY = IDENTITY + 19;
/** Writes its input to the answer, and gives nothing. */
export const EMIT = IDENTITY + 20;
export const LAST_NODE_TAG = EMIT;

// Where in a node each field lies.
export const TRAITS = 1;
export const CONSTANT = 2;
export const ID = 2;
export const KEY = 2;
export const FROM = 2;
export const YIELDS = 2;
export const LEFT = 2;
export const CONDITION = 2;
export const BUILTIN = 2;
export const FOLD_KIND = 2;
export const COUNT = 2;
export const IS_OPTIONAL = 3;
export const RIGHT = 3;
export const THEN = 3;
export const SOURCE = 3;
export const DEFINITION = 3;
export const ARGUMENTS = 3;
export const TO = 4;
export const ELSE = 4;
export const BODY = 4;
export const BY = 4;
export const UPDATE = 4;
export const START = 5;
export const PARAMETERS = 5;
export const EXTRACT = 6;

// Traits.
export const MAY_GIVE_MANY = 1;
export const MAY_GIVE_NONE = 2;
export const UNEVEN = MAY_GIVE_MANY | MAY_GIVE_NONE;
/** It gives one value, which the machine can work out on the spot. */
export const IS_SIMPLE = 4;

// What ITERATE yields. Like the kinds of fold, they are small integers.
export const VALUES = -1;
/** The same, but of arrays only. */
export const ELEMENTS = -2;
export const KEYS = -3;
export const ENTRIES = -4;

// The kinds of FOLD.
export const COLLECT = -1;
export const SUM = -2;
export const LAST = -3;
export const MIN = -4;
export const MAX = -5;
export const SORT = -6;
export const UNIQUE = -7;
export const GROUP = -8;

export function hasTrait({ words }: Heap, node: Ref, trait: number): boolean {
  return (words[node + TRAITS] & trait) !== 0;
}

export function firstStage(heap: Heap, node: Ref): Ref {
  return heap.tagOf(node) === PIPE ? heap.words[node + LEFT] : node;
}

/** What follows the first stage, if anything does. */
export function laterStages(heap: Heap, node: Ref): Ref {
  return heap.tagOf(node) === PIPE ? heap.words[node + RIGHT] : 0;
}

export function isCollect(heap: Heap, node: Ref): boolean {
  return heap.tagOf(node) === FOLD && heap.words[node + FOLD_KIND] === COLLECT;
}

export function isIterateValues(heap: Heap, node: Ref): boolean {
  return heap.tagOf(node) === ITERATE && heap.words[node + YIELDS] === VALUES;
}
