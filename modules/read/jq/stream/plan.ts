// Cuts a filter in two: the leading path, which is followed through the document as it streams past, and the rest,
// which the machine runs on each value at the path's end.
import { Builder } from "../filter/builder";
import { firstStage, hasTrait, isCollect, isIterateValues, laterStages, Node } from "../filter/nodes";
import { fromSmall, type Heap, NONE, NULL, type Ref } from "../values/heap";
import { findNeeds } from "./needs";
import { newPlace } from "./places";

/** Each is an object on the script heap. A longer path is followed by the machine. */
const MAX_PATH_STEPS = 10;

/** A step into the member `name`, or into the children in a range. */
export interface PathStep {
  readonly name: Ref;
  readonly from: number;
  readonly to: number;
  /** `.[3]` is an `index`, `.[2:5][]` a `range`, and a `slice` at the filter's end writes its brackets too. */
  readonly kind: "member" | "index" | "each" | "range" | "slice";
  /** The filter from this step on, for a value that the step does not go into. */
  readonly filter: Ref;
}

export interface Plan {
  readonly steps: readonly PathStep[];
  /** The filter after the path, and what it needs. If it is EMIT alone, values are copied to the answer unheld. */
  readonly rest: Ref;
  readonly restPlace: Ref;
  /** Of a value that a step does not go into, only the type is needed. */
  readonly strayPlace: Ref;
  /** The answer is an array of all outputs. */
  readonly givesMany: boolean;
  /** The filter ended in `[…]`, whose brackets are written round what the plan emits for each document. */
  readonly isBracketed: boolean;
}

/** Pushes a filter's stages, with `[f] | .[]` as plain `f`. As no `try` lies round these, only the time of an error differs. */
function pushFused(build: Builder, filter: Ref, mark: number): void {
  const { heap } = build;
  for (; filter; filter = laterStages(heap, filter)) {
    const stage = firstStage(heap, filter);
    if (heap.stack < mark && isIterateValues(heap, stage) && isCollect(heap, heap.words[heap.stack])) {
      build.pushStages(heap.words[heap.pop() + Node.SOURCE]);
    } else heap.push(stage);
  }
}

function boundOf(bound: Ref, absent: number): number {
  return bound === NULL ? absent : fromSmall(bound);
}

/** The step that the filter begins with, if it can be taken in the document. */
function firstStep(heap: Heap, filter: Ref): PathStep | undefined {
  const { words } = heap;
  const stage = firstStage(heap, filter);
  if (isIterateValues(heap, stage)) return { kind: "each", name: NONE, from: 0, to: Infinity, filter };
  if (heap.tagOf(stage) === Node.CHILD) {
    const key = words[stage + Node.KEY];
    if (key > 0) return { kind: "member", name: key, from: 0, to: 0, filter };
    return fromSmall(key) < 0
      ? undefined
      : { kind: "index", name: NONE, from: fromSmall(key), to: fromSmall(key) + 1, filter };
  }
  if (heap.tagOf(stage) !== Node.SLICE) return undefined;
  const from = boundOf(words[stage + Node.FROM], 0);
  const to = boundOf(words[stage + Node.TO], Infinity);
  const following = firstStage(heap, laterStages(heap, filter));
  const kind = isIterateValues(heap, following) ? "range" : "slice";
  if (from < 0 || to <= from || (kind === "slice" && heap.tagOf(following) !== Node.EMIT)) return undefined;
  return { kind, name: NONE, from, to, filter };
}

export function makePlan(heap: Heap, filter: Ref): Plan {
  const build = new Builder(heap);
  const mark = heap.stack;
  pushFused(build, filter, mark);
  const isBracketed = !build.unevenness(filter) && isCollect(heap, heap.words[heap.stack]);
  if (isBracketed) pushFused(build, heap.words[heap.pop() + Node.SOURCE], mark);
  let rest = build.popPipe(mark, build.emit());

  const steps: PathStep[] = [];
  for (let step; steps.length < MAX_PATH_STEPS && (step = firstStep(heap, rest));) {
    steps.push(step);
    rest = laterStages(heap, step.kind === "range" ? laterStages(heap, rest) : rest);
  }
  // Keys and entries are no step, but a fold of them is a tap. This one gets no items, as EMIT gives none.
  if (heap.tagOf(firstStage(heap, rest)) === Node.ITERATE) rest = build.fold(Node.LAST, rest);
  const givesMany = hasTrait(heap, filter, Node.MAY_GIVE_MANY);
  return { steps, rest, restPlace: findNeeds(heap, rest), strayPlace: newPlace(heap), givesMany, isBracketed };
}
