// The steps of FOLD, LIMIT and REDUCE, which take in the outputs of a source and keep their state in a cell.
// One that is a tap has had its items already, as they streamed past, and finds its state in the SUMMARY that it is given.
import { firstStage, hasTrait, laterStages, Node } from "../filter/nodes";
import { findTap, NEXT_TAP, TAP_NODE, TAP_RESULT, TAPS, unlessWhole } from "../stream/places";
import { ARRAY, FALSE, fromSmall, type Heap, NONE, NULL, type Ref, small, SUMMARY } from "../values/heap";
import { expectNumber, plain, withoutPath } from "../values/values";
import { addItem, finishFold, groupFor, groupPlace, withGroup } from "./folds";
import { EXTRA, Frame, INPUT, NEXT, NODE, SCOPE } from "./frames";
import { countOf, finishList, gather, openTap, SUMMARY_GATHERING, SUMMARY_PLACE } from "./gathering";
import { tapState, withTapState } from "./gathering";
import { yieldFor } from "./iteration";
import type { Machine, Step } from "./machine";

function yieldsOf(heap: Heap, node: Ref): Ref {
  return heap.words[firstStage(heap, heap.words[node + Node.SOURCE]) + Node.YIELDS];
}

/** The state of a tap before its first item. */
function startOf(heap: Heap, node: Ref): Ref {
  return heap.tagOf(node) === Node.REDUCE ? heap.words[heap.words[node + Node.START] + Node.CONSTANT] : NONE;
}

/** Shows a child to each open tap from `tap` on, and then gives `next` the gathering with their new states. */
function runTaps(machine: Machine, tap: Ref, gathering: Ref, key: Ref, child: Ref, next: Ref): void {
  const { heap, words } = machine;
  tap = openTap(heap, gathering, tap);
  if (!tap) return machine.give(gathering, next);
  const node = words[tap + TAP_NODE];
  const choice = machine.frame(Frame.END_OF_TAP, tap, next, key, child, gathering);
  const cell = machine.choose(choice, tapState(heap, gathering, tap) || startOf(heap, node));
  const boundary = machine.frame(Frame.TAP_BOUNDARY, NONE, NONE, NONE, NONE, cell);
  const taker = machine.frame(Frame.AFTER_ITEM, node, boundary, NONE, unlessWhole(heap, words[tap + TAP_RESULT]), cell);
  const item = yieldFor(heap, yieldsOf(heap, node), key, child);
  const rest = laterStages(heap, words[node + Node.SOURCE]);
  return rest ? machine.evaluate(rest, item, NONE, taker) : machine.give(item, taker);
}

/** Adds a child to a gathering, whose new state goes to `next`. The key of an element is NONE. */
function addChild(machine: Machine, place: Ref, gathering: Ref, key: Ref, child: Ref, next: Ref): void {
  const { heap, words } = machine;
  const grown = gather(heap, place, gathering, key ? NONE : child);
  return runTaps(machine, place && words[place + TAPS], grown, key || small(countOf(heap, gathering)), child, next);
}

/** Gives the outputs of a node that was a tap on its input. False if it was not. */
function recall(machine: Machine, node: Ref, input: Ref): boolean {
  const { heap, words, next } = machine;
  const tap = heap.tagOf(input) === SUMMARY && findTap(heap, heap.field(input, SUMMARY_PLACE), node);
  if (!tap) return false;
  // What does not apply to this type fails in the usual way.
  const tag = heap.tagOf(plain(heap, input));
  if (tag < ARRAY || (tag > ARRAY && yieldsOf(heap, node) === Node.ELEMENTS)) return false;
  let state = tapState(heap, heap.field(input, SUMMARY_GATHERING), tap) || startOf(heap, node);
  const error = heap.tagOf(state) === Frame.CLOSED ? heap.field(state, 1) : NONE;
  if (heap.tagOf(state) === Frame.CLOSED) state = heap.field(state, 0);
  if (heap.tagOf(node) === Node.LIMIT) {
    const each = heap.triple(Node.ITERATE, small(Node.UNEVEN), Node.VALUES, FALSE);
    if (error) machine.choose(machine.frame(Frame.LATE_ERROR, NONE, next, NONE, error, NONE), NONE);
    machine.evaluate(each, finishList(heap, NONE, state), NONE, next);
  } else if (error) machine.raise(error, next);
  else giveResult(machine, node, state, unlessWhole(heap, words[tap + TAP_RESULT]), next, heap.stack);
  return true;
}

/** `stack` is where the stack is to be afterwards. */
function giveResult(machine: Machine, node: Ref, state: Ref, place: Ref, next: Ref, stack: number): void {
  const { heap, words } = machine;
  const tag = heap.tagOf(node);
  let result = tag === Node.REDUCE && !words[node + Node.EXTRACT] ? state : NONE;
  if (tag === Node.FOLD) result = finishFold(heap, words[node + Node.FOLD_KIND], state, place);
  heap.stack = stack;
  return result ? machine.give(result, next) : machine.backtrack();
}

/** Starts the source of `node`, with `state` in the cell. Its outputs go to a frame of the kind `tag`. */
function startSource(machine: Machine, node: Ref, input: Ref, scope: Ref, next: Ref, state: Ref, tag: number): void {
  const cell = machine.choose(machine.frame(Frame.END_OF_SOURCE, node, next, NONE, NONE, NONE), state);
  return machine.evaluate(
    machine.words[node + Node.SOURCE],
    input,
    scope,
    machine.frame(tag, node, next, scope, NONE, cell),
  );
}

/** A frame like `frame`, of the kind `tag`. */
function following(machine: Machine, frame: Ref, tag: number, input: Ref, scope = machine.words[frame + SCOPE]): Ref {
  const { words } = machine;
  return machine.frame(tag, words[frame + NODE], words[frame + NEXT], scope, input, words[frame + EXTRA]);
}

/** `taker` is an AFTER_ITEM frame. Its INPUT is the place of the result, and its EXTRA the cell. */
function foldItem(machine: Machine, taker: Ref, key: Ref, item: Ref): void {
  const { heap, words } = machine;
  const kind = words[words[taker + NODE] + Node.FOLD_KIND];
  const place = words[taker + INPUT];
  const cell = fromSmall(words[taker + EXTRA]);
  if (kind === Node.GROUP) {
    const grew = following(machine, taker, Frame.AFTER_GROUP_GREW, key);
    return addChild(machine, groupPlace(heap, place), groupFor(heap, words[cell], key), NONE, item, grew);
  }
  if (kind !== Node.COLLECT) words[cell] = addItem(heap, kind, words[cell], key, item, place);
  else if (!place || !words[place + TAPS]) words[cell] = gather(heap, place, words[cell], item);
  else return addChild(machine, place, words[cell], NONE, item, following(machine, taker, Frame.AFTER_UPDATE, NONE));
  return machine.backtrack();
}

/** An update that gives nothing leaves null. */
function reduceItem(machine: Machine, taker: Ref, item: Ref): void {
  const { words } = machine;
  const node = words[taker + NODE];
  const cell = fromSmall(words[taker + EXTRA]);
  const scope = machine.bind(words[taker + SCOPE], words[node + Node.ID], item);
  machine.evaluate(
    words[node + Node.UPDATE],
    words[cell],
    scope,
    following(machine, taker, Frame.AFTER_UPDATE, NONE, scope),
  );
  words[cell] = NULL;
}

function limitOf(machine: Machine, frame: Ref): number {
  const { heap, words } = machine;
  return expectNumber(
    heap,
    "limit",
    machine.valueOf(words[words[frame + NODE] + Node.COUNT], NULL, words[frame + SCOPE]),
  );
}

/** As a tap, LIMIT keeps its items for later. */
function keepLimited(machine: Machine, taker: Ref, item: Ref): void {
  const { heap, words } = machine;
  const cell = fromSmall(words[taker + EXTRA]);
  const kept = gather(heap, NONE, words[cell], item);
  if (countOf(heap, kept) >= limitOf(machine, taker)) return machine.closeTap(cell, kept, NONE);
  words[cell] = kept;
  return machine.backtrack();
}

export const FOLDING_STEPS: Readonly<Record<number, Step>> = Object.freeze({
  [Node.FOLD](machine, node, input) {
    if (!recall(machine, node, input))
      startSource(machine, node, input, machine.scope, machine.next, NONE, Frame.AFTER_ITEM);
  },
  [Frame.AFTER_ITEM](machine, taker, value) {
    const { heap, words } = machine;
    const node = words[taker + NODE];
    const item = withoutPath(heap, value);
    if (heap.tagOf(node) === Node.REDUCE) return reduceItem(machine, taker, item);
    if (heap.tagOf(node) === Node.LIMIT) return keepLimited(machine, taker, item);
    const by = words[node + Node.BY];
    const scope = words[taker + SCOPE];
    if (hasTrait(heap, by, Node.IS_SIMPLE)) return foldItem(machine, taker, machine.valueOf(by, item, scope), item);
    return machine.evaluate(by, item, scope, machine.frame(Frame.AFTER_KEY, node, taker, NONE, item, NONE));
  },
  [Frame.AFTER_KEY]: (machine, frame, key) =>
    foldItem(machine, machine.words[frame + NEXT], key, machine.words[frame + INPUT]),
  [Frame.AFTER_GROUP_GREW](machine, frame, group) {
    const { heap, words } = machine;
    const cell = fromSmall(words[frame + EXTRA]);
    words[cell] = withGroup(heap, words[cell], words[frame + INPUT], group);
    return machine.backtrack();
  },
  [Frame.END_OF_SOURCE](machine, choice) {
    const { heap, words } = machine;
    return giveResult(machine, words[choice + NODE], words[heap.stack + 1], NONE, words[choice + NEXT], heap.stack + 2);
  },

  [Node.REDUCE](machine, node, input) {
    const { words, scope, next } = machine;
    if (recall(machine, node, input)) return;
    return machine.evaluate(
      words[node + Node.START],
      input,
      scope,
      machine.frame(Frame.AFTER_START, node, next, scope, input, NONE),
    );
  },
  [Frame.AFTER_START](machine, frame, start) {
    const { heap, words } = machine;
    const state = withoutPath(heap, start);
    return startSource(
      machine,
      words[frame + NODE],
      words[frame + INPUT],
      words[frame + SCOPE],
      words[frame + NEXT],
      state,
      Frame.AFTER_ITEM,
    );
  },
  [Frame.AFTER_UPDATE](machine, frame, state) {
    const { heap, words } = machine;
    const node = words[frame + NODE];
    words[fromSmall(words[frame + EXTRA])] = state;
    if (heap.tagOf(node) !== Node.REDUCE || !words[node + Node.EXTRACT]) return machine.backtrack();
    return machine.evaluate(words[node + Node.EXTRACT], state, words[frame + SCOPE], words[frame + NEXT]);
  },

  [Node.LIMIT](machine, node, input) {
    if (!recall(machine, node, input))
      startSource(machine, node, input, machine.scope, machine.next, small(0), Frame.AFTER_LIMITED);
  },
  [Frame.AFTER_LIMITED](machine, frame, value) {
    const { heap, words } = machine;
    const cell = fromSmall(words[frame + EXTRA]);
    if (fromSmall(++words[cell]) >= limitOf(machine, frame)) heap.stack = cell + 1;
    return machine.give(value, words[frame + NEXT]);
  },
  [Frame.LATE_ERROR](machine, choice) {
    machine.dropChoice();
    return machine.raise(machine.words[choice + INPUT], machine.words[choice + NEXT]);
  },

  // NODE is the place, SCOPE the key, and EXTRA the gathering.
  [Frame.NEW_ITEM](machine, frame, child) {
    const { words } = machine;
    return addChild(machine, words[frame + NODE], words[frame + EXTRA], words[frame + SCOPE], child, NONE);
  },
  // NODE is the tap, SCOPE the key, INPUT the child, and EXTRA the gathering.
  [Frame.END_OF_TAP](machine, choice) {
    const { heap, words } = machine;
    const tap = words[choice + NODE];
    const gathering = withTapState(heap, words[choice + EXTRA], tap, words[heap.stack + 1]);
    const later = words[tap + NEXT_TAP];
    let rest = words[choice + NEXT];
    if (later) rest = machine.frame(Frame.LATER_TAPS, later, rest, words[choice + SCOPE], words[choice + INPUT], NONE);
    machine.dropChoice();
    return machine.give(gathering, rest);
  },
  [Frame.LATER_TAPS](machine, frame, gathering) {
    const { words } = machine;
    return runTaps(
      machine,
      words[frame + NODE],
      gathering,
      words[frame + SCOPE],
      words[frame + INPUT],
      words[frame + NEXT],
    );
  },
} satisfies Record<number, Step>);
