#include "jq-decimal.h"

#include "jq-numbers.h"

static const uint8_t *skipDigits(const uint8_t *at, const uint8_t *end) {
  while (at < end && isAsciiDigit(*at)) at++;
  return at;
}

static const uint8_t *skipSign(const uint8_t *at, const uint8_t *end) {
  return at + (at < end && (*at == '-' || *at == '+'));
}

bool jqReadDecimal(JqDecimal *decimal, const uint8_t *text, int32_t length) {
  const uint8_t *end = text + length;
  const uint8_t *first = skipSign(text, end);
  const uint8_t *point = skipDigits(first, end);
  const uint8_t *mark = point < end && *point == '.' ? skipDigits(point + 1, end) : point;
  int32_t decimals = larger(0, (int32_t)(mark - point) - 1);
  int32_t count = (int32_t)(point - first) + decimals;
  if (!count) return false;
  int32_t power = 0;
  if (mark < end) {
    const uint8_t *at = skipSign(mark + 1, end);
    if (asciiLower(*mark) != 'e' || at == end || skipDigits(at, end) < end) return false;
    for (; at < end; at++) power = smaller(10 * power + *at - '0', 2 * JQ_MAX_EXPONENT);
    if (mark[1] == '-') power = -power;
  }
  for (; *first == '.' || (*first == '0' && count > 1); first++) count -= *first == '0';
  *decimal =
      (JqDecimal){first, count, first < point ? (int32_t)(point - first) : count, power - decimals, *text == '-'};
  return true;
}

static int32_t signOf(const JqDecimal *decimal) {
  return *decimal->digits == '0' ? 0 : decimal->isNegative ? -1 : 1;
}

// How many digits stand before the point.
static int32_t magnitudeOf(const JqDecimal *decimal) {
  return decimal->count + decimal->exponent;
}

int32_t jqCompareDecimals(const JqDecimal *a, const JqDecimal *b) {
  int32_t sign = signOf(a);
  if (!sign || sign != signOf(b)) return sign - signOf(b);
  int32_t order = magnitudeOf(a) - magnitudeOf(b);
  for (int32_t at = 0; !order && at < larger(a->count, b->count); at++) order = jqDigitAt(a, at) - jqDigitAt(b, at);
  return sign * order;
}

// Writes the sign, and the digits with `whole` of them before the point.
static int32_t spellDigits(const JqDecimal *decimal, int32_t whole, uint8_t *spelling) {
  int32_t length = 0;
  if (decimal->isNegative) spelling[length++] = '-';
  for (int32_t at = smaller(0, whole - 1); at < larger(decimal->count, whole); at++) {
    if (at == whole) spelling[length++] = '.';
    spelling[length++] = jqDigitAt(decimal, at);
  }
  return length;
}

static int32_t spellScientific(const JqDecimal *decimal, uint8_t mark, bool padsPower, uint8_t *spelling) {
  int32_t power = magnitudeOf(decimal) - 1;
  int32_t length = spellDigits(decimal, 1, spelling);
  spelling[length++] = mark;
  spelling[length++] = power < 0 ? '-' : '+';
  power = larger(power, -power);
  if (padsPower && power < 10) spelling[length++] = '0';
  return length + jqSpellInteger(power, spelling + length);
}

int32_t jqSpellWritten(const JqDecimal *decimal, uint8_t *spelling) {
  if (decimal->exponent > 0 || magnitudeOf(decimal) <= -6) return spellScientific(decimal, 'E', false, spelling);
  return spellDigits(decimal, magnitudeOf(decimal), spelling);
}

int32_t jqSpellWorkedOut(JqDecimal decimal, uint8_t *spelling) {
  for (; decimal.count > 1 && jqDigitAt(&decimal, decimal.count - 1) == '0'; decimal.count--) decimal.exponent++;
  if (!signOf(&decimal)) decimal.exponent = 0;
  if (decimal.exponent > 15 || magnitudeOf(&decimal) <= -4) return spellScientific(&decimal, 'e', true, spelling);
  return spellDigits(&decimal, magnitudeOf(&decimal), spelling);
}
