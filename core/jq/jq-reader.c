#include "jq-reader.h"
#include "jq-errors.h"

// A filter's work is bounded by the size of the document. It cannot be saved up beyond what a filter starts with.
#define MOST_WORK 100000000
#define WORK_PER_BYTE 16384
// Counts of children and of characters have to be small integers.
#define MAX_BODY_BYTES 1000000000
#define LOOP_WORK 40

// No status: the step goes on.
#define GO_ON (-1)

typedef struct {
  JqWalker walker;
  int32_t patience, linePatience;
  int32_t allowedWork;
  int32_t waiting;   // What has been read and not acted on, or JSON_MORE.
  uint8_t documents; // Counted up to two.
  bool givesMany;
  bool wasAnsweredEarly;
  bool hasToldOfRepeat;
  bool hasGiven; // The last step gave the answer's stretch.
} JqReader;

_Static_assert(sizeof(JqReader) <= JQ_READER_BYTES, "the block holds the reader");

int32_t jqStart(Buffer block, Buffer heap, Ref plan, bool givesMany, int32_t firstWanted, int32_t patience,
                int32_t linePatience) {
  JqReader *reader = (JqReader *)block.bytes;
  Jq *jq = (Jq *)heap.bytes;
  int32_t top = jq->top;
  jqInitHeap(jq, heap.length);
  jq->top = jq->floor = top;
  memset(reader, 0, sizeof(JqReader));
  jqTokensStart(&reader->walker.tokens);
  reader->walker.plan = plan;
  // Earlier pages may have been of an earlier value.
  reader->walker.mayStartOver = !firstWanted;
  reader->givesMany = givesMany;
  reader->linePatience = linePatience;
  reader->patience = patience;
  reader->allowedWork = MOST_WORK;
  reader->waiting = JSON_MORE;
  jqAnswerStart(&reader->walker.answer, firstWanted, givesMany);
  return offsetof(JqReader, walker.answer);
}

static int32_t giveStretch(JqWalker *walker) {
  stepGive(&walker->tokens.step, walker->answer.stretch, walker->answer.length);
  return JQ_STATUS_GIVES;
}

// Whether the rest of the document that is being read could be left unread, once its answer is known.
static bool mayStopEarly(const JqReader *reader) {
  return reader->documents == 1 && reader->patience >= 0;
}

// Where nothing else is waited for, an array is taken for one that streams without end.
static bool hasWaitedEnough(const JqReader *reader) {
  const DeepJsonReader *deep = &reader->walker.tokens.deep;
  bool mayBeLine = !deep->reader.spansLines && (reader->patience || !jsonIsArray(deep->levels[0]));
  return deep->reader.before + deep->reader.at >= (uint32_t)(mayBeLine ? reader->linePatience : reader->patience);
}

static int32_t endOfTokens(JqReader *reader, Jq *jq, JsonKind kind, Input input) {
  JqWalker *walker = &reader->walker;
  JqTokens *tokens = &walker->tokens;
  if (kind == JSON_DONE) return reader->documents ? STEP_DONE : jqTokensStatus(tokens, JSON_EMPTY, input);
  if (!mayStopEarly(reader)) return jqTokensStatus(tokens, kind, input);
  if (!tokens->deep.reader.depth) {
    return kind != JSON_MORE && reader->wasAnsweredEarly ? JQ_STATUS_TRAILED : jqTokensStatus(tokens, kind, input);
  }
  if (kind == JSON_MORE && !hasWaitedEnough(reader)) return jqTokensStatus(tokens, kind, input);
  if (walker->state == WALKER_DONE) return STEP_DONE;
  if (!jqWalkerIsSatisfied(walker, jq)) return jqTokensStatus(tokens, kind, input);
  jqWalkerLeave(walker, jq);
  return GO_ON;
}

static int32_t takeToken(JqReader *reader, Jq *jq, JsonKind kind) {
  JqWalker *walker = &reader->walker;
  if (kind == JSON_END && !walker->tokens.depth) reader->wasAnsweredEarly |= jqWalkerIsSatisfied(walker, jq);
  jqWalkerTake(walker, jq, kind);
  if (walker->startsOver) {
    walker->startsOver = walker->loader.repeats.isFound = reader->hasToldOfRepeat = false;
    jqAnswerStart(&walker->answer, 0, reader->givesMany);
    jqWalkerBeginOutputs(walker, jq);
    return JQ_STATUS_STARTS_OVER;
  }
  if (!walker->loader.repeats.isFound || reader->hasToldOfRepeat) return GO_ON;
  reader->hasToldOfRepeat = true;
  JsonToken name = jqTokensLast(&walker->tokens, kind);
  stepGive(&walker->tokens.step, name.bytes, name.length);
  return JQ_STATUS_REPEATED;
}

static JsonKind readToken(JqReader *reader, Jq *jq, Input input, bool isEnded) {
  JqTokens *tokens = &reader->walker.tokens;
  int32_t taken = tokens->step.taken;
  tokens->step.fuel = jq->fuel;
  JsonKind kind = jqTokensNext(tokens, input, isEnded);
  jq->fuel = tokens->step.fuel;
  int32_t earned = smaller(tokens->step.taken - taken, MOST_WORK / WORK_PER_BYTE) * WORK_PER_BYTE;
  reader->allowedWork = smaller(MOST_WORK, reader->allowedWork + earned);
  if (tokens->deep.reader.before > MAX_BODY_BYTES) jqFail(jq, JQ_ERROR_BODY_TOO_LONG, JQ_NONE, JQ_NONE);
  return kind;
}

static int32_t readOn(JqReader *reader, Jq *jq, Input input, bool isEnded) {
  JqWalker *walker = &reader->walker;
  bool isBetweenDocuments = walker->state == WALKER_DONE;
  if (reader->waiting == JSON_MORE) reader->waiting = readToken(reader, jq, input, isEnded);
  JsonKind kind = reader->waiting;
  if (jqHasStopped(jq)) return GO_ON;

  // The page gets all that it is owed before the stage ends or waits for a document, and before it becomes a list.
  if (isBetweenDocuments && walker->answer.hasNews && (kind >= JSON_MORE || reader->documents == 1)) {
    return giveStretch(walker);
  }
  if (kind >= JSON_MORE) return endOfTokens(reader, jq, kind, input);
  if (isBetweenDocuments && reader->documents < 2 && ++reader->documents == 2) {
    walker->mayStartOver = false;
    jqAnswerBecomeList(&walker->answer);
    return JQ_STATUS_NEXT_DOCUMENT;
  }
  reader->waiting = JSON_MORE;
  return takeToken(reader, jq, kind);
}

static void work(JqReader *reader, Jq *jq) {
  JqWalker *walker = &reader->walker;
  int32_t fuel = jq->fuel;
  jqWalkerWork(walker, jq);
  jq->fuel -= LOOP_WORK;
  reader->allowedWork -= fuel - jq->fuel;
  if (reader->allowedWork < 0) jqFail(jq, JQ_ERROR_TOO_MUCH_WORK, JQ_NONE, JQ_NONE);
  if (walker->state == WALKER_DONE) reader->wasAnsweredEarly |= walker->tokens.deep.reader.depth > 0;
}

int32_t jqStep(Buffer block, Input input, bool isEnded, int32_t fuel, Buffer heap, int32_t room) {
  JqReader *reader = (JqReader *)block.bytes;
  JqWalker *walker = &reader->walker;
  Jq *jq = (Jq *)heap.bytes;
  Step *step = &walker->tokens.step;
  if (reader->hasGiven) jqAnswerBeginStretch(&walker->answer);
  stepBegin(step, fuel);
  jq->fuel = fuel;
  int32_t status = GO_ON;
  while (status == GO_ON) {
    if (jqHasStopped(jq))
      status = JQ_STATUS_FAILED;
    else if (jqAnswerIsDue(&walker->answer, room))
      status = giveStretch(walker);
    else if (jq->fuel <= 0)
      status = STEP_FUEL;
    else if (jqWalkerHasWork(walker))
      work(reader, jq);
    else
      status = readOn(reader, jq, input, isEnded);
  }
  reader->hasGiven = status == JQ_STATUS_GIVES;
  step->fuel = jq->fuel;
  return status;
}
