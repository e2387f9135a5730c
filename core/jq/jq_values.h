// JSON values in the heap.
#pragma once

#include "jq_errors.h"

// The JSON value, without a summary or a path round it.
Ref jq_plain(const Jq *jq, Ref value);
// What is kept or bound has no path.
Ref jq_without_path(const Jq *jq, Ref value);

bool jq_is_true(const Jq *jq, Ref value);
static inline Ref jq_boolean(bool condition) { return condition ? JQ_TRUE : JQ_FALSE; }

// False after failing as JQ_ERROR_DOES_NOT_APPLY.
bool jq_expect(Jq *jq, Ref value, int tag);

bool jq_is_container(const Jq *jq, Ref value);
int32_t jq_count_children(const Jq *jq, Ref container);
// The element, or the value of the member, at this index.
Ref jq_nth_child(Jq *jq, Ref container, int32_t index);

// A string of ours, which ends at its zero byte.
Ref jq_ascii(Jq *jq, const char *text);
bool jq_is_same_string(const Jq *jq, Ref a, Ref b);

// The index of the field that holds `name`, or -1.
int32_t jq_find_name(Jq *jq, Ref object, Ref name);
// JQ_NONE if it has none.
Ref jq_member(Jq *jq, Ref object, Ref name);
Ref jq_with_member(Jq *jq, Ref object, Ref name, Ref value);
// Adds a member to the object that is being pushed since `mark`. Of two with one name, the later value stands.
void jq_push_member(Jq *jq, int32_t mark, Ref name, Ref value);
void jq_push_fields(Jq *jq, Ref record);
// An object of `count` members. `names` has a zero byte after each, as in "key\0value".
Ref jq_object_of(Jq *jq, const char *names, const Ref *values, int32_t count);
