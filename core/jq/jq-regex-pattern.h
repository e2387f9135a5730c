// Reads the text of a regular expression, for its compiler.
#pragma once
#include "jq-heap.h"

// What is seen past the last byte.
#define PATTERN_END (-1)
#define PATTERN_MAX_COUNT 100000
#define PATTERN_ENDLESS INT32_MAX

typedef struct {
  Jq *jq;
  Ref text;
  int32_t at;
  bool isExtended; // Spaces and comments mean nothing.
} Pattern;

typedef struct {
  int32_t least, most, length;
} Quantifier;

bool patternIsNameByte(int32_t byte);

// Fails, and names the place that has been reached.
void patternRefuse(Pattern *pattern);
int32_t patternPeek(const Pattern *pattern, int32_t ahead);
bool patternIsAmong(const Pattern *pattern, int32_t ahead, const char *letters);
bool patternIsAtEscape(const Pattern *pattern, const char *letters);
int32_t patternTakeEscaped(Pattern *pattern);
bool patternAccept(Pattern *pattern, const char *text);
// The index of the word that it accepts, or -1.
int32_t patternAcceptOneOf(Pattern *pattern, const char *words);
// False at the end of the pattern.
bool patternSkipSpace(Pattern *pattern);
int32_t patternTakeCharacter(Pattern *pattern);
// Without a quantifier, its length is zero.
Quantifier patternPeekQuantifier(Pattern *pattern);
