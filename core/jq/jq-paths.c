// Going into a value. Inside `path(…)` the value is JQ_LOCATED, and so is what comes out.
#include "jq-functions.h"

static const char SLICE_NAMES[] = "start\0end";

Ref jqLocate(Jq *jq, Ref parent, Ref key, Ref child) {
  if (jqTag(jq, parent) != JQ_LOCATED) return child;
  Ref path = jqFields(jq, parent)[1];
  return jqPair(jq, JQ_LOCATED, child, jqWithField(jq, path, jqLength(jq, path), key));
}

Ref jqWrongKey(Jq *jq, Ref value, Ref key) {
  switch (jqTag(jq, key)) {
    case JQ_STRING: return jqFail(jq, JQ_ERROR_WRONG_NAME, value, key);
    case JQ_NUMBER: return jqFail(jq, JQ_ERROR_WRONG_INDEX, value, key);
    case JQ_OBJECT: return jqFail(jq, JQ_ERROR_CANNOT_SLICE, value, JQ_NONE);
    default: return jqFail(jq, JQ_ERROR_CANNOT_INDEX, value, key);
  }
}

int32_t jqIndexIn(Jq *jq, Ref number, int32_t length) {
  int32_t index = jqWholePart(jq, number);
  return index < 0 ? index + length : index;
}

// A start is rounded down and an end up, so that the slice has all that they touch.
static int32_t boundIn(Jq *jq, Ref bound, int32_t length, bool isEnd) {
  if (bound == JQ_NULL || jqIsNan(jq, bound)) return isEnd ? length : 0;
  if (jqIsSmall(bound)) return larger(0, smaller(length, jqIndexIn(jq, bound, length)));
  double value = jqDouble(jq, bound);
  if (value < 0) value += length;
  return value <= 0 ? 0 : value >= length ? length : (int32_t)(isEnd ? ceil(value) : value);
}

static bool isBound(Jq *jq, Ref bound) {
  return bound == JQ_NULL || jqTag(jq, bound) == JQ_NUMBER;
}

static bool findRange(Jq *jq, Ref start, Ref end, int32_t length, JqRange *range) {
  if (!isBound(jq, start) || !isBound(jq, end)) return false;
  range->from = boundIn(jq, start, length, false);
  range->to = larger(range->from, boundIn(jq, end, length, true));
  return true;
}

static Ref boundOfKey(Jq *jq, Ref key, bool isEnd) {
  return jqMember(jq, key, jqAscii(jq, jqNthWord(SLICE_NAMES, isEnd)));
}

bool jqRangeOfKey(Jq *jq, Ref key, int32_t length, JqRange *range) {
  return findRange(jq, boundOfKey(jq, key, false), boundOfKey(jq, key, true), length, range);
}

// JQ_NONE where the slice does not apply.
static Ref partOf(Jq *jq, Ref value, Ref start, Ref end) {
  int tag = jqTag(jq, value);
  if (tag != JQ_ARRAY && tag != JQ_STRING) return tag == JQ_NULL ? JQ_NULL : JQ_NONE;
  int32_t length = jqLength(jq, value);
  JqRange range;
  if (!findRange(jq, start, end, tag == JQ_ARRAY ? length : jqLengthInChars(jq, value), &range)) return JQ_NONE;
  if (tag == JQ_ARRAY) return jqRecord(jq, JQ_ARRAY, jqFields(jq, value) + range.from, range.to - range.from);
  jqSpend(jq, JQ_SCAN_WORK * range.to);
  int32_t from = jqSkipChars(jqBytes(jq, value), length, range.from);
  return jqSubstring(jq, value, from,
                     from + jqSkipChars(jqBytes(jq, value) + from, length - from, range.to - range.from));
}

Ref jqSlice(Jq *jq, Ref input, Ref from, Ref to, bool isOptional) {
  Ref value = jqPlain(jq, input), part = partOf(jq, value, from, to);
  if (!part) return isOptional ? JQ_NONE : jqFail(jq, JQ_ERROR_CANNOT_SLICE, value, JQ_NONE);
  if (jqTag(jq, input) != JQ_LOCATED) return part;
  return jqLocate(jq, input, jqObjectOf(jq, SLICE_NAMES, (Ref[]){from, to}, 2), part);
}

static Ref indicesInText(Jq *jq, Ref text, Ref part) {
  for (int32_t at = 0, counted = 0, chars = 0; jqLength(jq, part) && (at = jqFindPart(jq, text, part, at)) >= 0;) {
    chars += jqCountChars(jqBytes(jq, text) + counted, at - counted);
    jqSpend(jq, JQ_ITEM_WORK + JQ_SCAN_WORK * (at - counted));
    jqPush(jq, jqSmall(chars));
    counted = at++;
  }
  return jqPopRecord(jq, JQ_ARRAY, jq->mark);
}

// Pushes `at` if the `count` items stand there in the array.
static void pushIfStanding(Jq *jq, Ref array, int32_t at, const Ref *items, int32_t count) {
  int32_t same = 0;
  while (same < count && jqSpend(jq, JQ_ITEM_WORK) && jqIsEqual(jq, jqFields(jq, array)[at + same], items[same]))
    same++;
  if (same && same == count) jqPush(jq, jqSmall(at));
}

// `.[items]`, for the machine, which cannot pause.
static Ref indicesOfRun(Jq *jq, Ref array, Ref items) {
  int32_t mark = jq->stack, count = jqLength(jq, items);
  for (int32_t at = 0; at + count <= jqLength(jq, array); at++)
    pushIfStanding(jq, array, at, jqFields(jq, items), count);
  return jqPopRecord(jq, JQ_ARRAY, mark);
}

Ref jqRunIndices(Jq *jq, const Ref *arguments) {
  Ref input = arguments[0], part = arguments[1];
  if (jqTag(jq, input) == JQ_STRING && jqTag(jq, part) == JQ_STRING) return indicesInText(jq, input, part);
  if (jqTag(jq, input) != JQ_ARRAY) return jqChild(jq, input, part, false);
  bool isRun = jqTag(jq, part) == JQ_ARRAY;
  int32_t count = isRun ? jqLength(jq, part) : 1;
  for (int32_t *at = &jq->progress[0]; *at + count <= jqLength(jq, input); ++*at) {
    if (jqPauses(jq)) return JQ_NONE;
    pushIfStanding(jq, input, *at, isRun ? jqFields(jq, part) : &part, count);
  }
  return jqPopRecord(jq, JQ_ARRAY, jq->mark);
}

// JQ_NONE where the key does not apply.
static Ref lookUp(Jq *jq, Ref value, Ref key) {
  int tag = jqTag(jq, value), keyTag = jqTag(jq, key);
  if (keyTag == JQ_STRING && tag == JQ_OBJECT) {
    Ref member = jqMember(jq, value, key);
    return member ? member : JQ_NULL;
  }
  if (keyTag == JQ_NUMBER && tag == JQ_ARRAY) {
    int32_t index = jqIndexIn(jq, key, jqLength(jq, value));
    return index >= 0 && index < jqLength(jq, value) ? jqFields(jq, value)[index] : JQ_NULL;
  }
  if (keyTag == JQ_OBJECT) return partOf(jq, value, boundOfKey(jq, key, false), boundOfKey(jq, key, true));
  if (keyTag == JQ_ARRAY && tag == JQ_ARRAY) return indicesOfRun(jq, value, key);
  return tag == JQ_NULL && (keyTag == JQ_STRING || keyTag == JQ_NUMBER) ? JQ_NULL : JQ_NONE;
}

Ref jqChild(Jq *jq, Ref input, Ref key, bool isOptional) {
  Ref value = jqPlain(jq, input), child = lookUp(jq, value, key);
  if (!child) return isOptional ? JQ_NONE : jqWrongKey(jq, value, key);
  return value == input ? child : jqLocate(jq, input, key, child);
}

Ref jqRunIndex(Jq *jq, const Ref *arguments) {
  return jqChild(jq, arguments[0], arguments[1], jqVariant(jq) == JQ_OPTIONAL);
}

Ref jqRunSlice(Jq *jq, const Ref *arguments) {
  return jqSlice(jq, arguments[0], arguments[2], arguments[1], jqVariant(jq) == JQ_OPTIONAL);
}

Ref jqRunGetPath(Jq *jq, const Ref *arguments) {
  Ref value = arguments[0], path = arguments[1];
  if (!jqExpect(jq, path, JQ_ARRAY)) return JQ_NONE;
  for (int32_t at = 0; at < jqLength(jq, path) && jqSpend(jq, 2 * JQ_ITEM_WORK); at++)
    value = jqChild(jq, value, jqFields(jq, path)[at], false);
  return value;
}
