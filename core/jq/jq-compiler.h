// What the compiler and the messages in modules/read/jq/ ask of a heap.
#pragma once
#include "../base/bytes.h"
#include "jq-heap.h"

// Gives the bytes that lie before the heap's words.
int32_t jqBeginHeap(Buffer heap);

// False if the heap is still full.
int32_t jqCollectHeap(Buffer heap);

// The index of the builtin of this name, or -1.
int32_t jqFindBuiltin(const char *name);

int32_t jqTakesInput(int32_t builtin);

// Calls a builtin on the `count` arguments that were pushed last, and takes them off the stack. Gives JQ_NONE also
// where the call has to be left to the filter's run: it takes long, or raises an error. For other failures, `stop` is
// set.
int32_t jqApply(Buffer heap, int32_t builtin, int32_t count);

// Each writes as much as fits in `text`, and gives its length: the name of the builtin that failed, and a string's
// text or the JSON of another value.
int32_t jqNameBuiltin(Buffer heap, Buffer text);
int32_t jqShowValue(Buffer heap, Ref value, Buffer text);
