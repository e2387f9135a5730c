// The stage that runs a filter on each JSON document of a body. Beside its own block it works in the filter's heap.
#pragma once
#include "jq-walker.h"

// modules/read/jq/jq.ts has the same.
enum {
  JQ_STATUS_FAILED = JQ_STATUS_OWN, // The heap says why.
  JQ_STATUS_NEXT_DOCUMENT,          // A second one begins, so the answer becomes a list.
  JQ_STATUS_TRAILED,                // The answer is complete, and what follows its document is not JSON.
};

enum { JQ_READER_BYTES = 1880 };

// The heap is a copy of the first bytes of the one in which `plan` was compiled, and may have another size.
// Once the answer for the first document is known, it is read on up to byte `patience`, to see whether another follows.
// A patience of -1 has no end. Gives where in the block the JqAnswer lies.
int32_t jqStart(Buffer block, Buffer heap, Ref plan, bool givesMany, int32_t firstWanted, int32_t patience);

// `room` is what is left of the page.
int32_t jqStep(Buffer block, Input input, bool isEnded, int32_t fuel, Buffer heap, int32_t room);
