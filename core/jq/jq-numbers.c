#include "jq-numbers.h"

#include "jq-decimal.h"
#include "jq-errors.h"
#include "jq-work.h"

// A double's record has a zero byte, which no digits have, and then its eight.
#define DOUBLE_RECORD_BYTES 9
// So many digits, and their power of ten, are exact in a double, so one division rounds rightly.
#define EXACT_DIGITS 15
// So many characters always spell a small integer, if they spell an integer.
#define SMALL_CHARS 9
#define LARGEST_DOUBLE 1.7976931348623157e308

#define DIGIT_WORK 40
// The host's exact conversions work on long integers.
#define HOST_PARSE_WORK 4000
#define HOST_PARSE_DIGIT_WORK 400
#define HOST_FORMAT_WORK 20000
#define HOST_POWER_WORK 80

Ref jqNumber(Jq *jq, double value) {
  uint8_t record[DOUBLE_RECORD_BYTES] = {0};
  jqSpend(jq, JQ_DOUBLE_WORK);
  if (value >= -JQ_SMALL_LIMIT && value < JQ_SMALL_LIMIT) {
    int32_t whole = (int32_t)value;
    if (whole == value && (whole || !__builtin_signbit(value))) return jqSmall(whole);
  }
  memcpy(record + 1, &value, sizeof value);
  return jqBytesRecord(jq, JQ_NUMBER, record, sizeof record);
}

Ref jqInteger(Jq *jq, int64_t value) {
  return value >= -JQ_SMALL_LIMIT && value < JQ_SMALL_LIMIT ? jqSmall((int32_t)value) : jqNumber(jq, (double)value);
}

// A small integer if the digits spell one, or else a record of them.
static Ref keepDigits(Jq *jq, const uint8_t *digits, int32_t length) {
  bool isNegative = *digits == '-';
  int32_t at = isNegative, value = 0;
  for (; at < length && length <= SMALL_CHARS && isAsciiDigit(digits[at]); at++) value = 10 * value + digits[at] - '0';
  if (at < length || (isNegative && !value)) return jqBytesRecord(jq, JQ_NUMBER, digits, length);
  return jqSmall(isNegative ? -value : value);
}

Ref jqNumberFromDigits(Jq *jq, const uint8_t *digits, int32_t length) {
  if (length > JQ_MAX_NUMBER_CHARS) return jqFail(jq, JQ_ERROR_NUMBER_TOO_LONG, JQ_NONE, JQ_NONE);
  return keepDigits(jq, digits, length);
}

// False if the text is no number, or after failing because of its exponent.
static bool readExactly(Jq *jq, JqDecimal *decimal, const uint8_t *text, int32_t length) {
  jqSpend(jq, DIGIT_WORK * (length + 4));
  if (!jqReadDecimal(decimal, text, length)) return false;
  if (larger(decimal->exponent, -decimal->exponent) <= JQ_MAX_EXPONENT) return true;
  return jqFail(jq, JQ_ERROR_EXPONENT_TOO_LARGE, JQ_NONE, JQ_NONE);
}

static Ref keepWritten(Jq *jq, const JqDecimal *decimal) {
  uint8_t spelling[JQ_MAX_SPELLING_BYTES];
  return keepDigits(jq, spelling, jqSpellWritten(decimal, spelling));
}

Ref jqParseNumber(Jq *jq, const uint8_t *text, int32_t length) {
  JqDecimal decimal;
  if (!readExactly(jq, &decimal, text, smaller(length, JQ_MAX_NUMBER_CHARS + 1))) return JQ_NONE;
  if (length > JQ_MAX_NUMBER_CHARS) return jqFail(jq, JQ_ERROR_NUMBER_TOO_LONG, JQ_NONE, JQ_NONE);
  return keepWritten(jq, &decimal);
}

bool jqHasDigits(Jq *jq, Ref number) {
  return number > 0 && *jqBytes(jq, number);
}

// The host's integers grow with the power of two that a double has.
static int32_t powerWork(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  int32_t power = (int32_t)(bits >> 52 & 0x7ff) - 1023;
  return value == 0 ? 0 : HOST_POWER_WORK * larger(power, -power);
}

// Its buffer is on the stack only when it is needed.
__attribute__((noinline)) static double parseOnHost(Jq *jq, Ref number) {
  char text[JQ_MAX_SPELLING_BYTES + 1];
  int32_t length = jqLength(jq, number);
  memcpy(text, jqBytes(jq, number), (size_t)length);
  text[length] = 0;
  double value = hostParseNumber(text);
  jqSpend(jq, HOST_PARSE_WORK + HOST_PARSE_DIGIT_WORK * length + powerWork(value));
  return value;
}

double jqDouble(Jq *jq, Ref number) {
  if (jqIsSmall(number)) return jqFromSmall(number);
  if (!number) return 0;
  const uint8_t *bytes = jqBytes(jq, number);
  double value;
  if (!*bytes) {
    memcpy(&value, bytes + 1, sizeof value);
    return value;
  }
  int64_t whole = 0, scale = 0;
  for (int32_t at = *bytes == '-', count = 0; at < jqLength(jq, number); at++) {
    if (bytes[at] == '.')
      scale = 1;
    else if (!isAsciiDigit(bytes[at]) || ++count > EXACT_DIGITS)
      return parseOnHost(jq, number);
    else
      whole = 10 * whole + bytes[at] - '0', scale *= 10;
  }
  jqSpend(jq, 2 * JQ_DOUBLE_WORK);
  value = scale ? (double)whole / (double)scale : (double)whole;
  return *bytes == '-' ? -value : value;
}

bool jqIsNan(Jq *jq, Ref value) {
  return jqTag(jq, value) == JQ_NUMBER && !jqIsSmall(value) && !jqHasDigits(jq, value) &&
         __builtin_isnan(jqDouble(jq, value));
}

bool jqIsNegative(Jq *jq, Ref number) {
  if (jqIsSmall(number)) return jqFromSmall(number) < 0;
  if (jqHasDigits(jq, number)) return *jqBytes(jq, number) == '-';
  return !jqIsNan(jq, number) && __builtin_signbit(jqDouble(jq, number));
}

int32_t jqWholePart(Jq *jq, Ref number) {
  if (jqIsSmall(number)) return jqFromSmall(number);
  double value = jqDouble(jq, number);
  return value >= JQ_SMALL_LIMIT ? JQ_SMALL_LIMIT : value > -JQ_SMALL_LIMIT ? (int32_t)value : -JQ_SMALL_LIMIT;
}

Ref jqNegate(Jq *jq, Ref number) {
  if (jqIsSmall(number)) return jqInteger(jq, -jqFromSmall(number));
  if (!jqHasDigits(jq, number)) return jqNumber(jq, -jqDouble(jq, number));
  JqDecimal decimal;
  if (!readExactly(jq, &decimal, jqBytes(jq, number), jqLength(jq, number))) return JQ_NONE;
  decimal.isNegative = !decimal.isNegative && *decimal.digits != '0';
  return keepWritten(jq, &decimal);
}

int32_t jqSpellInteger(int64_t value, uint8_t *spelling) {
  uint8_t digits[JQ_MAX_INTEGER_BYTES];
  int32_t first = sizeof digits;
  uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
  // A 32-bit core divides a long integer in software.
  for (; rest >> 32; rest /= 10) digits[--first] = (uint8_t)('0' + rest % 10);
  uint32_t low = (uint32_t)rest;
  do digits[--first] = (uint8_t)('0' + low % 10);
  while (low /= 10);
  if (value < 0) digits[--first] = '-';
  memcpy(spelling, digits + first, sizeof digits - (size_t)first);
  return (int32_t)sizeof digits - first;
}

// JSON has no infinity, so that is spelled as the largest number.
static int32_t spellDouble(Jq *jq, double value, uint8_t *spelling) {
  uint8_t text[HOST_NUMBER_BYTES];
  double size = __builtin_isinf(value) ? LARGEST_DOUBLE : __builtin_fabs(value);
  // Most are sums of money, measurements or times. If EXACT_DIGITS read back as the number, no other digits do.
  int32_t decimals = size < 1e9 ? 6 : 0;
  double scale = decimals ? 1e6 : 1;
  int64_t scaled = size < 1e15 ? (int64_t)(size * scale + 0.5) : 0;
  bool isShort = (double)scaled / scale == size;
  jqSpend(jq, isShort ? 10 * JQ_DOUBLE_WORK : HOST_FORMAT_WORK + powerWork(size));
  JqDecimal decimal;
  jqReadDecimal(&decimal, text, isShort ? jqSpellInteger(scaled, text) : hostFormatNumber(size, (char *)text));
  if (isShort) decimal.exponent -= decimals;
  decimal.isNegative = __builtin_signbit(value);
  return jqSpellWorkedOut(decimal, spelling);
}

int32_t jqSpellNumber(Jq *jq, Ref number, uint8_t *spelling) {
  JqDecimal decimal;
  if (jqIsSmall(number)) {
    jqSpend(jq, 4 * DIGIT_WORK);
    return jqSpellInteger(jqFromSmall(number), spelling);
  }
  if (jqHasDigits(jq, number))
    return readExactly(jq, &decimal, jqBytes(jq, number), jqLength(jq, number)) ? jqSpellWritten(&decimal, spelling)
                                                                                : 0;
  if (!jqIsNan(jq, number)) return spellDouble(jq, jqDouble(jq, number), spelling);
  memcpy(spelling, "null", 4);
  return 4;
}

// `room` is for the digits of a small integer.
static bool readWritten(Jq *jq, JqDecimal *decimal, Ref number, uint8_t *room) {
  if (jqIsSmall(number)) return readExactly(jq, decimal, room, jqSpellInteger(jqFromSmall(number), room));
  return jqHasDigits(jq, number) && readExactly(jq, decimal, jqBytes(jq, number), jqLength(jq, number));
}

int32_t jqCompareNumbers(Jq *jq, Ref a, Ref b) {
  if (jqIsSmall(a) && jqIsSmall(b)) return a - b;
  double left = jqDouble(jq, a), right = jqDouble(jq, b);
  jqSpend(jq, JQ_DOUBLE_WORK);
  if (left != right) return __builtin_isnan(left) || left < right ? -1 : 1;
  // At most one of them is small.
  uint8_t room[JQ_MAX_INTEGER_BYTES];
  JqDecimal first, second;
  return readWritten(jq, &first, a, room) && readWritten(jq, &second, b, room) ? jqCompareDecimals(&first, &second) : 0;
}
