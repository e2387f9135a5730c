#include "jq-answer.h"
#include "jq-errors.h"
#include "jq-numbers.h"

#define SPARE_BYTES 48
#define TOKEN_WORK 150
#define WORK_PER_BYTE 24

void jqAnswerBecomeList(JqAnswer *answer) {
  if (answer->depth) return;
  answer->shape = JSON_ARRAY;
  answer->depth = 1;
  answer->items = answer->hasBegun;
  answer->writer.separator = answer->hasBegun ? ',' : 0;
  answer->hasBegun = true;
}

void jqAnswerStart(JqAnswer *answer, int32_t firstWanted, bool isList) {
  memset(answer, 0, sizeof(JqAnswer));
  answer->firstWanted = firstWanted;
  if (isList) jqAnswerBecomeList(answer);
}

static bool isBetweenItems(const JqAnswer *answer) {
  return answer->depth == 1 && !answer->writer.isInToken && answer->writer.separator != ':';
}

bool jqAnswerIsDue(const JqAnswer *answer, int32_t room) {
  if (!answer->length) return false;
  if (answer->length > smaller(room, JQ_STRETCH_BYTES - SPARE_BYTES)) return true;
  return answer->items == answer->firstWanted && isBetweenItems(answer);
}

void jqAnswerBeginStretch(JqAnswer *answer) {
  answer->length = answer->begun = answer->lastStart = 0;
  answer->hasNews = false;
}

static void writeWhatFits(JqAnswer *answer, Jq *jq, JsonToken token, const void *base) {
  uint8_t *target = answer->stretch + answer->length;
  int32_t room = JQ_STRETCH_BYTES - answer->length, count = smaller(token.length, room);
  if (answer->depth)
    count = jsonWrite(&answer->writer, &token, target, room);
  else {
    memcpy(target, token.bytes, count);
    token.bytes += count;
    token.length -= count;
  }
  answer->length += count;
  answer->hasNews = true;
  answer->restLength = token.length;
  answer->restKind = token.kind;
  answer->isRestPartial = token.isPartial;
  if (token.length) answer->restAt = (int32_t)(token.bytes - (const uint8_t *)base);
  jq->fuel -= TOKEN_WORK + count * WORK_PER_BYTE;
}

void jqAnswerWriteRest(JqAnswer *answer, Jq *jq, const void *base) {
  JsonToken rest = {answer->restKind, (const uint8_t *)base + answer->restAt, answer->restLength,
                    answer->isRestPartial};
  writeWhatFits(answer, jq, rest, base);
}

void jqAnswerWrite(JqAnswer *answer, Jq *jq, JsonToken token, const void *base) {
  if (!answer->hasBegun) {
    answer->shape = token.kind;
    answer->hasBegun = answer->hasNews = true;
    bool isTooLong = token.kind == JSON_NUMBER && token.length > JQ_MAX_NUMBER_CHARS;
    if (isTooLong) jqFail(jq, JQ_ERROR_NUMBER_TOO_LONG, JQ_NONE, JQ_NONE);
  }
  if (token.kind == JSON_END)
    answer->depth--;
  else if (isBetweenItems(answer)) {
    if (answer->items++ == answer->firstWanted) answer->writer.separator = 0;
    answer->begun++;
    answer->lastStart = answer->length;
  }
  if (answer->depth || token.kind > JSON_END) writeWhatFits(answer, jq, token, base);
  if (token.kind < JSON_END && ++answer->depth > JQ_MAX_ANSWER_DEPTH) {
    jqFail(jq, JQ_ERROR_ANSWER_TOO_DEEP, JQ_NONE, JQ_NONE);
  }
}
