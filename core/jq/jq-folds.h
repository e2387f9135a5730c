// What each kind of NODE_FOLD keeps of its items, and makes of them in the end. Every state begins as JQ_NONE.
// `place` says what is needed of the result.
#pragma once
#include "jq-program.h"

// For every kind but NODE_COLLECT and NODE_GROUP, whose lists may have taps of their own.
Ref jqFoldItem(Jq *jq, Ref kind, Ref state, Ref key, Ref item, Ref place);

// The state of NODE_GROUP is pairs of a key and a gathering.
Ref jqGroupPlace(const Jq *jq, Ref place);
Ref jqGroupFor(Jq *jq, Ref state, Ref key);
Ref jqWithGroup(Jq *jq, Ref state, Ref key, Ref group);

// JQ_NONE for no output. It may pause.
Ref jqFinishFold(Jq *jq, Ref kind, Ref state, Ref place);
