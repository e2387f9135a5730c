// The tokens of one or more documents, without those that their user has no use for. All are still checked.
#pragma once
#include "../base/step.h"
#include "../json/json-writer.h"

#define JQ_WINDOW_BYTES (JSON_WHOLE_BYTES + 32)

// modules/read/jq/json-stage.ts has the same.
enum {
  JQ_STATUS_GIVES = STEP_OWN, // The stretch that the step gives is output.
  JQ_STATUS_NOT_JSON,         // The stretch is the byte before the reader's `at`, and `fault` says more.
  JQ_STATUS_OWN,
};

// The start of the state of a stage that reads JSON.
typedef struct {
  Step step;
  int32_t fault; // A JsonKind.
  DeepJsonReader deep;
  int32_t depth;  // The containers that the user is in. The reader may be deeper, on its way out of one that was left.
  int32_t length; // Of the last token's text, once it is decoded, and -1 until then.
  bool isContinued; // The last token was a further piece of a long name, string or number.
  bool hasMorePieces, isDropping, isCounting, isSkipping;
  uint8_t window[JQ_WINDOW_BYTES];
} JqTokens;

// On zeros.
void jqTokensStart(JqTokens *tokens);

// Takes what it needs of `input`. After JSON_MORE or a fault, the step has to return `jqTokensStatus`.
JsonKind jqTokensNext(JqTokens *tokens, Input input, bool isEnded);
int32_t jqTokensStatus(JqTokens *tokens, JsonKind kind, Input input);

// The last token, of this kind. A name or string is decoded, and is well-formed UTF-8.
JsonToken jqTokensLast(JqTokens *tokens, JsonKind kind);

// After a name, or a piece of one: passes over the member.
static inline void jqTokensDropMember(JqTokens *tokens) {
  tokens->isDropping = true;
}

// Passes over what is left of the value that a token of this kind began.
void jqTokensDropValue(JqTokens *tokens, JsonKind kind);

// Passes over what is left of the innermost container, its end included.
static inline void jqTokensLeave(JqTokens *tokens) {
  tokens->depth--;
}

// Passes over the rest of the innermost container's children. Its end comes next, with their count.
static inline void jqTokensCountRest(JqTokens *tokens) {
  tokens->isCounting = true;
}
