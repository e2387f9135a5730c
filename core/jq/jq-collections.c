// Builtins that look into arrays and objects, or make them.
#include "jq-functions.h"

// By tag.
static const char TYPE_NAMES[] = "\0null\0boolean\0boolean\0number\0string\0array\0object";

enum { KEY_NAMES = 4, ENTRY_NAMES = 6 };
// What an entry may call its key, and then its value, in the order of preference.
static const char NAMES_IN_ENTRY[] = "key\0Key\0name\0Name\0value\0Value";

Ref jqRunType(Jq *jq, const Ref *arguments) {
  return jqAscii(jq, jqNthWord(TYPE_NAMES, jqTag(jq, arguments[0])));
}

Ref jqRunLength(Jq *jq, const Ref *arguments) {
  if (jqTag(jq, arguments[0]) == JQ_SUMMARY) return jqFields(jq, arguments[0])[JQ_SUMMARY_LENGTH];
  Ref value = jqPlain(jq, arguments[0]);
  switch (jqTag(jq, value)) {
    case JQ_FALSE:
    case JQ_TRUE: return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, value, JQ_NONE);
    case JQ_NUMBER: return jqIsNegative(jq, value) ? jqNegate(jq, value) : value;
    case JQ_STRING: return jqSmall(jqLengthInChars(jq, value));
    default: return jqSmall(jqCountChildren(jq, value));
  }
}

Ref jqRunHas(Jq *jq, const Ref *arguments) {
  Ref value = jqPlain(jq, arguments[0]), key = arguments[1];
  if (value == JQ_NULL) return JQ_FALSE;
  if (jqTag(jq, value) == JQ_OBJECT && jqTag(jq, key) == JQ_STRING) return jqBoolean(jqMember(jq, value, key));
  if (jqTag(jq, value) != JQ_ARRAY || jqTag(jq, key) != JQ_NUMBER)
    return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, value, key);
  int32_t length = jqFromSmall(jqRunLength(jq, arguments));
  return jqBoolean(jqWholePart(jq, key) >= 0 && jqDouble(jq, key) < length);
}

// Two containers that `contains` is comparing, as they lie on the stack.
typedef struct {
  int32_t tries; // How many children of the whole have been tried for the next of the part.
  int32_t found; // How many children of the part have been found.
  Ref part, whole;
} Level;

typedef enum { JUST_OPENED, IS_CONTAINED, IS_MISSING } Outcome;

static Outcome beginContains(Jq *jq, Ref whole, Ref part) {
  int tag = jqTag(jq, whole);
  if (tag != jqTag(jq, part)) return IS_MISSING;
  if (tag == JQ_STRING) return jqFindPart(jq, whole, part, 0) >= 0 ? IS_CONTAINED : IS_MISSING;
  if (tag < JQ_ARRAY) return jqIsEqual(jq, whole, part) ? IS_CONTAINED : IS_MISSING;
  jqPush(jq, whole);
  jqPush(jq, part);
  jqPush(jq, 0);
  jqPush(jq, 0);
  return JUST_OPENED;
}

// Tries the next pair of children, or closes the level.
static Outcome continueContains(Jq *jq, Level *level) {
  bool isComplete = level->found == jqCountChildren(jq, level->part);
  Ref candidate = JQ_NONE;
  if (!isComplete && jqTag(jq, level->whole) == JQ_ARRAY) {
    if (level->tries < jqLength(jq, level->whole)) candidate = jqFields(jq, level->whole)[level->tries];
  } else if (!isComplete && !level->tries) {
    candidate = jqMember(jq, level->whole, jqFields(jq, level->part)[2 * level->found]);
  }
  if (candidate) return beginContains(jq, candidate, jqNthChild(jq, level->part, level->found));
  jq->stack += (int32_t)(sizeof(Level) / sizeof(Ref));
  return isComplete ? IS_CONTAINED : IS_MISSING;
}

Ref jqRunContains(Jq *jq, const Ref *arguments) {
  Ref whole = arguments[0], part = arguments[1];
  if (jqTag(jq, whole) != jqTag(jq, part)) return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, whole, part);
  int32_t *outcome = &jq->progress[0];
  if (jq->stack == jq->mark) *outcome = beginContains(jq, whole, part);
  while (jq->stack < jq->mark) {
    if (jqPauses(jq)) return JQ_NONE;
    jqSpend(jq, 3 * JQ_ITEM_WORK);
    Level *level = (Level *)jqPushed(jq);
    level->found += *outcome == IS_CONTAINED;
    level->tries = *outcome == IS_MISSING ? level->tries + 1 : 0;
    *outcome = continueContains(jq, level);
  }
  return jqBoolean(*outcome == IS_CONTAINED);
}

Ref jqRunReverse(Jq *jq, const Ref *arguments) {
  Ref array = arguments[0];
  if (array != JQ_NULL && jqTag(jq, array) != JQ_ARRAY) return jqFail(jq, JQ_ERROR_CANNOT_REVERSE, array, JQ_NONE);
  int32_t length = jqLength(jq, array);
  jqSpend(jq, JQ_SCAN_WORK * length);
  Ref reversed = jqAllocate(jq, JQ_ARRAY, length);
  for (int32_t at = 0; reversed && at < length; at++) jqFields(jq, reversed)[at] = jqFields(jq, array)[length - 1 - at];
  return reversed;
}

static void pushMember(Jq *jq, Ref key, Ref value) {
  if (jqTag(jq, key) == JQ_STRING)
    jqPushMember(jq, jq->mark, key, value);
  else
    jqFail(jq, JQ_ERROR_BAD_KEY, key, JQ_NONE);
}

// What an entry has under one of NAMES_IN_ENTRY, or JQ_NONE.
static Ref entryField(Jq *jq, Ref entry, int32_t index) {
  const char *name = jqNthWord(NAMES_IN_ENTRY, index);
  jqSpend(jq, JQ_ITEM_WORK * (2 + jqLength(jq, entry)));
  for (int32_t at = 0; at < jqLength(jq, entry); at += 2) {
    if (jqSpells(jq, jqFields(jq, entry)[at], name)) return jqFields(jq, entry)[at + 1];
  }
  return JQ_NONE;
}

Ref jqRunFromEntries(Jq *jq, const Ref *arguments) {
  Ref entries = arguments[0];
  if (!jqIsContainer(jq, entries)) return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, entries, JQ_NONE);
  for (int32_t *at = &jq->progress[0]; *at < jqCountChildren(jq, entries); ++*at) {
    if (jqPauses(jq)) return JQ_NONE;
    Ref entry = jqNthChild(jq, entries, *at), key = JQ_NONE, value = JQ_NONE;
    if (jqTag(jq, entry) != JQ_OBJECT) return jqFail(jq, JQ_ERROR_BAD_ENTRY, entry, JQ_NONE);
    for (int32_t name = 0; name < KEY_NAMES && !(key && jqIsTrue(jq, key)); name++) key = entryField(jq, entry, name);
    for (int32_t name = KEY_NAMES; name < ENTRY_NAMES && !value; name++) value = entryField(jq, entry, name);
    pushMember(jq, key ? key : JQ_NULL, value ? value : JQ_NULL);
  }
  return jqPopRecord(jq, JQ_OBJECT, jq->mark);
}

Ref jqRunObject(Jq *jq, const Ref *arguments) {
  for (int32_t at = jq->argumentCount - 1; at > 0; at -= 2) pushMember(jq, arguments[at], arguments[at - 1]);
  return jqPopRecord(jq, JQ_OBJECT, jq->mark);
}

Ref jqRunPair(Jq *jq, const Ref *arguments) {
  return jqRecord(jq, JQ_TUPLE, arguments, 2);
}
