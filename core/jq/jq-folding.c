// The steps of NODE_FOLD, NODE_LIMIT and NODE_REDUCE, which take in the outputs of a source and keep their state in a
// cell. One that is a tap has had its items already, as they streamed past, and finds its state in the summary that it
// is given.
#include "jq-folds.h"
#include "jq-gathering.h"
#include "jq-numbers.h"
#include "jq-values.h"

static Ref yieldsOf(const Jq *jq, Ref node) {
  return nodeAt(jq, firstStage(jq, nodeAt(jq, node)->source))->yields;
}

static Ref stateOfTap(Jq *jq, Ref gathering, Ref tap) {
  Ref state = jqTapState(jq, gathering, tap), node = tapAt(jq, tap)->tapNode;
  return state || jqTag(jq, node) != NODE_REDUCE ? state : nodeAt(jq, nodeAt(jq, node)->start)->constant;
}

// Shows a child to each open tap from `tap` on, and then gives `next` the gathering with their new states.
static void runTaps(Jq *jq, Ref tap, Ref gathering, Ref key, Ref child, Ref next) {
  tap = jqOpenTap(jq, gathering, tap);
  if (!tap) {
    jqGive(jq, gathering, next);
    return;
  }
  Ref node = tapAt(jq, tap)->tapNode, place = unlessWhole(jq, tapAt(jq, tap)->tapResult);
  Ref cell =
      jqChoose(jq, jqFrame(jq, FRAME_END_OF_TAP, tap, next, key, child, gathering), stateOfTap(jq, gathering, tap));
  Ref boundary = jqFrame(jq, FRAME_TAP_BOUNDARY, JQ_NONE, JQ_NONE, JQ_NONE, JQ_NONE, cell);
  Ref taker = jqFrame(jq, FRAME_AFTER_ITEM, node, boundary, JQ_NONE, place, cell);
  Ref item = jqYield(jq, yieldsOf(jq, node), key, child), rest = laterStages(jq, nodeAt(jq, node)->source);
  if (rest)
    jqEvaluate(jq, rest, item, JQ_NONE, taker);
  else
    jqGive(jq, item, taker);
}

// The choice's node is the tap, its scope the key, its input the child, and its extra the gathering.
static void endTap(Jq *jq, const Frame *choice) {
  Ref gathering = jqWithTapState(jq, choice->extra, choice->node, jqCell(jq, jqLatestCell(jq)));
  Ref later = tapAt(jq, choice->node)->nextTap, next = choice->next;
  if (later) next = jqFrame(jq, FRAME_LATER_TAPS, later, next, choice->scope, choice->input, JQ_NONE);
  jqDropChoice(jq, jqLatestCell(jq));
  jqGive(jq, gathering, next);
}

// Adds a child to a gathering, whose new state goes to `next`. The key of an element is JQ_NONE.
static void addChild(Jq *jq, Ref place, Ref gathering, Ref key, Ref child, Ref next) {
  Ref grown = jqGather(jq, place, gathering, key ? JQ_NONE : child);
  runTaps(jq, tapsOf(jq, place), grown, key ? key : jqSmall(jqCountGathered(jq, gathering)), child, next);
}

// JQ_NONE for no output.
static Ref resultOf(Jq *jq, Ref node, Ref state, Ref place) {
  if (jqTag(jq, node) == NODE_FOLD) return jqFinishFold(jq, nodeAt(jq, node)->foldKind, state, place);
  return jqTag(jq, node) == NODE_REDUCE && !nodeAt(jq, node)->extract ? state : JQ_NONE;
}

// The tap by which `node` has seen the children of `input`, if it has.
static Ref findTap(Jq *jq, Ref node, Ref input) {
  if (jqTag(jq, input) != JQ_SUMMARY) return JQ_NONE;
  Ref tap = tapsOf(jq, jqFields(jq, input)[JQ_SUMMARY_PLACE]);
  while (tap && tapAt(jq, tap)->tapNode != node) tap = tapAt(jq, tap)->nextTap;
  // What does not apply to this type fails in the usual way.
  int tag = jqTag(jq, jqPlain(jq, input));
  return tap && (tag == JQ_ARRAY || (tag == JQ_OBJECT && yieldsOf(jq, node) != NODE_ELEMENTS)) ? tap : JQ_NONE;
}

// Gives the outputs of a node that was a tap on its input.
static void recall(Jq *jq, const JqRegisters *now, Ref tap) {
  Ref state = stateOfTap(jq, jqFields(jq, now->value)[JQ_SUMMARY_GATHERING], tap), error = JQ_NONE;
  if (jqTag(jq, state) == CLOSED_TAP) {
    error = jqFields(jq, state)[1];
    state = jqFields(jq, state)[0];
  }
  if (jqTag(jq, now->task) == NODE_LIMIT) {
    if (error) jqChoose(jq, jqFrame(jq, FRAME_LATE_ERROR, JQ_NONE, now->next, JQ_NONE, error, JQ_NONE), JQ_NONE);
    Ref each = jqRecord(jq, NODE_ITERATE, (Ref[]){jqSmall(0), NODE_VALUES, JQ_FALSE}, 3);
    jqEvaluate(jq, each, jqFinishList(jq, JQ_NONE, state, 0), JQ_NONE, now->next);
  } else if (error)
    jqRaise(jq, error, now->next);
  else
    jqGive(jq, resultOf(jq, now->task, state, unlessWhole(jq, tapAt(jq, tap)->tapResult)), now->next);
}

// Starts the source of the node, with `state` in the cell. Its outputs go to a frame of the kind `tag`.
static void startSource(Jq *jq, const JqRegisters *start, Ref state, int tag) {
  Ref node = start->task;
  Ref cell = jqChoose(jq, jqFrame(jq, FRAME_END_OF_SOURCE, node, start->next, JQ_NONE, JQ_NONE, JQ_NONE), state);
  Ref taker = jqFrame(jq, tag, node, start->next, start->scope, JQ_NONE, cell);
  jqEvaluate(jq, nodeAt(jq, node)->source, start->value, start->scope, taker);
}

static void startNode(Jq *jq, const JqRegisters *now) {
  Ref tap = findTap(jq, now->task, now->value);
  if (tap)
    recall(jq, now, tap);
  else if (jqTag(jq, now->task) == NODE_FOLD)
    startSource(jq, now, JQ_NONE, FRAME_AFTER_ITEM);
  else if (jqTag(jq, now->task) == NODE_LIMIT)
    startSource(jq, now, jqSmall(0), FRAME_AFTER_LIMITED);
  else {
    Ref frame = jqFrame(jq, FRAME_AFTER_START, now->task, now->next, now->scope, now->value, JQ_NONE);
    jqEvaluate(jq, nodeAt(jq, now->task)->start, now->value, now->scope, frame);
  }
}

static void endSource(Jq *jq, const Frame *choice) {
  Ref cell = jqLatestCell(jq), result = resultOf(jq, choice->node, jqCell(jq, cell), JQ_NONE);
  if (jqHasStopped(jq)) return;
  jqDropChoice(jq, cell);
  jqGive(jq, result, choice->next);
}

// A taker is a FRAME_AFTER_ITEM. Its input is the place of the result, and its extra the cell.
static Ref frameAfter(Jq *jq, const Frame *taker, int tag, Ref scope, Ref input) {
  return jqFrame(jq, tag, taker->node, taker->next, scope, input, taker->extra);
}

static void keepState(Jq *jq, Ref cell, Ref state) {
  jqSetCell(jq, cell, state);
  jqBacktrack(jq);
}

static void foldItem(Jq *jq, const Frame *taker, Ref key, Ref item) {
  Ref kind = nodeAt(jq, taker->node)->foldKind, place = taker->input, state = jqCell(jq, taker->extra);
  if (jqHasStopped(jq)) return;
  if (kind == NODE_GROUP) {
    Ref grew = frameAfter(jq, taker, FRAME_AFTER_GROUP_GREW, taker->scope, key);
    addChild(jq, jqGroupPlace(jq, place), jqGroupFor(jq, state, key), JQ_NONE, item, grew);
  } else if (kind != NODE_COLLECT)
    keepState(jq, taker->extra, jqFoldItem(jq, kind, state, key, item, place));
  else if (!tapsOf(jq, place))
    keepState(jq, taker->extra, jqGather(jq, place, state, item));
  else
    addChild(jq, place, state, JQ_NONE, item, frameAfter(jq, taker, FRAME_AFTER_UPDATE, taker->scope, JQ_NONE));
}

// Whether `count` outputs are all that a NODE_LIMIT lets through.
static bool reachesLimit(Jq *jq, const Frame *frame, int32_t count) {
  Ref limit = jqPlain(jq, jqValueOf(jq, nodeAt(jq, frame->node)->count, JQ_NULL, frame->scope));
  if (jqTag(jq, limit) != JQ_NUMBER) return jqFail(jq, JQ_ERROR_BAD_LIMIT, limit, JQ_NONE);
  return jqCompareNumbers(jq, jqSmall(count), limit) >= 0;
}

static void takeItem(Jq *jq, Ref takerRef, Ref item) {
  const Frame *taker = frameAt(jq, takerRef);
  const Node *node = nodeAt(jq, taker->node);
  Ref cell = taker->extra;
  if (jqTag(jq, taker->node) == NODE_REDUCE) {
    Ref scope = jqBind(jq, taker->scope, node->id, item);
    jqEvaluate(jq, node->update, jqCell(jq, cell), scope, frameAfter(jq, taker, FRAME_AFTER_UPDATE, scope, JQ_NONE));
    // An update that gives nothing leaves null.
    jqSetCell(jq, cell, JQ_NULL);
  } else if (jqTag(jq, taker->node) == NODE_LIMIT) {
    // As a tap, it keeps its items for later.
    Ref kept = jqGather(jq, JQ_NONE, jqCell(jq, cell), item);
    if (reachesLimit(jq, taker, jqCountGathered(jq, kept)))
      jqCloseTap(jq, cell, kept, JQ_NONE);
    else
      keepState(jq, cell, kept);
  } else if (isSimple(jq, node->by))
    foldItem(jq, taker, jqValueOf(jq, node->by, item, taker->scope), item);
  else {
    Ref frame = jqFrame(jq, FRAME_AFTER_KEY, taker->node, takerRef, JQ_NONE, item, JQ_NONE);
    jqEvaluate(jq, node->by, item, taker->scope, frame);
  }
}

static void passLimited(Jq *jq, const Frame *frame, Ref value) {
  Ref count = jqCell(jq, frame->extra) + 1;
  if (reachesLimit(jq, frame, jqFromSmall(count)))
    jqDropChoice(jq, frame->extra);
  else
    jqSetCell(jq, frame->extra, count);
  jqGive(jq, value, frame->next);
}

static void takeUpdate(Jq *jq, const Frame *frame, Ref state) {
  Ref extract = jqTag(jq, frame->node) == NODE_REDUCE ? nodeAt(jq, frame->node)->extract : JQ_NONE;
  keepState(jq, frame->extra, state);
  if (extract) jqEvaluate(jq, extract, state, frame->scope, frame->next);
}

void jqFoldingStep(Jq *jq, const JqRegisters *now) {
  const Frame *frame = frameAt(jq, now->task);
  Ref value = now->value;
  switch (jqTag(jq, now->task)) {
    case FRAME_AFTER_START:
      startSource(jq, &(JqRegisters){frame->node, frame->input, frame->scope, frame->next}, jqWithoutPath(jq, value),
                  FRAME_AFTER_ITEM);
      break;
    case FRAME_AFTER_LIMITED: passLimited(jq, frame, value); break;
    case FRAME_AFTER_ITEM: takeItem(jq, now->task, jqWithoutPath(jq, value)); break;
    case FRAME_AFTER_KEY: foldItem(jq, frameAt(jq, frame->next), value, frame->input); break;
    case FRAME_AFTER_UPDATE: takeUpdate(jq, frame, value); break;
    case FRAME_AFTER_GROUP_GREW:
      keepState(jq, frame->extra, jqWithGroup(jq, jqCell(jq, frame->extra), frame->input, value));
      break;
    // Its node is the place, its scope the key, and its extra the gathering.
    case FRAME_NEW_ITEM: addChild(jq, frame->node, frame->extra, frame->scope, value, JQ_NONE); break;
    case FRAME_LATER_TAPS: runTaps(jq, frame->node, value, frame->scope, frame->input, frame->next); break;
    case FRAME_END_OF_SOURCE: endSource(jq, frame); break;
    case FRAME_END_OF_TAP: endTap(jq, frame); break;
    case FRAME_LATE_ERROR:
      jqDropChoice(jq, jqLatestCell(jq));
      jqRaise(jq, frame->input, frame->next);
      break;
    default: startNode(jq, now);
  }
}
