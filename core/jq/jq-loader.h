// Reads one value into the heap, a token at a time, keeping only what its place needs, and running its taps.
// All that it holds is on the heap's stack. It leaves an array as soon as nothing more is needed of it, but reads an
// object to its end, since of a repeated name the last value counts.
#pragma once
#include "jq-heap.h"
#include "jq-repeats.h"

typedef struct {
  int32_t level;   // Where on the stack the innermost open container lies, or 0.
  Ref place;       // Of the value that comes next.
  int32_t chars;   // So far, of the string that is being read.
  bool isInMember; // The innermost object has a member that is being loaded.
  JqRepeats repeats;
} JqLoader;

typedef enum {
  JQ_LOADER_READS_ON,
  JQ_LOADER_RUNS_TAPS, // It has started a run of the machine, and `jqLoaderResume` has to follow that.
  JQ_LOADER_HAS_VALUE, // It is on top of the stack.
} JqLoaderState;

void jqLoaderStart(JqLoader *loader, const Jq *jq, Ref place);
JqLoaderState jqLoaderTake(JqLoader *loader, Jq *jq, JqTokens *tokens, JsonKind kind);
JqLoaderState jqLoaderResume(JqLoader *loader, Jq *jq, JqTokens *tokens);

// Whether only a repeated name could still change the value. If so, `jqLoaderLeave` can end the innermost object here.
bool jqLoaderIsSatisfied(const JqLoader *loader, Jq *jq);
JqLoaderState jqLoaderLeave(JqLoader *loader, Jq *jq, JqTokens *tokens);

// Whether the last token, a name, is this string.
bool jqIsNamed(Jq *jq, JqTokens *tokens, Ref name);
