#include "jq-values.h"
#include "jq-work.h"

// The work of telling one name from another.
#define NAME_WORK 24

Ref jqPlain(const Jq *jq, Ref value) {
  while (jqTag(jq, value) == JQ_SUMMARY || jqTag(jq, value) == JQ_LOCATED) value = jq->words[value + 1];
  return value;
}

Ref jqWithoutPath(const Jq *jq, Ref value) {
  return jqTag(jq, value) == JQ_LOCATED ? jq->words[value + 1] : value;
}

bool jqIsTrue(const Jq *jq, Ref value) {
  value = jqWithoutPath(jq, value);
  return value != JQ_NULL && value != JQ_FALSE;
}

bool jqExpect(Jq *jq, Ref value, int tag) {
  return jqTag(jq, value) == tag || jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, value, JQ_NONE);
}

bool jqIsContainer(const Jq *jq, Ref value) {
  return jqTag(jq, value) == JQ_ARRAY || jqTag(jq, value) == JQ_OBJECT;
}

int32_t jqCountChildren(const Jq *jq, Ref container) {
  return jqLength(jq, container) >> (jqTag(jq, container) == JQ_OBJECT);
}

Ref jqNthChild(Jq *jq, Ref container, int32_t index) {
  return jqFields(jq, container)[jqTag(jq, container) == JQ_OBJECT ? 2 * index + 1 : index];
}

Ref jqAscii(Jq *jq, const char *text) {
  Ref string = jqAllocate(jq, JQ_STRING, 0);
  for (; *text; text++) jqAppend(jq, string, text, 1);
  return string;
}

// The padding is zeros, so whole words are compared. Names differ most often at their ends.
bool jqIsSameString(const Jq *jq, Ref a, Ref b) {
  if (jq->words[a] != jq->words[b]) return false;
  int32_t left = (jqLength(jq, a) + 3) / 4;
  while (left && jq->words[a + left] == jq->words[b + left]) left--;
  return !left;
}

// Among `count` names that lie `stride` words apart: the first that is `name`, or NULL.
static Ref *findAmong(Jq *jq, Ref *names, int32_t count, int32_t stride, Ref name) {
  if (!jqSpend(jq, 20 + count * NAME_WORK)) return NULL;
  for (; count; count--, names += stride) {
    if (*names == name) return names;
    if (jq->words[*names] != jq->words[name]) continue;
    jq->fuel -= 2 * jqLength(jq, name);
    if (jqIsSameString(jq, *names, name)) return names;
  }
  return NULL;
}

int32_t jqFindName(Jq *jq, Ref object, Ref name) {
  Ref *found = findAmong(jq, jqFields(jq, object), jqLength(jq, object) / 2, 2, name);
  return found ? (int32_t)(found - jqFields(jq, object)) : -1;
}

Ref jqMember(Jq *jq, Ref object, Ref name) {
  int32_t index = jqFindName(jq, object, name);
  return index < 0 ? JQ_NONE : jqFields(jq, object)[index + 1];
}

Ref jqWithMember(Jq *jq, Ref object, Ref name, Ref value) {
  int32_t index = jqFindName(jq, object, name);
  if (index >= 0) return jqWithField(jq, object, index + 1, value);
  return jqSplice(jq, object, jqLength(jq, object), 0, (Ref[]){name, value}, 2);
}

void jqPushMember(Jq *jq, int32_t mark, Ref name, Ref value) {
  Ref *found = findAmong(jq, &jq->words[mark - 1], (mark - jq->stack) / 2, -2, name);
  if (found)
    found[-1] = value;
  else if (jqPush(jq, name))
    jqPush(jq, value);
}

void jqPushFields(Jq *jq, Ref record) {
  for (int32_t at = 0; at < jqLength(jq, record); at++) jqPush(jq, jqFields(jq, record)[at]);
}

Ref jqObjectOf(Jq *jq, const char *names, const Ref *values, int32_t count) {
  int32_t mark = jq->stack;
  for (int32_t at = 0; at < count; at++) {
    Ref name = jqAscii(jq, names);
    if (!jqPush(jq, name) || !jqPush(jq, values[at])) break;
    names += jqLength(jq, name) + 1;
  }
  return jqPopRecord(jq, JQ_OBJECT, mark);
}
