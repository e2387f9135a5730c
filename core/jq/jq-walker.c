#include "jq-walker.h"
#include "jq-machine.h"
#include "jq-numbers.h"
#include "jq-strings.h"
#include "jq-values.h"

// For the levels of an answer, and the one at which it is refused.
#define EMITTING_WORDS (JQ_TRAVERSAL_LEVEL_WORDS * (JQ_MAX_ANSWER_DEPTH + 1))

static const Plan *planOf(const JqWalker *walker, const Jq *jq) {
  return (const Plan *)&jq->words[walker->plan];
}

// The step that leads into a value at this depth, or NULL.
static const PathStep *stepAt(const JqWalker *walker, const Jq *jq, int32_t depth) {
  const Plan *plan = planOf(walker, jq);
  return depth >= 0 && depth < plan->stepCount ? &plan->steps[depth] : NULL;
}

static void writeBracket(JqWalker *walker, Jq *jq, JsonKind kind) {
  jqAnswerWrite(&walker->answer, jq, (JsonToken){kind, (const uint8_t *)(kind == JSON_END ? "]" : "["), 1, false},
                NULL);
}

static void runFilter(JqWalker *walker, Jq *jq, Ref filter, Ref input) {
  walker->state = WALKER_RUNS_FILTER;
  jqStartRun(jq, filter, input);
}

static void followLoader(JqWalker *walker, Jq *jq, JqLoaderState state) {
  if (state == JQ_LOADER_HAS_VALUE)
    runFilter(walker, jq, walker->filter, jqPop(jq));
  else
    walker->state = state == JQ_LOADER_RUNS_TAPS ? WALKER_RUNS_TAPS : WALKER_LOADS;
}

static void copy(JqWalker *walker, Jq *jq, JsonKind kind) {
  JsonToken token = jqTokensLast(&walker->tokens, kind);
  jqAnswerWrite(&walker->answer, jq, token, walker);
  if (walker->tokens.depth == walker->depth && !token.isPartial) walker->state = WALKER_ENDS_VALUE;
}

static void copySlice(JqWalker *walker, Jq *jq) {
  const PathStep *step = stepAt(walker, jq, walker->depth);
  JsonToken token = jqTokensLast(&walker->tokens, JSON_STRING);
  int32_t start = jqSkipChars(token.bytes, token.length, larger(0, step->from - walker->chars));
  int32_t end = jqSkipChars(token.bytes, token.length, step->to - walker->chars);
  walker->chars += jqCountChars(token.bytes, token.length);
  bool hasMore = token.isPartial && walker->chars < step->to;
  jqAnswerWrite(&walker->answer, jq, (JsonToken){JSON_STRING, token.bytes + start, end - start, hasMore}, walker);
  if (hasMore) return;
  jqTokensDropValue(&walker->tokens, JSON_STRING);
  walker->state = WALKER_ENDS_VALUE;
}

static bool goesInto(const PathStep *step, JsonKind kind) {
  if (kind == JSON_ARRAY) return step->kind != PATH_MEMBER;
  return kind == JSON_OBJECT && (step->kind == PATH_MEMBER || step->kind == PATH_EACH);
}

// Either goes into the value, or chooses the state that takes its first token.
static void beginValue(JqWalker *walker, Jq *jq, JsonKind kind) {
  const Plan *plan = planOf(walker, jq);
  const PathStep *step = stepAt(walker, jq, walker->depth);
  if (step && goesInto(step, kind)) {
    walker->counts[walker->depth++] = 0;
    if (step->kind == PATH_SLICE) writeBracket(walker, jq, JSON_ARRAY);
  } else if (step && step->kind == PATH_SLICE && kind == JSON_STRING) {
    walker->state = WALKER_COPIES_SLICE;
    walker->chars = 0;
  } else if (!step && jqTag(jq, plan->rest) == NODE_EMIT)
    walker->state = WALKER_COPIES;
  else {
    walker->state = WALKER_LOADS;
    walker->filter = step ? step->filter : plan->rest;
    jqLoaderStart(&walker->loader, jq, step ? plan->strayPlace : plan->restPlace);
  }
}

static void closeStep(JqWalker *walker, Jq *jq) {
  if (stepAt(walker, jq, --walker->depth)->kind == PATH_SLICE) writeBracket(walker, jq, JSON_END);
}

// The path's member has come again. Unless a list lies round it, all outputs so far were of its earlier value.
static void meetRepeat(JqWalker *walker, Jq *jq) {
  walker->startsOver = walker->mayStartOver;
  for (int32_t depth = 0; depth < walker->depth; depth++)
    walker->startsOver &= stepAt(walker, jq, depth)->kind <= PATH_INDEX;
  if (walker->startsOver) {
    walker->counts[walker->depth - 1] = 0;
    return;
  }
  walker->loader.repeats.isFound = true;
  jqTokensDropMember(&walker->tokens);
}

static void followName(JqWalker *walker, Jq *jq, const PathStep *step) {
  if (!step->name)
    jqNoteName(&walker->loader.repeats, jq, &walker->tokens);
  else if (!jqIsNamed(jq, &walker->tokens, step->name))
    jqTokensDropMember(&walker->tokens);
  else if (walker->counts[walker->depth - 1])
    meetRepeat(walker, jq);
}

// Whether the step at this depth has had the last child that it goes into.
static bool hasHadLast(const JqWalker *walker, const Jq *jq, int32_t depth) {
  return walker->counts[depth] >= stepAt(walker, jq, depth)->to;
}

static void follow(JqWalker *walker, Jq *jq, JsonKind kind) {
  const PathStep *step = stepAt(walker, jq, walker->depth - 1);
  if (kind == JSON_END) {
    // What the container lacks is null.
    closeStep(walker, jq);
    if (step->kind <= PATH_INDEX && !hasHadLast(walker, jq, walker->depth))
      runFilter(walker, jq, laterStages(jq, step->filter), JQ_NULL);
    else
      walker->state = WALKER_ENDS_VALUE;
  } else if (kind == JSON_NAME) {
    followName(walker, jq, step);
  } else if (step && walker->counts[walker->depth - 1]++ < step->from)
    jqTokensDropValue(&walker->tokens, kind);
  else
    beginValue(walker, jq, kind);
}

void jqWalkerBeginOutputs(JqWalker *walker, Jq *jq) {
  if (planOf(walker, jq)->isBracketed) writeBracket(walker, jq, JSON_ARRAY);
}

void jqWalkerTake(JqWalker *walker, Jq *jq, JsonKind kind) {
  if (walker->state == WALKER_DONE) {
    walker->state = WALKER_FOLLOWS;
    jqForgetNames(&walker->loader.repeats);
    jqWalkerBeginOutputs(walker, jq);
  }
  if (walker->state == WALKER_FOLLOWS) follow(walker, jq, kind);
  if (walker->state == WALKER_COPIES)
    copy(walker, jq, kind);
  else if (walker->state == WALKER_COPIES_SLICE)
    copySlice(walker, jq);
  else if (walker->state == WALKER_LOADS) {
    followLoader(walker, jq, jqLoaderTake(&walker->loader, jq, &walker->tokens, kind));
  }
}

bool jqWalkerIsSatisfied(const JqWalker *walker, Jq *jq) {
  for (int32_t depth = 0; depth < walker->depth; depth++) {
    if (!hasHadLast(walker, jq, depth)) return false;
  }
  return walker->state == WALKER_LOADS ? jqLoaderIsSatisfied(&walker->loader, jq) : walker->state == WALKER_FOLLOWS;
}

static void leaveStep(JqWalker *walker, Jq *jq) {
  jqTokensLeave(&walker->tokens);
  closeStep(walker, jq);
}

void jqWalkerLeave(JqWalker *walker, Jq *jq) {
  if (walker->state == WALKER_LOADS) {
    followLoader(walker, jq, jqLoaderLeave(&walker->loader, jq, &walker->tokens));
    return;
  }
  leaveStep(walker, jq);
  walker->state = WALKER_ENDS_VALUE;
}

// Leaves each array whose step has had its last child.
static void endValue(JqWalker *walker, Jq *jq) {
  walker->state = WALKER_FOLLOWS;
  while (walker->depth) {
    if (stepAt(walker, jq, walker->depth - 1)->name || !hasHadLast(walker, jq, walker->depth - 1)) return;
    leaveStep(walker, jq);
  }
  if (planOf(walker, jq)->isBracketed) writeBracket(walker, jq, JSON_END);
  walker->state = WALKER_DONE;
}

static void emit(JqWalker *walker, Jq *jq) {
  uint8_t spelling[JQ_MAX_SPELLING_BYTES];
  JsonToken token;
  if (jqNextToken(jq, &walker->traversal, &token, spelling))
    jqAnswerWrite(&walker->answer, jq, token, jq);
  else {
    // A tap may emit too, while its container is being loaded.
    walker->state = walker->loader.level ? WALKER_RUNS_TAPS : WALKER_RUNS_FILTER;
    jqBacktrack(jq);
  }
}

static void run(JqWalker *walker, Jq *jq) {
  JqMachine *machine = &jq->machine;
  if (!machine->now.task) {
    if (walker->state == WALKER_RUNS_FILTER)
      walker->state = WALKER_ENDS_VALUE;
    else
      followLoader(walker, jq, jqLoaderResume(&walker->loader, jq, &walker->tokens));
  } else if (jqTag(jq, machine->now.task) == NODE_EMIT && jqHasRoom(jq, EMITTING_WORDS)) {
    // What has been written cannot be taken back, so the heap must not fill up on the way.
    walker->state = WALKER_EMITS;
    walker->traversal = (JqTraversal){machine->now.value, jq->stack, true};
    machine->hasJustCollected = false;
  } else
    jqTakeStep(jq);
}

void jqWalkerWork(JqWalker *walker, Jq *jq) {
  bool isEmitting = walker->state == WALKER_EMITS;
  if (walker->answer.restLength)
    jqAnswerWriteRest(&walker->answer, jq, isEmitting ? (void *)jq : walker);
  else if (isEmitting)
    emit(walker, jq);
  else if (walker->state == WALKER_ENDS_VALUE)
    endValue(walker, jq);
  else
    run(walker, jq);
}
