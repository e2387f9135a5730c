// Numbers as decimal digits: reading, ordering and laying them out, with no arithmetic on doubles.
#pragma once

#include "../base/bytes.h"

// A view of a number's text. Its value is `count` digits, without leading zeros, times ten to the `exponent`.
typedef struct {
  const uint8_t *digits;
  int32_t count;
  int32_t pointAt; // The index of the digit before which the text has its point, or at least `count`.
  int32_t exponent;
  bool isNegative;
} JqDecimal;

// An exponent that is further from zero is not read exactly.
#define JQ_MAX_EXPONENT 999999

// False if the text is no number.
bool jqReadDecimal(JqDecimal *decimal, const uint8_t *text, int32_t length);

static inline uint8_t jqDigitAt(const JqDecimal *decimal, int32_t index) {
  return index < 0 || index >= decimal->count ? '0' : decimal->digits[index + (index >= decimal->pointAt)];
}

int32_t jqCompareDecimals(const JqDecimal *a, const JqDecimal *b);

// jq has one layout for a number that was written out, and another for one that was worked out. Each gives the length.
int32_t jqSpellWritten(const JqDecimal *decimal, uint8_t *spelling);
int32_t jqSpellWorkedOut(JqDecimal decimal, uint8_t *spelling);
