// Setting and deleting by path. Each makes a new value, which shares with the old one all that stays.
#include "jq-functions.h"

static Ref withElement(Jq *jq, Ref array, Ref key, Ref child) {
  int32_t length = jqLength(jq, array), index = jqIndexIn(jq, key, length);
  if (index < 0) return jqRefuse(jq, JQ_ERROR_SETS_BEFORE_START);
  if (index <= length) return jqWithField(jq, array, index, child);
  Ref longer = jqSplice(jq, array, length, 0, NULL, index + 1 - length);
  if (longer) jqFields(jq, longer)[index] = child;
  return longer;
}

static Ref withSlice(Jq *jq, Ref array, Ref key, Ref items) {
  JqRange range;
  if (!jqRangeOfKey(jq, key, jqLength(jq, array), &range) || jqTag(jq, items) != JQ_ARRAY)
    return jqRefuse(jq, JQ_ERROR_SETS_SLICE_BADLY);
  return jqSplice(jq, array, range.from, range.to - range.from, jqFields(jq, items), jqLength(jq, items));
}

// `key` is known to apply to `parent`.
static Ref withChild(Jq *jq, Ref parent, Ref key, Ref child) {
  int keyTag = jqTag(jq, key);
  if (parent == JQ_NULL) parent = jqAllocate(jq, keyTag == JQ_STRING ? JQ_OBJECT : JQ_ARRAY, 0);
  if (jqTag(jq, parent) == JQ_OBJECT) return jqWithMember(jq, parent, key, child);
  if (jqTag(jq, parent) != JQ_ARRAY || keyTag == JQ_ARRAY) return jqFail(jq, JQ_ERROR_CANNOT_ASSIGN, parent, JQ_NONE);
  return keyTag == JQ_NUMBER ? withElement(jq, parent, key, child) : withSlice(jq, parent, key, child);
}

// Pushes the containers along the first `length` keys of a path, and gives what lies at their end.
static Ref descend(Jq *jq, Ref value, Ref path, int32_t length) {
  for (int32_t at = 0; at < length && jqPush(jq, value); at++)
    value = jqChild(jq, value, jqFields(jq, path)[at], false);
  return value;
}

// Takes what `descend` pushed, and puts `value` at the end of it.
static Ref ascend(Jq *jq, Ref value, Ref path, int32_t length) {
  while (length-- && jqSpend(jq, 6 * JQ_ITEM_WORK)) value = withChild(jq, jqPop(jq), jqFields(jq, path)[length], value);
  return value;
}

static Ref setPath(Jq *jq, Ref input, Ref path, Ref value) {
  if (!jqExpect(jq, path, JQ_ARRAY)) return JQ_NONE;
  descend(jq, input, path, jqLength(jq, path));
  return ascend(jq, value, path, jqLength(jq, path));
}

Ref jqRunSetPath(Jq *jq, const Ref *arguments) {
  return setPath(jq, arguments[0], arguments[1], arguments[2]);
}

// One step of `|=`. The state is the value, and the paths to delete in the end. `outputs` has one value or none.
Ref jqRunUpdate(Jq *jq, const Ref *arguments) {
  Ref state = arguments[0], path = arguments[1], outputs = arguments[2];
  Ref value = jqFields(jq, state)[0], gone = jqFields(jq, state)[1];
  if (jqLength(jq, outputs)) return jqWithField(jq, state, 0, setPath(jq, value, path, jqFields(jq, outputs)[0]));
  return jqWithField(jq, state, 1, jqWithField(jq, gone, jqLength(jq, gone), path));
}

// Pairs are what can be sorted.
static bool pushTwice(Jq *jq, Ref path) {
  return jqSpend(jq, 2 * JQ_ITEM_WORK) && jqPush(jq, path) && jqPush(jq, path);
}

static void pushSliceDeletions(Jq *jq, Ref array, Ref path, int32_t at) {
  Ref key = jqFields(jq, path)[at];
  JqRange range;
  if (jqTag(jq, array) != JQ_ARRAY || jqTag(jq, key) != JQ_OBJECT)
    jqFail(jq, JQ_ERROR_DELETES_BY_WRONG_KEY, array, key);
  else if (at < jqLength(jq, path) - 1)
    jqRefuse(jq, JQ_ERROR_DELETES_INSIDE_SLICE);
  else if (jqRangeOfKey(jq, key, jqLength(jq, array), &range)) {
    while (range.from < range.to && pushTwice(jq, jqWithField(jq, path, at, jqSmall(range.from)))) range.from++;
  }
}

// Pushes the path of each child that `path` names and `value` has, with indexes that count from the start.
static void pushDeletions(Jq *jq, Ref value, Ref path) {
  for (int32_t at = 0; at < jqLength(jq, path) && jqSpend(jq, 4 * JQ_ITEM_WORK); at++) {
    Ref key = jqFields(jq, path)[at], child = jqChild(jq, value, key, true);
    // Whether jq fails here depends on what else is deleted.
    if (!child) jqFail(jq, JQ_ERROR_DELETES_BY_WRONG_KEY, value, key);
    if (!child || value == JQ_NULL || (jqTag(jq, value) == JQ_OBJECT && jqFindName(jq, value, key) < 0)) return;
    if (jqTag(jq, key) == JQ_NUMBER) {
      int32_t index = jqIndexIn(jq, key, jqLength(jq, value));
      if (index < 0 || index >= jqLength(jq, value)) return;
      path = jqWithField(jq, path, at, jqSmall(index));
    } else if (jqTag(jq, key) != JQ_STRING) {
      pushSliceDeletions(jq, value, path, at);
      return;
    }
    value = child;
  }
  pushTwice(jq, path);
}

static bool expectPaths(Jq *jq, Ref list) {
  return jqTag(jq, list) == JQ_ARRAY || jqFail(jq, JQ_ERROR_BAD_DELETION, list, JQ_NONE);
}

// The paths that are there to delete, each once and the last first, so that no deletion moves a later one.
Ref jqRunDeletions(Jq *jq, const Ref *arguments) {
  Ref paths = arguments[1];
  int32_t *listed = &jq->progress[0], *pairs = &jq->progress[1], *sorted = &jq->progress[2], *done = &jq->progress[3];
  if (!expectPaths(jq, paths)) return JQ_NONE;
  for (; *listed < jqLength(jq, paths); ++*listed) {
    Ref path = jqFields(jq, paths)[*listed];
    if (jqPauses(jq) || !expectPaths(jq, path)) return JQ_NONE;
    pushDeletions(jq, arguments[0], path);
  }
  if (!*pairs) *pairs = jqPopRecord(jq, JQ_ARRAY, jq->mark);
  if (!*done && !jqSortPairs(jq, *pairs, sorted)) return JQ_NONE;
  for (; *done < jqLength(jq, *pairs); *done += 2) {
    if (jqPauses(jq)) return JQ_NONE;
    const Ref *path = jqFields(jq, *pairs) + jqLength(jq, *pairs) - 1 - *done;
    if (!*done || jqCompare(jq, *path, path[1])) jqPush(jq, *path);
  }
  return jqPopRecord(jq, JQ_ARRAY, jq->mark);
}

// The path is one that `jqRunDeletions` gave.
Ref jqRunDelete(Jq *jq, const Ref *arguments) {
  Ref path = arguments[1];
  int32_t last = jqLength(jq, path) - 1;
  if (last < 0) return JQ_NULL;
  Ref parent = descend(jq, arguments[0], path, last), key = jqFields(jq, path)[last];
  if (jqHasStopped(jq)) return JQ_NONE;
  bool isArray = jqTag(jq, parent) == JQ_ARRAY;
  Ref rest = jqSplice(jq, parent, isArray ? jqFromSmall(key) : jqFindName(jq, parent, key), isArray ? 1 : 2, NULL, 0);
  return ascend(jq, rest, path, last);
}

// `del(.a, .b)`, with an array of the names.
Ref jqRunWithout(Jq *jq, const Ref *arguments) {
  Ref object = arguments[0], names = arguments[1];
  if (object == JQ_NULL) return JQ_NULL;
  if (jqTag(jq, object) != JQ_OBJECT) return jqWrongKey(jq, object, jqFields(jq, names)[0]);
  for (int32_t *at = &jq->progress[0]; *at < jqLength(jq, object); *at += 2) {
    if (jqPauses(jq)) return JQ_NONE;
    const Ref *member = jqFields(jq, object) + *at;
    int32_t other = 0;
    while (other < jqLength(jq, names) && !jqIsSameString(jq, jqFields(jq, names)[other], member[0])) other++;
    jqSpend(jq, JQ_ITEM_WORK * (1 + other));
    if (other == jqLength(jq, names) && jqPush(jq, member[0])) jqPush(jq, member[1]);
  }
  return jqPopRecord(jq, JQ_OBJECT, jq->mark);
}
