// JSON values in the heap.
#pragma once

#include "jq-errors.h"

// The JSON value, without a summary or a path round it.
Ref jqPlain(const Jq *jq, Ref value);
// What is kept or bound has no path.
Ref jqWithoutPath(const Jq *jq, Ref value);

bool jqIsTrue(const Jq *jq, Ref value);
static inline Ref jqBoolean(bool condition) {
  return condition ? JQ_TRUE : JQ_FALSE;
}

// False after failing as JQ_ERROR_DOES_NOT_APPLY.
bool jqExpect(Jq *jq, Ref value, int tag);

bool jqIsContainer(const Jq *jq, Ref value);
int32_t jqCountChildren(const Jq *jq, Ref container);
// The element, or the value of the member, at this index.
Ref jqNthChild(Jq *jq, Ref container, int32_t index);

// A string of ours, which ends at its zero byte.
Ref jqAscii(Jq *jq, const char *text);
bool jqIsSameString(const Jq *jq, Ref a, Ref b);

// The index of the field that holds `name`, or -1.
int32_t jqFindName(Jq *jq, Ref object, Ref name);
// JQ_NONE if it has none.
Ref jqMember(Jq *jq, Ref object, Ref name);
Ref jqWithMember(Jq *jq, Ref object, Ref name, Ref value);
// Adds a member to the object that is being pushed since `mark`. Of two with one name, the later value stands.
void jqPushMember(Jq *jq, int32_t mark, Ref name, Ref value);
void jqPushFields(Jq *jq, Ref record);
// An object of `count` members. `names` has a zero byte after each, as in "key\0value".
Ref jqObjectOf(Jq *jq, const char *names, const Ref *values, int32_t count);
