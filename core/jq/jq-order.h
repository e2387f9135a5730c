// jq's order: null, false, true, numbers, strings, arrays, objects. These pay for their own work.
#pragma once

#include "jq-heap.h"

// Below, at or above zero. They use the stack and the free heap, so no record may be open for appending.
int32_t jqCompare(Jq *jq, Ref a, Ref b);
bool jqIsEqual(Jq *jq, Ref a, Ref b);

// Where `key` would go among the first `count` pairs of `record`, which are in order of their first halves: after its
// equals.
int32_t jqFindPlace(Jq *jq, Ref record, int32_t count, Ref key);

// Sorts the pairs of a record that this step made, by their first halves. Equals keep their order.
// It pauses, and gives false if it has stopped. `sorted` is a word of `progress`.
bool jqSortPairs(Jq *jq, Ref record, int32_t *sorted);

// An array of the first halves (0), or the second halves (1), of a record's pairs.
Ref jqHalves(Jq *jq, Ref record, int half);
