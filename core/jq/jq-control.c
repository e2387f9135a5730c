// The steps of paths, pipes, commas, conditions, variables and functions.
#include "jq-builtins.h"
#include "jq-machine.h"
#include "jq-values.h"
#include "jq-work.h"

#define STAGE_WORK 80
#define SCOPE_WORK 8

Ref jqBind(Jq *jq, Ref scope, Ref id, Ref meaning) {
  return jqRecord(jq, JQ_TUPLE, (Ref[]){id, meaning, scope}, 3);
}

// The innermost scope that binds `id`.
static Ref findScope(Jq *jq, Ref scope, Ref id) {
  for (; jqFields(jq, scope)[0] != id; jq->fuel -= SCOPE_WORK) scope = jqFields(jq, scope)[2];
  return scope;
}

Ref jqValueOf(Jq *jq, Ref node, Ref value, Ref scope) {
  for (; node && jqSpend(jq, STAGE_WORK); node = laterStages(jq, node)) {
    Ref stage = firstStage(jq, node);
    int tag = jqTag(jq, stage);
    if (tag == NODE_CHILD)
      value = jqChild(jq, value, nodeAt(jq, stage)->key, false);
    else if (tag == NODE_LITERAL)
      value = nodeAt(jq, stage)->constant;
    else if (tag == NODE_VARIABLE)
      value = jqFields(jq, findScope(jq, scope, nodeAt(jq, stage)->id))[1];
  }
  return value;
}

Ref jqYield(Jq *jq, Ref yields, Ref key, Ref child) {
  if (yields == NODE_ENTRIES) return jqObjectOf(jq, "key\0value", (Ref[]){key, child}, 2);
  return yields == NODE_KEYS ? key : child;
}

// A frame for the node that is being started.
static Ref frameFor(Jq *jq, const JqRegisters *now, int tag, Ref extra) {
  return jqFrame(jq, tag, now->task, now->next, now->scope, now->value, extra);
}

// Starts `part` of the node on its input. The outputs go to a frame of the kind `tag`.
static void startPart(Jq *jq, const JqRegisters *now, Ref part, int tag, Ref extra) {
  jqEvaluate(jq, part, now->value, now->scope, frameFor(jq, now, tag, extra));
}

static int32_t countArguments(const Jq *jq, Ref node) {
  return jqLength(jq, node) - 2;
}

static Ref nthArgument(Jq *jq, Ref node, int32_t index) {
  return jqFields(jq, node)[2 + index];
}

// Pushes the values of the arguments that this step has not pushed yet, and calls the builtin.
static void apply(Jq *jq, const JqRegisters *call) {
  int32_t mark = jq->machine.stepStack, count = countArguments(jq, call->task);
  while (mark - jq->stack < count && !jqHasStopped(jq)) {
    Ref argument = nthArgument(jq, call->task, mark - jq->stack);
    if (!isSimple(jq, argument)) {
      startPart(jq, call, argument, FRAME_AFTER_ARGUMENT, jqPopRecord(jq, JQ_TUPLE, mark));
      return;
    }
    jqPush(jq, jqValueOf(jq, argument, call->value, call->scope));
  }
  if (jqHasStopped(jq)) return;
  Ref result = jqCallBuiltin(jq, jqFromSmall(nodeAt(jq, call->task)->builtin), mark, count);
  if (jqHasStopped(jq)) return;
  jq->stack = mark;
  jqGive(jq, result, call->next);
}

static void iterate(Jq *jq, const JqRegisters *now) {
  const Node *node = nodeAt(jq, now->task);
  Ref value = jqPlain(jq, now->value);
  if (jqTag(jq, value) == JQ_ARRAY || (jqTag(jq, value) == JQ_OBJECT && node->yields != NODE_ELEMENTS)) {
    jqChoose(jq, jqFrame(jq, FRAME_NEXT_CHILD, now->task, now->next, JQ_NONE, now->value, JQ_NONE), jqSmall(0));
  } else if (node->isOptional != JQ_TRUE) {
    JqError error = node->yields == NODE_VALUES     ? JQ_ERROR_CANNOT_ITERATE
                    : node->yields == NODE_ELEMENTS ? JQ_ERROR_CANNOT_ORDER
                                                    : JQ_ERROR_HAS_NO_KEYS;
    jqFail(jq, error, value, JQ_NONE);
  }
  jqBacktrack(jq);
}

// JQ_NONE once there are no more. The cell has the child's index.
static Ref nextChild(Jq *jq, const Frame *choice) {
  Ref container = jqPlain(jq, choice->input), cell = jqLatestCell(jq), yields = nodeAt(jq, choice->node)->yields;
  int32_t index = jqFromSmall(jqCell(jq, cell));
  if (index == jqCountChildren(jq, container)) {
    jqDropChoice(jq, cell);
    return JQ_NONE;
  }
  Ref key = jqTag(jq, container) == JQ_ARRAY ? jqSmall(index) : jqFields(jq, container)[2 * index];
  Ref child = jqNthChild(jq, container, index);
  child = yields == NODE_VALUES ? jqLocate(jq, choice->input, key, child) : jqYield(jq, yields, key, child);
  jqSetCell(jq, cell, jqSmall(index + 1));
  return child;
}

// A function means its NODE_DEFINE. A parameter means a pair: an argument, and the scope of the call.
static void call(Jq *jq, const JqRegisters *now) {
  Ref id = nodeAt(jq, now->task)->id, scope = findScope(jq, now->scope, id), meaning = jqFields(jq, scope)[1];
  if (jqTag(jq, meaning) == JQ_TUPLE) {
    jqEvaluate(jq, jqFields(jq, meaning)[0], now->value, jqFields(jq, meaning)[1], now->next);
    return;
  }
  for (int32_t at = 0; at < countArguments(jq, now->task); at++) {
    scope = jqBind(jq, scope, id + 1 + at, jqPair(jq, JQ_TUPLE, nthArgument(jq, now->task, at), now->scope));
  }
  jqEvaluate(jq, nodeAt(jq, meaning)->definition, now->value, scope, now->next);
}

static void startNode(Jq *jq, const JqRegisters *now) {
  const Node *node = nodeAt(jq, now->task);
  Ref input = now->value, scope = now->scope, next = now->next;
  switch (isSimple(jq, now->task) ? NODE_IDENTITY : jqTag(jq, now->task)) {
    case NODE_IDENTITY: jqGive(jq, jqValueOf(jq, now->task, input, scope), next); break;
    case NODE_EMPTY: jqBacktrack(jq); break;
    case NODE_CHILD: jqGive(jq, jqChild(jq, input, node->key, node->isOptional == JQ_TRUE), next); break;
    case NODE_SLICE: jqGive(jq, jqSlice(jq, input, node->from, node->to, node->isOptional == JQ_TRUE), next); break;
    case NODE_ITERATE: iterate(jq, now); break;
    case NODE_PIPE:
      if (isSimple(jq, node->left))
        jqEvaluate(jq, node->right, jqValueOf(jq, node->left, input, scope), scope, next);
      else
        jqEvaluate(jq, node->left, input, scope, frameFor(jq, now, FRAME_AFTER_STAGE, JQ_NONE));
      break;
    case NODE_COMMA:
      jqChoose(jq, frameFor(jq, now, FRAME_RIGHT_OF_COMMA, JQ_NONE), JQ_FALSE);
      jqEvaluate(jq, node->left, input, scope, next);
      break;
    case NODE_ALTERNATIVE:
      // The cell says whether the left side has given anything true.
      startPart(jq, now, node->left, FRAME_AFTER_PREFERRED,
                jqChoose(jq, frameFor(jq, now, FRAME_RIGHT_OF_ALTERNATIVE, JQ_NONE), JQ_FALSE));
      break;
    case NODE_TRY: startPart(jq, now, node->left, FRAME_AFTER_TRIED, jqSmall(jq->stack)); break;
    case NODE_IF: startPart(jq, now, node->condition, FRAME_AFTER_CONDITION, JQ_NONE); break;
    case NODE_BIND: startPart(jq, now, node->source, FRAME_AFTER_BOUND_VALUE, JQ_NONE); break;
    case NODE_APPLY: apply(jq, now); break;
    case NODE_DEFINE: jqEvaluate(jq, node->body, input, jqBind(jq, scope, node->id, now->task), next); break;
    case NODE_CALL: call(jq, now); break;
    case NODE_PATH:
      input = jqPair(jq, JQ_LOCATED, jqWithoutPath(jq, input), jqAllocate(jq, JQ_ARRAY, 0));
      jqEvaluate(jq, node->source, input, scope, frameFor(jq, now, FRAME_AFTER_LOCATED, JQ_NONE));
      break;
    case NODE_EMIT:
      // The walker writes the value, and leaves this step to the machine only to have room made for that.
      jq->stop = JQ_HEAP_FULL;
      break;
  }
}

static void resumeFrame(Jq *jq, const JqRegisters *now) {
  const Frame *frame = frameAt(jq, now->task);
  const Node *node = nodeAt(jq, frame->node);
  Ref value = now->value, input = frame->input, scope = frame->scope, next = frame->next;
  switch (jqTag(jq, now->task)) {
    case FRAME_AFTER_STAGE: jqEvaluate(jq, node->right, value, scope, next); break;
    case FRAME_AFTER_CONDITION:
      jqEvaluate(jq, jqIsTrue(jq, value) ? node->then : node->otherwise, input, scope, next);
      break;
    case FRAME_AFTER_BOUND_VALUE:
      jqEvaluate(jq, node->body, input, jqBind(jq, scope, node->id, jqWithoutPath(jq, value)), next);
      break;
    case FRAME_AFTER_ARGUMENT:
      if (!jq->machine.isPaused) {
        jqPushFields(jq, frame->extra);
        jqPush(jq, value);
      }
      apply(jq, &(JqRegisters){frame->node, input, scope, next});
      break;
    case FRAME_AFTER_PREFERRED:
      if (jqIsTrue(jq, value)) jqSetCell(jq, frame->extra, JQ_TRUE);
      jqGive(jq, jqIsTrue(jq, value) ? value : JQ_NONE, next);
      break;
    case FRAME_AFTER_TRIED: jqGive(jq, value, next); break;
    case FRAME_AFTER_LOCATED:
      if (jqTag(jq, value) == JQ_LOCATED)
        jqGive(jq, jqFields(jq, value)[1], next);
      else
        jqFail(jq, JQ_ERROR_HAS_NO_PATH, JQ_NONE, JQ_NONE);
      break;
    case FRAME_RIGHT_OF_COMMA:
    case FRAME_RIGHT_OF_ALTERNATIVE: {
      bool isSettled = jqCell(jq, jqLatestCell(jq)) == JQ_TRUE;
      jqDropChoice(jq, jqLatestCell(jq));
      if (isSettled)
        jqBacktrack(jq);
      else
        jqEvaluate(jq, node->right, input, scope, next);
      break;
    }
    case FRAME_NEXT_CHILD: jqGive(jq, nextChild(jq, frame), next); break;
  }
}

void jqControlStep(Jq *jq, const JqRegisters *now) {
  if (jqTag(jq, now->task) <= NODE_EMIT)
    startNode(jq, now);
  else
    resumeFrame(jq, now);
}
