// A gathering is what is kept of a list that comes an item at a time: its length, the items that its place needs, and
// the state of each of its taps. JQ_NONE is the gathering of no items.
#pragma once
#include "jq-machine.h"

// A pile grows without being copied whole. JQ_NONE is the empty one.
Ref jqAddToPile(Jq *jq, Ref pile, Ref item);
Ref jqPileToArray(Jq *jq, Ref pile);

int32_t jqCountGathered(Jq *jq, Ref gathering);

// Counts an item, and keeps it if it is needed. An item of JQ_NONE is only counted. The taps are the machine's to run.
Ref jqGather(Jq *jq, Ref place, Ref gathering, Ref item);

Ref jqTapState(Jq *jq, Ref gathering, Ref tap);
Ref jqWithTapState(Jq *jq, Ref gathering, Ref tap, Ref state);
// The first tap from `tap` on that wants more items.
Ref jqOpenTap(Jq *jq, Ref gathering, Ref tap);

// Wraps what was kept of a value, if its place needs to know more than that.
Ref jqSummarise(Jq *jq, Ref place, Ref kept, int32_t length, Ref gathering);

// The first and last items lie side by side in the list, where indexes from either end find them.
Ref jqFinishList(Jq *jq, Ref place, Ref gathering, int32_t length);
