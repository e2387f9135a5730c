#include "jq-compiler.h"
#include "../base/utf8.h"
#include "jq-builtins.h"
#include "jq-collector.h"
#include "jq-json.h"
#include "jq-machine.h"
#include "jq-numbers.h"
#include "jq-values.h"

// For each constant that is worked out. The compiler does not pause while that lasts.
#define CONSTANT_WORK 200000

static Jq *resume(Buffer heap) {
  Jq *jq = (Jq *)heap.bytes;
  jq->stop = JQ_RUNNING;
  jq->fuel = jq->overdraft = CONSTANT_WORK;
  memset(jq->progress, 0, sizeof(jq->progress));
  return jq;
}

int32_t jqBeginHeap(Buffer heap) {
  jqInitHeap((Jq *)heap.bytes, heap.length);
  return offsetof(Jq, words);
}

int32_t jqCollectHeap(Buffer heap) {
  return jqCollect((Jq *)heap.bytes);
}

int32_t jqFindBuiltin(const char *name) {
  for (int32_t builtin = 0; jqBuiltins[builtin].name; builtin++) {
    const char *known = jqBuiltins[builtin].name;
    int32_t same = 0;
    while (name[same] && name[same] == known[same]) same++;
    if (name[same] == known[same]) return builtin;
  }
  return -1;
}

int32_t jqTakesInput(int32_t builtin) {
  return jqBuiltins[builtin].form != JQ_FUNCTION;
}

int32_t jqApply(Buffer heap, int32_t builtin, int32_t count) {
  Jq *jq = resume(heap);
  int32_t top = jq->top, mark = jq->stack + count;
  Ref result = jqCallBuiltin(jq, builtin, mark, count);
  jq->stack = mark;
  if (!jqHasStopped(jq)) return result;
  if (jq->stop == JQ_HEAP_FULL) return jqFailAsFull(jq);
  if (jq->stop == JQ_PAUSED || (jq->stop == JQ_FAILED && jq->error <= JQ_ERROR_TOO_MUCH_WORK)) {
    jq->stop = JQ_RUNNING;
    jq->top = top;
  }
  return JQ_NONE;
}

int32_t jqNameBuiltin(Buffer heap, Buffer text) {
  const char *name = jqBuiltins[((Jq *)heap.bytes)->builtin].name;
  int32_t length = 0;
  for (; name[length] && length < text.length; length++) text.bytes[length] = name[length];
  return length;
}

int32_t jqShowValue(Buffer heap, Ref value, Buffer text) {
  Jq *jq = resume(heap);
  int32_t length = 0;
  value = jqPlain(jq, value);
  if (jqTag(jq, value) == JQ_STRING) {
    length = smaller(jqLength(jq, value), text.length);
    memcpy(text.bytes, jqBytes(jq, value), length);
  } else if (jqTag(jq, value) <= JQ_OBJECT) {
    // The filter is over, so its stack is free.
    JqTraversal traversal = {.next = value, .mark = jq->stack = jq->end};
    JsonWriter writer = {.escapesDelete = true};
    JsonToken token = {0};
    uint8_t spelling[JQ_MAX_SPELLING_BYTES];
    while (text.length - length >= JSON_LEAST_ROOM && !token.length && jqNextToken(jq, &traversal, &token, spelling)) {
      length += jsonWrite(&writer, &token, text.bytes + length, text.length - length);
    }
  }
  return utf8Boundary(text.bytes, length);
}
