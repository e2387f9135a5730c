// The steps of paths, pipes, commas, conditions, variables and functions.
import { childAt, locate, pathOf, sliceOf } from "../builtins/paths";
import { BUILTINS, callBuiltin } from "../builtins/table";
import { Node } from "../filter/nodes";
import { ARRAY, FALSE, fromSmall, LOCATED, NONE, OBJECT, type Ref, small, TRUE, TUPLE } from "../values/heap";
import { countChildren, doesNotApply, isTrue, plain, pushFields, withoutPath } from "../values/values";
import { EXTRA, Frame, INPUT, NEXT, NODE, SCOPE } from "./frames";
import { yieldFor } from "./iteration";
import type { Machine, Step } from "./machine";

function giveIfAny(machine: Machine, value: Ref, next: Ref): void {
  return value ? machine.give(value, next) : machine.backtrack();
}

function simple(machine: Machine, node: Ref, input: Ref): void {
  return machine.give(machine.valueOf(node, input, machine.scope), machine.next);
}

/** Starts `part` of `node`, whose outputs go to a frame of the kind `tag`. */
function start(machine: Machine, part: Ref, input: Ref, tag: number, node: Ref, extra: Ref): void {
  const { scope } = machine;
  return machine.evaluate(part, input, scope, machine.frame(tag, node, machine.next, scope, input, extra));
}

/** Goes on from `frame` with `node`. */
function resume(machine: Machine, frame: Ref, node: Ref, input: Ref, scope = machine.words[frame + SCOPE]): void {
  return machine.evaluate(node, input, scope, machine.words[frame + NEXT]);
}

/** Pushes the values of the arguments that are still missing since `mark`, and calls the built-in. */
function applyFrom(machine: Machine, node: Ref, input: Ref, scope: Ref, next: Ref, mark: number): void {
  const { heap, words } = machine;
  const end = node + 1 + (words[node] >> 8);
  for (let at = node + Node.ARGUMENTS + mark - heap.stack; at < end; at++) {
    if (words[words[at] + Node.TRAITS] & Node.IS_SIMPLE) heap.push(machine.valueOf(words[at], input, scope));
    else {
      const frame = machine.frame(Frame.AFTER_ARGUMENT, node, next, scope, input, heap.popRecord(TUPLE, mark));
      return machine.evaluate(words[at], input, scope, frame);
    }
  }
  const value = callBuiltin(heap, BUILTINS[fromSmall(words[node + Node.BUILTIN])], mark);
  heap.stack = mark;
  return giveIfAny(machine, value, next);
}

function iterate(machine: Machine, node: Ref, input: Ref): void {
  const { heap, words } = machine;
  const yields = words[node + Node.YIELDS];
  const tag = heap.tagOf(plain(heap, input));
  if (tag === ARRAY || (tag === OBJECT && yields !== Node.ELEMENTS)) {
    machine.choose(machine.frame(Frame.NEXT_CHILD, node, machine.next, NONE, input, NONE), small(0));
  } else if (words[node + Node.IS_OPTIONAL] !== TRUE) {
    const what = yields === Node.VALUES ? ".[]" : yields === Node.ELEMENTS ? "ordering" : "keys";
    throw doesNotApply(heap, what, plain(heap, input));
  }
  return machine.backtrack();
}

function nextChild(machine: Machine, choice: Ref): void {
  const { heap, words } = machine;
  const container = plain(heap, words[choice + INPUT]);
  const index = fromSmall(words[heap.stack + 1]);
  if (index === countChildren(heap, container)) {
    machine.dropChoice();
    return machine.backtrack();
  }
  const isArray = heap.tagOf(container) === ARRAY;
  const key = isArray ? small(index) : heap.field(container, 2 * index);
  const child = heap.field(container, isArray ? index : 2 * index + 1);
  const yields = words[words[choice + NODE] + Node.YIELDS];
  const value =
    yields === Node.VALUES ? locate(heap, words[choice + INPUT], key, child) : yieldFor(heap, yields, key, child);
  words[heap.stack + 1]++;
  return machine.give(value, words[choice + NEXT]);
}

/** A function means its DEFINE node. A parameter means an argument, with the scope of the call. */
function call(machine: Machine, node: Ref, input: Ref): void {
  const { heap, words, scope, next } = machine;
  const id = words[node + Node.ID];
  let inner = machine.find(scope, id);
  const meaning = heap.field(inner, 1);
  if (heap.tagOf(meaning) === TUPLE)
    return machine.evaluate(heap.field(meaning, 0), input, heap.field(meaning, 1), next);
  for (let at = Node.ARGUMENTS; at <= heap.lengthOf(node); at++) {
    inner = machine.bind(inner, id + 1 + at - Node.ARGUMENTS, heap.pair(TUPLE, words[node + at], scope));
  }
  return machine.evaluate(words[meaning + Node.DEFINITION], input, inner, next);
}

export const CONTROL_STEPS: Readonly<Record<number, Step>> = Object.freeze({
  [Node.IDENTITY]: simple,
  [Node.LITERAL]: simple,
  [Node.VARIABLE]: simple,
  [Node.EMPTY]: (machine) => machine.backtrack(),
  [Node.EMIT]: (machine, _node, input) => machine.emit(input),

  [Node.CHILD](machine, node, input) {
    const { heap, words } = machine;
    return giveIfAny(
      machine,
      childAt(heap, input, words[node + Node.KEY], words[node + Node.IS_OPTIONAL] === TRUE),
      machine.next,
    );
  },
  [Node.SLICE](machine, node, input) {
    const { heap, words } = machine;
    const part = sliceOf(
      heap,
      input,
      words[node + Node.FROM],
      words[node + Node.TO],
      words[node + Node.IS_OPTIONAL] === TRUE,
    );
    return giveIfAny(machine, part, machine.next);
  },
  [Node.ITERATE]: iterate,
  [Frame.NEXT_CHILD]: nextChild,

  [Node.PIPE](machine, node, input) {
    const { words, scope } = machine;
    const left = words[node + Node.LEFT];
    if (!(words[left + Node.TRAITS] & Node.IS_SIMPLE))
      return start(machine, left, input, Frame.AFTER_STAGE, node, NONE);
    return machine.evaluate(words[node + Node.RIGHT], machine.valueOf(left, input, scope), scope, machine.next);
  },
  [Frame.AFTER_STAGE](machine, frame, value) {
    return resume(machine, frame, machine.words[machine.words[frame + NODE] + Node.RIGHT], value);
  },

  [Node.COMMA](machine, node, input) {
    const { scope, next } = machine;
    machine.choose(machine.frame(Frame.RIGHT_OF_COMMA, node, next, scope, input, NONE), NONE);
    return machine.evaluate(machine.words[node + Node.LEFT], input, scope, next);
  },
  [Frame.RIGHT_OF_COMMA](machine, choice) {
    const { words } = machine;
    machine.dropChoice();
    return resume(machine, choice, words[words[choice + NODE] + Node.RIGHT], words[choice + INPUT]);
  },

  // The cell says whether the left side has given anything true.
  [Node.ALTERNATIVE](machine, node, input) {
    const choice = machine.frame(Frame.RIGHT_OF_ALTERNATIVE, node, machine.next, machine.scope, input, NONE);
    return start(
      machine,
      machine.words[node + Node.LEFT],
      input,
      Frame.AFTER_PREFERRED,
      node,
      machine.choose(choice, FALSE),
    );
  },
  [Frame.AFTER_PREFERRED](machine, frame, value) {
    const { heap, words } = machine;
    if (!isTrue(heap, value)) return machine.backtrack();
    words[fromSmall(words[frame + EXTRA])] = TRUE;
    return machine.give(value, words[frame + NEXT]);
  },
  [Frame.RIGHT_OF_ALTERNATIVE](machine, choice) {
    const { words } = machine;
    if (machine.dropChoice() === TRUE) return machine.backtrack();
    return resume(machine, choice, words[words[choice + NODE] + Node.RIGHT], words[choice + INPUT]);
  },

  [Node.TRY](machine, node, input) {
    return start(machine, machine.words[node + Node.LEFT], input, Frame.AFTER_TRIED, node, small(machine.heap.stack));
  },
  [Frame.AFTER_TRIED]: (machine, frame, value) => machine.give(value, machine.words[frame + NEXT]),

  [Node.IF](machine, node, input) {
    return start(machine, machine.words[node + Node.CONDITION], input, Frame.AFTER_CONDITION, node, NONE);
  },
  [Frame.AFTER_CONDITION](machine, frame, value) {
    const { heap, words } = machine;
    const branch = words[words[frame + NODE] + (isTrue(heap, value) ? Node.THEN : Node.ELSE)];
    return resume(machine, frame, branch, words[frame + INPUT]);
  },

  [Node.BIND](machine, node, input) {
    return start(machine, machine.words[node + Node.SOURCE], input, Frame.AFTER_BOUND_VALUE, node, NONE);
  },
  [Frame.AFTER_BOUND_VALUE](machine, frame, value) {
    const { heap, words } = machine;
    const node = words[frame + NODE];
    const scope = machine.bind(words[frame + SCOPE], words[node + Node.ID], withoutPath(heap, value));
    return resume(machine, frame, words[node + Node.BODY], words[frame + INPUT], scope);
  },

  [Node.APPLY]: (machine, node, input) =>
    applyFrom(machine, node, input, machine.scope, machine.next, machine.heap.stack),
  [Frame.AFTER_ARGUMENT](machine, frame, value) {
    const { heap, words } = machine;
    const mark = heap.stack;
    pushFields(heap, words[frame + EXTRA]);
    heap.push(value);
    return applyFrom(
      machine,
      words[frame + NODE],
      words[frame + INPUT],
      words[frame + SCOPE],
      words[frame + NEXT],
      mark,
    );
  },

  [Node.DEFINE](machine, node, input) {
    const { words } = machine;
    const scope = machine.bind(machine.scope, words[node + Node.ID], node);
    return machine.evaluate(words[node + Node.BODY], input, scope, machine.next);
  },
  [Node.CALL]: call,

  [Node.PATH](machine, node, input) {
    const { heap, words } = machine;
    const root = heap.pair(LOCATED, withoutPath(heap, input), heap.allocate(ARRAY, 0));
    return start(machine, words[node + Node.SOURCE], root, Frame.AFTER_LOCATED, node, NONE);
  },
  [Frame.AFTER_LOCATED]: (machine, frame, value) =>
    machine.give(pathOf(machine.heap, value), machine.words[frame + NEXT]),
} satisfies Record<number, Step>);
