// The stage that runs a filter on each JSON document of a body. Beside its own block it works in the filter's heap.
#pragma once
#include "jq-walker.h"

// modules/read/jq/jq.ts has the same.
enum {
  JQ_STATUS_FAILED = JQ_STATUS_OWN, // The heap says why.
  JQ_STATUS_NEXT_DOCUMENT,          // A second one begins, so the answer becomes a list.
  JQ_STATUS_TRAILED,                // The answer is complete, and what follows its document is not JSON.
  JQ_STATUS_STARTS_OVER,            // A name is repeated, and what has been given is void.
  JQ_STATUS_REPEATED,               // The name in the stretch is repeated, and an earlier value of it has been used.
};

enum { JQ_READER_BYTES = 2024 };

// The heap is a copy of the first bytes of the one in which `plan` was compiled, and may have another size.
// Gives where in the block the JqAnswer lies.
//
// Once the answer for the first document is known, it is read on up to byte `patience`, to see whether a name is
// repeated or another document follows; -1 has no end. While it may be a line of NDJSON, `linePatience` counts instead.
int32_t jqStart(Buffer block, Buffer heap, Ref plan, bool givesMany, int32_t firstWanted, int32_t patience,
                int32_t linePatience);

// `room` is what is left of the page.
int32_t jqStep(Buffer block, Input input, bool isEnded, int32_t fuel, Buffer heap, int32_t room);
