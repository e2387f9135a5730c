// Reads text through the escapes in which servers echo a secret.
#pragma once
#include "../base/bytes.h"

enum {
  // No character: the text has ended, or what was read is no escape.
  SPELLING_NONE = -1,
  // What a named entity is read as, which saves a table of them.
  SPELLING_ANY_PUNCTUATION = 0x110000,
};

// A secret as it is; or the digits of its base64 that depend on it alone, at one of three alignments.
typedef struct {
  Input secret;
  bool isBase64;
  int32_t skippedBits;
} SecretForm;

typedef struct {
  const uint8_t *bytes;
  int32_t at, end;
  bool isBase64;
  // The secret has a character that also opens escapes, so there is more than one way to read it.
  bool isAmbiguous;
} SpellingReader;

static inline bool spellingOpensEscape(int32_t code) {
  return code == '%' || code == '&' || code == '\\';
}

// Makes letter case alike, and the characters that forms and base64url put in place of others.
static inline int32_t spellingFold(int32_t code) {
  return code == '-' || code == ' ' ? '+' : code == '_' ? '/' : asciiLower(code);
}

int32_t secretFormAt(const SecretForm *form, int32_t index);

// The next character, unescaped until it is `wanted` or no escape.
int32_t spellingNext(SpellingReader *reader, int32_t wanted);

// Where the longest spelling of `form` that begins at `start` ends, or 0.
int32_t spellingEnd(Input text, int32_t start, const SecretForm *form);
