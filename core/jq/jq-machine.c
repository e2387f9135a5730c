#include "jq-machine.h"
#include "jq-builtins.h"
#include "jq-collector.h"
#include "jq-values.h"
#include "jq-work.h"

#define STEP_WORK 150
#define LINK_WORK 12

void jqEvaluate(Jq *jq, Ref node, Ref input, Ref scope, Ref next) {
  jq->machine.now = (JqRegisters){node, input, scope, next};
}

void jqStartRun(Jq *jq, Ref task, Ref value) {
  jq->machine.base = jq->stack;
  jqEvaluate(jq, task, value, JQ_NONE, JQ_NONE);
}

void jqBacktrack(Jq *jq) {
  jqEvaluate(jq, jq->stack < jq->machine.base ? *jqPushed(jq) : JQ_NONE, JQ_NONE, JQ_NONE, JQ_NONE);
}

void jqGive(Jq *jq, Ref value, Ref frame) {
  if (value)
    jqEvaluate(jq, frame, value, JQ_NONE, JQ_NONE);
  else
    jqBacktrack(jq);
}

Ref jqFrame(Jq *jq, int tag, Ref node, Ref next, Ref scope, Ref input, Ref extra) {
  Ref frame = jqAllocate(jq, tag, sizeof(Frame) / sizeof(Ref) - 1);
  if (frame) *(Frame *)&jq->words[frame] = (Frame){jq->words[frame], node, next, scope, input, extra};
  return frame;
}

Ref jqChoose(Jq *jq, Ref choice, Ref state) {
  jqPush(jq, state);
  jqPush(jq, choice);
  return jqLatestCell(jq);
}

Ref jqCell(const Jq *jq, Ref cell) {
  return jq->words[jqFromSmall(cell)];
}

void jqSetCell(Jq *jq, Ref cell, Ref state) {
  if (!jqHasStopped(jq)) jq->words[jqFromSmall(cell)] = state;
}

void jqCloseTap(Jq *jq, Ref cell, Ref state, Ref error) {
  jqSetCell(jq, cell, jqPair(jq, CLOSED_TAP, state, error));
  jq->stack = jqFromSmall(cell) - 1;
  jqBacktrack(jq);
}

Ref jqCallBuiltin(Jq *jq, int32_t builtin, int32_t mark, int32_t count) {
  Ref *arguments = &jq->words[mark - count];
  for (int32_t at = jqBuiltins[builtin].form == JQ_WRAPPED_METHOD; at < count; at++) {
    arguments[at] = jqPlain(jq, arguments[at]);
  }
  jq->builtin = builtin;
  jq->argumentCount = count;
  jq->mark = mark - count;
  jq->fuel -= STEP_WORK;
  return jqBuiltins[builtin].run(jq, arguments);
}

static bool ignoresInput(const Jq *jq, Ref node) {
  int tag = jqTag(jq, firstStage(jq, node));
  return tag == NODE_EMPTY || tag == NODE_LITERAL || tag == NODE_VARIABLE;
}

// Ends the filter with an error that nothing may catch any more.
static void failWith(Jq *jq, Ref error) {
  if (jqTag(jq, error) != OWN_ERROR)
    jqFail(jq, JQ_ERROR_RAISED, error, JQ_NONE);
  else {
    const Ref *fields = jqFields(jq, error);
    jq->builtin = jqFromSmall(fields[1]);
    jqFail(jq, jqFromSmall(fields[0]), fields[2], fields[3]);
  }
  jq->machine.isUncaught = true;
}

void jqRaise(Jq *jq, Ref error, Ref next) {
  if (jqHasStopped(jq)) return;
  for (; next && jqTag(jq, next) != FRAME_AFTER_TRIED && jqTag(jq, next) != FRAME_TAP_BOUNDARY; jq->fuel -= LINK_WORK) {
    next = frameAt(jq, next)->next;
  }
  const Frame *catcher = frameAt(jq, next);
  bool isOurs = jqTag(jq, error) == OWN_ERROR;
  if (!next)
    failWith(jq, error);
  else if (jqTag(jq, next) == FRAME_TAP_BOUNDARY)
    jqCloseTap(jq, catcher->extra, jqCell(jq, catcher->extra), error);
  else if (isOurs && !ignoresInput(jq, nodeAt(jq, catcher->node)->right)) {
    // The handler would see our words, which are not jq's.
    failWith(jq, error);
    jq->isTextWanted = true;
  } else {
    jq->stack = jqFromSmall(catcher->extra);
    jqEvaluate(jq, nodeAt(jq, catcher->node)->right, isOurs ? JQ_NULL : error, catcher->scope, catcher->next);
  }
}

// As much of a subject as a message shows. A tap keeps its error while the rest of the document passes.
static Ref abridge(Jq *jq, Ref subject) {
  if (jqIsContainer(jq, subject)) return jqAllocate(jq, jqTag(jq, subject), 0);
  bool isLong = jqTag(jq, subject) == JQ_STRING && jqLength(jq, subject) > JQ_MAX_EXCERPT_BYTES;
  return isLong ? jqBytesRecord(jq, JQ_STRING, jqBytes(jq, subject), JQ_MAX_EXCERPT_BYTES) : subject;
}

// Raises the error of the step that has just been undone.
static void raiseFailure(Jq *jq, const JqRegisters *failed) {
  Ref error = jq->subjects[0];
  jq->stop = JQ_RUNNING;
  if (jq->error != JQ_ERROR_RAISED) {
    Ref first = abridge(jq, jq->subjects[0]), second = abridge(jq, jq->subjects[1]);
    error = jqRecord(jq, OWN_ERROR, (Ref[]){jqSmall(jq->error), jqSmall(jq->builtin), first, second}, 4);
  }
  jqRaise(jq, error, jqTag(jq, failed->task) > NODE_EMIT ? frameAt(jq, failed->task)->next : failed->next);
}

// The heap keeps room for the registers.
static void collectForStep(Jq *jq) {
  JqMachine *machine = &jq->machine;
  jq->stack -= sizeof(JqRegisters) / sizeof(Ref);
  *(JqRegisters *)jqPushed(jq) = machine->now;
  if (machine->hasJustCollected)
    jqFailAsFull(jq);
  else
    jqCollect(jq);
  machine->now = *(JqRegisters *)jqPushed(jq);
  jq->stack += sizeof(JqRegisters) / sizeof(Ref);
  machine->hasJustCollected = true;
}

static void undoStep(Jq *jq, const JqRegisters *before) {
  jq->machine.now = *before;
  jq->stack = jq->machine.stepStack;
}

void jqTakeStep(Jq *jq) {
  JqMachine *machine = &jq->machine;
  JqRegisters before = machine->now;
  int tag = jqTag(jq, before.task);
  if (!machine->isPaused) {
    machine->stepStack = jq->stack;
    for (int at = 0; at < JQ_PROGRESS_WORDS; at++) jq->progress[at] = 0;
  }
  if (tag >= FRAME_AFTER_LIMITED || (tag >= NODE_FOLD && tag <= NODE_REDUCE))
    jqFoldingStep(jq, &before);
  else
    jqControlStep(jq, &before);
  jq->fuel -= STEP_WORK;

  machine->isPaused = jq->stop == JQ_PAUSED;
  if (machine->isPaused) {
    machine->now = before;
    jq->stop = JQ_RUNNING;
    return;
  }
  if (jq->stop == JQ_FAILED && jq->error < JQ_FIRST_FATAL_ERROR && !machine->isUncaught) {
    undoStep(jq, &before);
    raiseFailure(jq, &before);
  }
  if (jq->stop == JQ_HEAP_FULL) {
    undoStep(jq, &before);
    collectForStep(jq);
  } else {
    machine->hasJustCollected = false;
    if (!machine->now.task) jq->stack = machine->base;
  }
}
