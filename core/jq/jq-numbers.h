// A number is a small integer, or a record of the digits that a document or filter wrote, or of a double that was
// worked out.
#pragma once

#include "jq-heap.h"

#define JQ_MAX_NUMBER_CHARS 256
// jq's spelling of a number can be a little longer than the document's.
#define JQ_MAX_SPELLING_BYTES (JQ_MAX_NUMBER_CHARS + 16)
#define JQ_MAX_INTEGER_BYTES 20
// An operation on doubles, on a core that has no instructions for them.
#define JQ_DOUBLE_WORK 300

// The number for JSON's digits, which it keeps as they are. Fails if there are too many.
Ref jqNumberFromDigits(Jq *jq, const uint8_t *digits, int32_t length);
// Reads a number as jq does, which also takes `+1`, `.5` and `007`. JQ_NONE if the text is none.
Ref jqParseNumber(Jq *jq, const uint8_t *text, int32_t length);
// A number that was worked out.
Ref jqNumber(Jq *jq, double value);
Ref jqInteger(Jq *jq, int64_t value);
// Keeps the digits. As in jq, a zero that was written out comes back without a sign.
Ref jqNegate(Jq *jq, Ref number);

// Whether it is a record whose bytes are its digits.
bool jqHasDigits(Jq *jq, Ref number);
double jqDouble(Jq *jq, Ref number);
// Whether it has a minus sign, as minus zero does too.
bool jqIsNegative(Jq *jq, Ref number);
bool jqIsNan(Jq *jq, Ref value);
// Without its fraction, and no further from zero than JQ_SMALL_LIMIT. NaN gives the least.
int32_t jqWholePart(Jq *jq, Ref number);

// Writes it as jq spells it into JQ_MAX_SPELLING_BYTES, and gives the length. Allocates nothing.
int32_t jqSpellNumber(Jq *jq, Ref number, uint8_t *spelling);

// Writes at most JQ_MAX_INTEGER_BYTES, and gives the length.
int32_t jqSpellInteger(int64_t value, uint8_t *spelling);

// NaN comes before every number, itself included. Long ids that round to one double still differ.
int32_t jqCompareNumbers(Jq *jq, Ref a, Ref b);
