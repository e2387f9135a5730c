#pragma once
#include "jq-heap.h"

// Frees what the stack does not reach, and lets a step that found the heap full go on. Any Ref that is held elsewhere
// is void afterwards. It fails if so little is free that a filter would do nothing but collect.
bool jqCollect(Jq *jq);

// Sees to it that `words` can be allocated or pushed, by a collection if need be, or fails.
bool jqMakeRoom(Jq *jq, int32_t words);

// For when a collection has not helped. Gives false.
bool jqFailAsFull(Jq *jq);
