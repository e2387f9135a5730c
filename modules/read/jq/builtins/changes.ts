// Setting and deleting by path. Each makes a new value, which shares with the old one all that stays.
import { FilterError, unsupported } from "../errors";
import { ARRAY, type Heap, NULL, NUMBER, OBJECT, type Ref, small, STRING } from "../values/heap";
import { compare, halves, sortPairs } from "../values/order";
import { doesNotApply, expectTag, findName, withMember } from "../values/values";
import { indexOfItem } from "./arithmetic";
import type { Natives } from "./builtin";
import { childAt, indexIn, rangeIn, sliceBound, wrongKey } from "./paths";

function withElement(heap: Heap, array: Ref, key: Ref, child: Ref): Ref {
  const length = heap.lengthOf(array);
  const index = indexIn(heap, key, length);
  if (!(index >= 0)) throw new FilterError("it sets an element before the start of an array");
  if (index <= length) return heap.withField(array, index, child);
  const longer = heap.splice(array, length, 0, index + 1 - length);
  heap.words.fill(NULL, longer + 1 + length, longer + 1 + index);
  heap.words[longer + 1 + index] = child;
  return longer;
}

function withSlice(heap: Heap, array: Ref, key: Ref, items: Ref): Ref {
  const range = rangeIn(heap, sliceBound(heap, key, 0), sliceBound(heap, key, 1), heap.lengthOf(array));
  if (!range || heap.tagOf(items) !== ARRAY) throw new FilterError("a slice can be set to an array only");
  const changed = heap.splice(array, range.from, range.to - range.from, heap.lengthOf(items));
  heap.words.copyWithin(changed + 1 + range.from, items + 1, items + 1 + heap.lengthOf(items));
  return changed;
}

function withChild(heap: Heap, parent: Ref, key: Ref, child: Ref): Ref {
  const keyTag = heap.tagOf(key);
  if (parent === NULL) parent = heap.allocate(keyTag === STRING ? OBJECT : ARRAY, 0);
  if (heap.tagOf(parent) === OBJECT) return withMember(heap, parent, key, child);
  if (heap.tagOf(parent) !== ARRAY || keyTag === ARRAY) throw doesNotApply(heap, "an assignment", parent);
  return keyTag === NUMBER ? withElement(heap, parent, key, child) : withSlice(heap, parent, key, child);
}

/** Pushes the containers along the first `length` keys of a path, and returns what lies at their end. */
function descend(heap: Heap, value: Ref, path: Ref, length: number): Ref {
  heap.meter.spend(length);
  for (let at = 0; at < length; at++) {
    heap.push(value);
    value = childAt(heap, value, heap.field(path, at), false);
  }
  return value;
}

/** Takes what `descend` pushed, and puts `value` at the end of it. */
function ascend(heap: Heap, value: Ref, path: Ref, length: number): Ref {
  while (length--) value = withChild(heap, heap.pop(), heap.field(path, length), value);
  return value;
}

function setPath(heap: Heap, input: Ref, path: Ref, value: Ref): Ref {
  const length = heap.lengthOf(expectTag(heap, "setpath", path, ARRAY));
  descend(heap, input, path, length);
  return ascend(heap, value, path, length);
}

/** Pushes `path` twice, as key and value, for each child that it names, with indexes that count from the start. */
function pushDeletions(heap: Heap, value: Ref, path: Ref): void {
  const length = heap.lengthOf(expectTag(heap, "delpaths", path, ARRAY));
  for (let at = 0; at < length; at++) {
    const key = heap.field(path, at);
    const child = childAt(heap, value, key, true);
    // Whether jq fails here depends on what else is deleted.
    if (!child) throw unsupported(`deleting where ${wrongKey(heap, value, key).reason}`);
    if (value === NULL) return;
    if (heap.tagOf(value) === OBJECT && findName(heap, value, key) < 0) return;
    if (heap.tagOf(key) === NUMBER) {
      const index = indexIn(heap, key, heap.lengthOf(value));
      if (!(index >= 0 && index < heap.lengthOf(value))) return;
      path = heap.withField(path, at, small(index));
    } else if (heap.tagOf(key) !== STRING) return pushSliceDeletions(heap, value, path, at);
    value = child;
  }
  heap.push(path);
  heap.push(path);
}

function pushSliceDeletions(heap: Heap, array: Ref, path: Ref, at: number): void {
  const key = heap.field(path, at);
  if (heap.tagOf(array) !== ARRAY || heap.tagOf(key) !== OBJECT) throw unsupported("deleting by such a key");
  if (at < heap.lengthOf(path) - 1) throw unsupported("deleting inside a slice");
  const range = rangeIn(heap, sliceBound(heap, key, 0), sliceBound(heap, key, 1), heap.lengthOf(array));
  for (let index = range?.from ?? 0; index < (range?.to ?? 0); index++) {
    heap.push(heap.withField(path, at, small(index)));
    heap.push(heap.words[heap.stack]);
  }
}

/** The paths that are there to delete, each once and the last first, so that no deletion moves a later one. */
function deletions(heap: Heap, input: Ref, paths: Ref): Ref {
  const mark = heap.stack;
  heap.meter.spend(heap.lengthOf(expectTag(heap, "delpaths", paths, ARRAY)));
  for (let at = 0; at < heap.lengthOf(paths); at++) pushDeletions(heap, input, heap.field(paths, at));
  const pairs = heap.popRecord(ARRAY, mark);
  sortPairs(heap, pairs);
  const sorted = halves(heap, pairs, 0);
  for (let at = heap.lengthOf(sorted) - 1; at >= 0; at--) {
    if (!at || compare(heap, heap.field(sorted, at - 1), heap.field(sorted, at))) heap.push(heap.field(sorted, at));
  }
  return heap.popRecord(ARRAY, mark);
}

/** `path` is one that `deletions` gave. */
function deletePath(heap: Heap, input: Ref, path: Ref): Ref {
  const last = heap.lengthOf(path) - 1;
  if (last < 0) return NULL;
  const parent = descend(heap, input, path, last);
  const key = heap.field(path, last);
  const isArray = heap.tagOf(parent) === ARRAY;
  const smaller = heap.splice(
    parent,
    isArray ? indexIn(heap, key, 0) : findName(heap, parent, key),
    isArray ? 1 : 2,
    0,
  );
  return ascend(heap, smaller, path, last);
}

function withoutMembers(heap: Heap, input: Ref, names: Ref): Ref {
  if (input === NULL) return NULL;
  if (heap.tagOf(input) !== OBJECT) throw wrongKey(heap, input, heap.field(names, 0));
  const mark = heap.stack;
  for (let at = 0; at < heap.lengthOf(input); at += 2) {
    if (indexOfItem(heap, names, heap.field(input, at)) >= 0) continue;
    heap.push(heap.field(input, at));
    heap.push(heap.field(input, at + 1));
  }
  return heap.popRecord(OBJECT, mark);
}

/** One step of `|=`. The state is the value and the paths to delete in the end. `outputs` has one value or none. */
function update(heap: Heap, state: Ref, path: Ref, outputs: Ref): Ref {
  const gone = heap.field(state, 1);
  if (!heap.lengthOf(outputs)) return heap.withField(state, 1, heap.withField(gone, heap.lengthOf(gone), path));
  return heap.withField(state, 0, setPath(heap, heap.field(state, 0), path, heap.field(outputs, 0)));
}

export const CHANGE_METHODS: Natives = Object.freeze({
  "setpath/2": setPath,
  "_update/2": update,
  "_deletions/1": deletions,
  "_delete/1": deletePath,
  "_without/1": withoutMembers,
});
