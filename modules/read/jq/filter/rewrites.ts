// Other ways to write a filter, which give the same outputs and hold less of a long list.
import { findBuiltin, NONE, type Ref, small, SMALL_LIMIT } from "../heap";
import type { Builder } from "./builder";
import { firstStage, hasTrait, isCollect, isIterateValues, laterStages, Node } from "./nodes";

/** Enough for a list such as `.data.items`. */
const UNROLLED_LEVELS = 3;
/** Of a filter with more, it is not plain to see whether it ignores its input. */
const MAX_PLAIN_PARTS = 400;

/** A limit that is never reached. Like any limit it can be a tap, which keeps the outputs and not the children. */
function unlimited(build: Builder, source: Ref): Ref {
  return build.limit(build.literal(small(SMALL_LIMIT - 1)), source);
}

/** For one of several branches. If it is like `.items[] | select(f) | .id`, only what it gives is held until its turn. */
export function keepingOutputs(build: Builder, branch: Ref): Ref {
  const { heap } = build;
  let list = branch;
  while (list && heap.tagOf(firstStage(heap, list)) === Node.CHILD) list = laterStages(heap, list);
  const each = list && heap.tagOf(firstStage(heap, list)) === Node.ITERATE && laterStages(heap, list);
  return each && !hasTrait(heap, each, Node.MAY_GIVE_MANY) ? unlimited(build, branch) : branch;
}

/** `.. | f` as `f, (.[]? | .. | f)`, a few times over, so that the outer containers need not be held. */
function unrollDescent(build: Builder, descent: Ref, each: Ref): Ref {
  let unrolled = build.pipe(descent, each);
  for (let level = 0; level < UNROLLED_LEVELS; level++) {
    unrolled = build.comma(each, unlimited(build, build.pipe(build.iterate(Node.VALUES, true), unrolled)));
  }
  return unrolled;
}

/** `sort_by(k) | map(f)`, with or without `reverse` between, as a sort of what `f` gives. A slice can then follow it. */
function mapBeforeSorting(build: Builder, sort: Ref, rest: Ref): Ref {
  const { heap } = build;
  const { words } = heap;
  const next = firstStage(heap, rest);
  const isReversed =
    heap.tagOf(next) === Node.APPLY &&
    words[next + Node.BUILTIN] === small(findBuiltin("reverse/0")) &&
    words[next + Node.ARGUMENTS] === build.identity;
  if (isReversed) rest = laterStages(heap, rest);
  const map = rest && firstStage(heap, rest);
  if (!isCollect(heap, map) || !isIterateValues(heap, firstStage(heap, words[map + Node.SOURCE]))) return NONE;
  const each = laterStages(heap, words[map + Node.SOURCE]);
  const later = laterStages(heap, rest);
  if (!each || build.unevenness(each) || !later) return NONE;
  const pairs = build.pipe(words[sort + Node.SOURCE], build.apply("_pair", [each, words[sort + Node.BY]]));
  return build.pipe(build.fold(Node.SORT_PAIRS, pairs), isReversed ? build.pipe(next, later) : later);
}

/** Pipes together the stages that were pushed since `mark`. `descent` is the node of `..`, if there is one. */
export function popRewrittenPipe(build: Builder, mark: number, descent: Ref): Ref {
  const { heap } = build;
  let rest = heap.pop();
  while (heap.stack < mark) {
    const stage = heap.pop();
    const isSort = heap.tagOf(stage) === Node.FOLD && heap.words[stage + Node.FOLD_KIND] === Node.SORT;
    if (stage === descent) rest = unrollDescent(build, descent, rest);
    else rest = (isSort && mapBeforeSorting(build, stage, rest)) || build.pipe(stage, rest);
  }
  return rest;
}

function isSelect(build: Builder, node: Ref): boolean {
  const { words } = build.heap;
  return (
    build.heap.tagOf(node) === Node.IF &&
    words[node + Node.THEN] === build.identity &&
    words[node + Node.OTHERWISE] === build.empty
  );
}

/** False also where it is not plain to see. The parts that are still to be looked at wait on the heap's stack. */
function ignoresInput(build: Builder, filter: Ref): boolean {
  const { heap } = build;
  const { words, stack: mark } = heap;
  let ignores = true;
  heap.push(filter);
  for (let visits = 0; ignores && heap.stack < mark; ignores &&= ++visits < MAX_PLAIN_PARTS) {
    const node = heap.pop();
    const stage = firstStage(heap, node);
    const tag = heap.tagOf(stage);
    if (stage !== node && isSelect(build, stage)) {
      heap.push(words[stage + Node.CONDITION]);
      heap.push(laterStages(heap, node));
    } else if (tag === Node.FOLD) heap.push(words[stage + Node.SOURCE]);
    else if (
      tag === Node.APPLY ||
      tag === Node.BIND ||
      tag === Node.IF ||
      tag === Node.COMMA ||
      tag === Node.ALTERNATIVE
    ) {
      // All their fields are nodes, but for the built-in and the id.
      const first = tag === Node.APPLY || tag === Node.BIND ? Node.ARGUMENTS : Node.LEFT;
      for (let at = first; at <= heap.lengthOf(stage); at++) heap.push(words[stage + at]);
    } else ignores = tag === Node.LITERAL || tag === Node.VARIABLE || tag === Node.EMPTY;
  }
  heap.stack = mark;
  return ignores;
}

/** `.[] as $x | f` as `.[] | . as $x | f` where `f` has no use for the input, which then need not be held. */
export function bindStreaming(build: Builder, id: Ref, source: Ref, body: Ref): Ref {
  const isLoop = hasTrait(build.heap, source, Node.MAY_GIVE_MANY) && ignoresInput(build, body);
  return isLoop ? build.pipe(source, build.bind(id, build.identity, body)) : build.bind(id, source, body);
}
