// Cuts a filter in two: the leading path, which is followed through the document as it streams past, and the rest,
// which the machine runs on each value at the path's end.
import { Builder } from "./builder";
import { firstStage, hasTrait, isCollect, isIterateValues, laterStages, Node } from "./nodes";
import { fromSmall, type Heap, NONE, NULL, type Ref, TUPLE } from "../heap";
import { Analysis } from "./needs";
import { newPlace } from "./places";

/** A longer path is followed by the machine. */
export const MAX_PATH_STEPS = 10;
const ENDLESS = 0x7fffffff;

// The kinds of step. `.[3]` is an INDEX, `.[2:5][]` a RANGE, and a SLICE at the filter's end writes its brackets too.
export const MEMBER = 0;
export const INDEX = 1;
export const EACH = 2;
export const RANGE = 3;
export const SLICE = 4;

/**
 * A step into the member `name`, or into the children in a range. `filter` is the filter from this step on, for a value
 * that the step does not go into.
 */
type PathStep = [kind: number, name: Ref, from: number, to: number, filter: Ref];

/** The plan's places are complete when the analysis is. */
export interface Planning {
  readonly plan: Ref;
  /** The answer is an array of all outputs. */
  readonly givesMany: boolean;
  readonly analysis: Analysis;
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
  if (isIterateValues(heap, stage)) return [EACH, NONE, 0, ENDLESS, filter];
  if (heap.tagOf(stage) === Node.CHILD) {
    const key = words[stage + Node.KEY];
    if (key > 0) return [MEMBER, key, 0, 1, filter];
    return fromSmall(key) < 0 ? undefined : [INDEX, NONE, fromSmall(key), fromSmall(key) + 1, filter];
  }
  if (heap.tagOf(stage) !== Node.SLICE) return undefined;
  const from = boundOf(words[stage + Node.FROM], 0);
  const to = boundOf(words[stage + Node.TO], ENDLESS);
  const following = firstStage(heap, laterStages(heap, filter));
  const kind = isIterateValues(heap, following) ? RANGE : SLICE;
  if (from < 0 || to <= from || (kind === SLICE && heap.tagOf(following) !== Node.EMIT)) return undefined;
  return [kind, NONE, from, to, filter];
}

/**
 * A plan has the filter after the path, and the place of its input; if that filter is EMIT alone, values are copied to the
 * answer unheld. Then come the place of a value that a step does not go into, of which only the type is needed; whether
 * the filter ended in `[…]`, whose brackets are then written round what is emitted for each document; and the steps.
 */
export function makePlan(heap: Heap, filter: Ref): Planning {
  const build = new Builder(heap);
  const mark = heap.stack;
  pushFused(build, filter, mark);
  const isBracketed = !build.unevenness(filter) && isCollect(heap, heap.words[heap.stack]);
  if (isBracketed) pushFused(build, heap.words[heap.pop() + Node.SOURCE], mark);
  let rest = build.popPipe(mark, build.emit());

  const steps: PathStep[] = [];
  for (let step; steps.length < MAX_PATH_STEPS && (step = firstStep(heap, rest));) {
    steps.push(step);
    rest = laterStages(heap, step[0] === RANGE ? laterStages(heap, rest) : rest);
  }
  // Keys and entries are no step, but a fold of them is a tap. This one gets no items, as EMIT gives none.
  if (heap.tagOf(firstStage(heap, rest)) === Node.ITERATE) rest = build.fold(Node.LAST, rest);
  const restPlace = newPlace(heap);
  const fields = [rest, restPlace, newPlace(heap), Number(isBracketed), steps.length];
  const plan = heap.record(TUPLE, fields.concat(...steps));
  return { plan, givesMany: hasTrait(heap, filter, Node.MAY_GIVE_MANY), analysis: new Analysis(heap, rest, restPlace) };
}
