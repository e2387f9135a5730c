#include "jq-tokens.h"
#include "../base/utf8.h"
#include "../json/json-escapes.h"

#define WORK_PER_BYTE 32
#define TOKEN_WORK 200
#define DECODING_WORK_PER_BYTE 50

void jqTokensStart(JqTokens *tokens) {
  tokens->deep.reader.mostDepth = JSON_MAX_DEPTH;
  tokens->deep.reader.takesMany = true;
}

// False if there is no more input for now, or no fuel to read it.
static bool refill(JqTokens *tokens, Input input, bool isEnded) {
  JsonReader *reader = &tokens->deep.reader;
  Step *step = &tokens->step;
  int32_t count = smaller(input.length - step->taken, JQ_WINDOW_BYTES - reader->filled);
  if (!count) return (reader->isEnded = isEnded);
  if (step->taken && !stepHasFuel(step)) return false;
  memcpy(tokens->window + reader->filled, input.bytes + step->taken, count);
  reader->filled += count;
  step->taken += count;
  stepSpend(step, count * WORK_PER_BYTE);
  return true;
}

JsonKind jqTokensNext(JqTokens *tokens, Input input, bool isEnded) {
  JsonReader *reader = &tokens->deep.reader;
  tokens->length = -1;
  for (;;) {
    if (!tokens->isSkipping && (reader->depth > tokens->depth || tokens->isCounting)) {
      tokens->isSkipping = true;
      tokens->isDropping = false;
      reader->skipped = reader->depth;
    }
    stepSpend(&tokens->step, TOKEN_WORK);
    JsonKind kind = jsonNext(reader, tokens->window);
    if (kind == JSON_MORE && refill(tokens, input, isEnded)) continue;
    if (kind >= JSON_MORE) return kind;
    bool isHidden = tokens->isSkipping ? reader->depth >= tokens->depth : tokens->isDropping;
    tokens->isContinued = tokens->hasMorePieces;
    tokens->hasMorePieces = reader->isPartial;
    tokens->isSkipping = false;
    if (!reader->isPartial && kind != JSON_NAME) tokens->isDropping = false;
    if (isHidden) continue;
    if (!reader->isPlain) stepSpend(&tokens->step, (reader->end - reader->start) * DECODING_WORK_PER_BYTE);
    tokens->isCounting = false;
    tokens->depth = reader->depth;
    return kind;
  }
}

int32_t jqTokensStatus(JqTokens *tokens, JsonKind kind, Input input) {
  if (kind == JSON_MORE) return tokens->step.taken < input.length ? STEP_FUEL : STEP_INPUT;
  tokens->fault = kind;
  if (kind == JSON_UNEXPECTED) stepGive(&tokens->step, tokens->window + tokens->deep.reader.at - 1, 1);
  return JQ_STATUS_NOT_JSON;
}

// The stage before this one gives well-formed text. The heap's strings depend on that, so it is not taken on trust.
static void replaceMalformed(uint8_t *text, int32_t length) {
  for (int32_t at = 0, valid; at < length; at += valid) {
    valid = utf8ValidLength(text + at, length - at);
    if (!valid) text[at++] = '?';
  }
}

JsonToken jqTokensLast(JqTokens *tokens, JsonKind kind) {
  const JsonReader *reader = &tokens->deep.reader;
  uint8_t *text = tokens->window + reader->start;
  if (tokens->length < 0) {
    tokens->length = reader->end - reader->start;
    if (!reader->isPlain) {
      replaceMalformed(text, tokens->length);
      tokens->length = jsonUnescape((Buffer){text, tokens->length});
    }
  }
  return (JsonToken){kind, text, tokens->length, reader->isPartial};
}

void jqTokensDropValue(JqTokens *tokens, JsonKind kind) {
  if (kind < JSON_END)
    jqTokensLeave(tokens);
  else
    tokens->isDropping = tokens->deep.reader.isPartial;
}
