// Reads one value into the heap, a token at a time, keeping only what its place needs, and running its taps.
// It leaves each container as soon as nothing more is needed of it. All that it holds is on the heap's stack.
#pragma once
#include "jq-heap.h"
#include "jq-tokens.h"

typedef struct {
  int32_t level; // Where on the stack the innermost open container lies, or 0.
  Ref place;     // Of the value that comes next.
  int32_t chars; // So far, of the string that is being read.
} JqLoader;

typedef enum {
  JQ_LOADER_READS_ON,
  JQ_LOADER_RUNS_TAPS, // It has started a run of the machine, and `jqLoaderResume` has to follow that.
  JQ_LOADER_HAS_VALUE, // It is on top of the stack.
} JqLoaderState;

void jqLoaderStart(JqLoader *loader, const Jq *jq, Ref place);
JqLoaderState jqLoaderTake(JqLoader *loader, Jq *jq, JqTokens *tokens, JsonKind kind);
JqLoaderState jqLoaderResume(JqLoader *loader, Jq *jq, JqTokens *tokens);

// Whether the last token, a name, is this string.
bool jqIsNamed(Jq *jq, JqTokens *tokens, Ref name);
