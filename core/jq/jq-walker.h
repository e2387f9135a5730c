// Follows a plan's leading path through one document after another, and writes the filter's outputs.
// It stays in an object whose member it has had, to see whether that name comes again.
#pragma once
#include "jq-answer.h"
#include "jq-json.h"
#include "jq-loader.h"
#include "jq-program.h"

typedef enum {
  // In these it takes tokens.
  WALKER_DONE, // All outputs for this document have been written, though it may not have ended.
  WALKER_FOLLOWS,
  WALKER_COPIES,
  WALKER_COPIES_SLICE,
  WALKER_LOADS,
  // In these it has work of its own.
  WALKER_RUNS_TAPS,
  WALKER_RUNS_FILTER,
  WALKER_EMITS,
  WALKER_ENDS_VALUE,
} JqWalkerState;

// It begins as zeros, but for `plan` and `mayStartOver`.
typedef struct {
  JqTokens tokens;
  JqAnswer answer;
  Ref plan;
  int32_t state;
  int32_t depth;                  // The steps that have been gone into.
  int32_t counts[MAX_PATH_STEPS]; // For each of them, how many children it has met.
  Ref filter;                     // To run on the value that is being loaded.
  int32_t chars;                  // That have passed of the string whose slice is being copied.
  bool mayStartOver;              // All that has been written can be taken back.
  bool startsOver; // A repeated name has made it void. Whoever drives the walker clears this, and the answer.
  JqLoader loader;
  JqTraversal traversal;
} JqWalker;

static inline bool jqWalkerHasWork(const JqWalker *walker) {
  return walker->state >= WALKER_RUNS_TAPS || walker->answer.restLength;
}

// Each of these does a bounded piece of work, and begins one item of the answer at most.
void jqWalkerTake(JqWalker *walker, Jq *jq, JsonKind kind);
void jqWalkerWork(JqWalker *walker, Jq *jq);

// Whether only a repeated name could still change the outputs for this document.
// If so, `jqWalkerLeave` can be called in place of taking a token, until the walker is done.
bool jqWalkerIsSatisfied(const JqWalker *walker, Jq *jq);
void jqWalkerLeave(JqWalker *walker, Jq *jq);

// Begins the outputs for a document, in an answer that has none of them.
void jqWalkerBeginOutputs(JqWalker *walker, Jq *jq);
