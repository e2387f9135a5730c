// A number is a small integer, or a record of the digits that a document or filter wrote, or of a double that was worked out.
#pragma once

#include "jq-heap.h"

#define JQ_MAX_NUMBER_CHARS 256
// jq's spelling of a number can be a little longer than the document's.
#define JQ_MAX_SPELLING_BYTES (JQ_MAX_NUMBER_CHARS + 16)

// The number for JSON's digits, which it keeps as they are. Fails if there are too many.
Ref jqNumberFromDigits(Jq *jq, const uint8_t *digits, int32_t length);
// Whether it is a record whose bytes are its digits.
bool jqHasDigits(Jq *jq, Ref number);
double jqDouble(Jq *jq, Ref number);

// Writes it as jq spells it into JQ_MAX_SPELLING_BYTES, and gives the length. Allocates nothing.
int32_t jqSpellNumber(Jq *jq, Ref number, uint8_t *spelling);

// NaN comes before every number, itself included. Long ids that round to one double still differ.
int32_t jqCompareNumbers(Jq *jq, Ref a, Ref b);
