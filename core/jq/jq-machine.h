// Runs filters by backtracking, with all of its state in the heap: no filter and no value deepens the C stack.
//
// A frame is work that waits. Most wait for a value, and are chained by `next` to the end of the filter. A choice waits
// on the heap's stack, with one cell of state beside it, until all that came after it is done.
//
// A step that stops is undone, but for the cells. So it changes a cell last, through `jqSetCell`.
#pragma once
#include "jq-program.h"

enum {
  // Frames that wait for a value.
  FRAME_AFTER_STAGE = NODE_EMIT + 1,
  FRAME_AFTER_CONDITION,
  FRAME_AFTER_BOUND_VALUE,
  FRAME_AFTER_ARGUMENT,
  FRAME_AFTER_PREFERRED,
  FRAME_AFTER_TRIED,
  FRAME_AFTER_LOCATED,
  // Choices.
  FRAME_RIGHT_OF_COMMA,
  FRAME_RIGHT_OF_ALTERNATIVE,
  FRAME_NEXT_CHILD,

  // From here on they belong to jq-folding.c. Frames that wait for a value.
  FRAME_AFTER_LIMITED,
  FRAME_AFTER_START,
  FRAME_AFTER_ITEM,
  FRAME_AFTER_KEY,
  FRAME_AFTER_UPDATE,
  FRAME_AFTER_GROUP_GREW,
  FRAME_NEW_ITEM, // The first step of a run that shows a list one more item.
  FRAME_LATER_TAPS,
  // Choices.
  FRAME_END_OF_SOURCE,
  FRAME_END_OF_TAP,
  FRAME_LATE_ERROR,

  // These are never a task.
  FRAME_TAP_BOUNDARY, // Marks where an error ends a tap, and not the filter.
  CLOSED_TAP,         // The state of a tap that wants no more items: what it had, and the error that ended it, if any.
  OWN_ERROR,          // An error that the filter did not raise itself: its JqError, its builtin and its two subjects.
};

typedef struct {
  Ref header, node, next, scope, input, extra;
} Frame;

static inline const Frame *frameAt(const Jq *jq, Ref frame) {
  return (const Frame *)&jq->words[frame];
}

// Begins a run, which is over when there is no task. The value is then what the run gave to no frame.
void jqStartRun(Jq *jq, Ref task, Ref value);

// Takes one step, or collects garbage for it. Afterwards `stop` is JQ_RUNNING, or JQ_FAILED for good.
void jqTakeStep(Jq *jq);

// The rest is for the steps themselves. Each ends in one of these four.

void jqEvaluate(Jq *jq, Ref node, Ref input, Ref scope, Ref next);
// Backtracks if there is no value.
void jqGive(Jq *jq, Ref value, Ref frame);
// There is no output this way: goes back to the latest choice.
void jqBacktrack(Jq *jq);
// Hands an error to the innermost `try` or tap that lies round `next`.
void jqRaise(Jq *jq, Ref error, Ref next);

Ref jqFrame(Jq *jq, int tag, Ref node, Ref next, Ref scope, Ref input, Ref extra);
// Pushes a choice, and gives the address of its cell as a small integer.
Ref jqChoose(Jq *jq, Ref choice, Ref state);
Ref jqCell(const Jq *jq, Ref cell);
void jqSetCell(Jq *jq, Ref cell, Ref state);
// The cell of the latest choice.
static inline Ref jqLatestCell(const Jq *jq) {
  return jqSmall(jq->stack + 1);
}
// Takes the choice that has this cell off the stack, with all later ones.
static inline void jqDropChoice(Jq *jq, Ref cell) {
  jq->stack = jqFromSmall(cell) + 1;
}
// Ends the tap that has this cell, with all the choices that were made for it.
void jqCloseTap(Jq *jq, Ref cell, Ref state, Ref error);

// A scope's fields are an id, its meaning, and the scope round it.
Ref jqBind(Jq *jq, Ref scope, Ref id, Ref meaning);
// The one output of a simple node.
Ref jqValueOf(Jq *jq, Ref node, Ref input, Ref scope);
// What a NODE_ITERATE gives for one child.
Ref jqYield(Jq *jq, Ref yields, Ref key, Ref child);
// Calls a builtin on the `count` arguments that were pushed since `mark`.
Ref jqCallBuiltin(Jq *jq, int32_t builtin, int32_t mark, int32_t count);

// The steps of jq-control.c and of jq-folding.c.
void jqControlStep(Jq *jq, const JqRegisters *now);
void jqFoldingStep(Jq *jq, const JqRegisters *now);
