// Dates, which are in UTC.
#include "jq-characters.h"
#include "jq-functions.h"

// The parts of a broken-down time. Months and the days of the year count from 0.
enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, WEEKDAY, DAY_OF_YEAR, PARTS };

enum { FIRST_YEAR = 1000, SECONDS_PER_DAY = 86400, MAX_TEXT_BYTES = 120, DATE_WORK = 20 * JQ_DOUBLE_WORK };
// The starts of the years 1000 and 10000.
#define FIRST_SECOND -30610224000.0
#define END_SECOND 253402300800.0
// `mktime` takes parts that lie outside their range, up to these bounds.
#define MAX_YEAR_OR_MONTH 1000000
#define MAX_SECONDS 8.64e12

// Each list has the whole names, and then the short ones.
static const char WEEKDAYS[] = "Sunday\0Monday\0Tuesday\0Wednesday\0Thursday\0Friday\0Saturday\0"
                               "Sun\0Mon\0Tue\0Wed\0Thu\0Fri\0Sat\0";
static const char MONTHS[] =
    "January\0February\0March\0April\0May\0June\0July\0August\0September\0October\0November\0December\0"
    "Jan\0Feb\0Mar\0Apr\0May\0Jun\0Jul\0Aug\0Sep\0Oct\0Nov\0Dec\0";
// The directives that are one of the parts, in their order, and the range of each as it is written.
static const char NUMERIC[] = "YmdHMS";
static const int16_t LEAST[] = {0, 1, 1, 0, 0, 0}, MOST[] = {9999, 12, 31, 23, 59, 61};
static const char SHORTHANDS[] = "FTRDh", LONGHANDS[] = "%Y-%m-%d\0%H:%M:%S\0%H:%M\0%m/%d/%y\0%b";

static int32_t divideDown(int32_t dividend, int32_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

// The days from 1970 to the start of a month, which may lie outside its year.
static int32_t daysUntil(int32_t year, int32_t month) {
  // In years that begin in March, the leap day comes last, and the months' lengths repeat after five.
  year += divideDown(month - 2, 12);
  month -= 2 + 12 * divideDown(month - 2, 12);
  int32_t leapDays = divideDown(year, 4) - divideDown(year, 100) + divideDown(year, 400);
  return 365 * year + leapDays + (153 * month + 2) / 5 - 719468;
}

// False after failing.
static bool breakDown(Jq *jq, double seconds, int32_t *time) {
  jqSpend(jq, DATE_WORK);
  if (!(seconds > FIRST_SECOND - 1 && seconds < END_SECOND)) return jqRefuse(jq, JQ_ERROR_DATE_OUT_OF_RANGE);
  int64_t elapsed = (int64_t)seconds - (int64_t)FIRST_SECOND;
  int32_t day = (int32_t)(elapsed / SECONDS_PER_DAY), second = (int32_t)(elapsed % SECONDS_PER_DAY);
  int32_t year = FIRST_YEAR + day / 366, month = 0;
  // The year 1000 began on a Wednesday.
  time[WEEKDAY] = (day + 3) % 7;
  day += daysUntil(FIRST_YEAR, 0);
  while (daysUntil(year + 1, 0) <= day) year++;
  while (daysUntil(year, month + 1) <= day) month++;
  time[YEAR] = year;
  time[MONTH] = month;
  time[DAY] = day - daysUntil(year, month) + 1;
  time[HOUR] = second / 3600;
  time[MINUTE] = second / 60 % 60;
  time[SECOND] = second % 60;
  time[DAY_OF_YEAR] = day - daysUntil(year, 0);
  return true;
}

static Ref timeToArray(Jq *jq, const int32_t *time, Ref second) {
  for (int32_t part = 0; part < PARTS; part++) jqPush(jq, part == SECOND ? second : jqSmall(time[part]));
  return jqPopRecord(jq, JQ_ARRAY, jq->mark);
}

Ref jqRunGmtime(Jq *jq, const Ref *arguments) {
  int32_t time[PARTS];
  if (!jqExpect(jq, arguments[0], JQ_NUMBER)) return JQ_NONE;
  double seconds = jqDouble(jq, arguments[0]);
  if (!breakDown(jq, seconds, time)) return JQ_NONE;
  return timeToArray(jq, time, jqNumber(jq, time[SECOND] + (seconds - floor(seconds))));
}

Ref jqRunMktime(Jq *jq, const Ref *arguments) {
  Ref array = arguments[0];
  if (!jqExpect(jq, array, JQ_ARRAY)) return JQ_NONE;
  if (jqLength(jq, array) <= SECOND) return jqRefuse(jq, JQ_ERROR_TOO_FEW_DATE_PARTS);
  const Ref *parts = jqFields(jq, array);
  for (int32_t part = 0; part < smaller(PARTS, jqLength(jq, array)); part++) {
    if (!jqExpect(jq, parts[part], JQ_NUMBER)) return JQ_NONE;
  }
  jqSpend(jq, DATE_WORK);
  int32_t year = jqWholePart(jq, parts[YEAR]), month = jqWholePart(jq, parts[MONTH]);
  if (year < FIRST_YEAR || larger(year, larger(month, -month)) > MAX_YEAR_OR_MONTH)
    return jqRefuse(jq, JQ_ERROR_DOUBTFUL_DATE);
  static const uint8_t UNITS_IN_LARGER[] = {[DAY] = 1, [HOUR] = 24, [MINUTE] = 60, [SECOND] = 60};
  double seconds = daysUntil(year, month) - 1;
  for (int32_t part = DAY; part <= SECOND; part++)
    seconds = seconds * UNITS_IN_LARGER[part] + trunc(jqDouble(jq, parts[part]));
  // jq takes the last two seconds before 1970 for signs of failure.
  if (!(__builtin_fabs(seconds) <= MAX_SECONDS) || seconds == -1 || seconds == -2)
    return jqRefuse(jq, JQ_ERROR_DOUBTFUL_DATE);
  return jqNumber(jq, seconds);
}

static bool expectShort(Jq *jq, Ref text) {
  return jqLength(jq, text) <= MAX_TEXT_BYTES || jqRefuse(jq, JQ_ERROR_DATE_TOO_LONG);
}

// A format with its shorthands written out, and with a character after each `%`.
static Ref expandFormat(Jq *jq, Ref format) {
  if (!jqExpect(jq, format, JQ_STRING) || !expectShort(jq, format)) return JQ_NONE;
  Ref expanded = jqBeginString(jq);
  for (const uint8_t *at = jqBytes(jq, format), *end = at + jqLength(jq, format); at < end; at++) {
    if (*at == '%') {
      int32_t letter = ++at < end ? *at : ' ', shorthand = jqIndexAmong(SHORTHANDS, letter);
      if (shorthand >= 0)
        jqAppendAscii(jq, expanded, jqNthWord(LONGHANDS, shorthand));
      else
        jqAppend(jq, expanded, (uint8_t[]){'%', (uint8_t)letter}, 2);
    } else
      jqAppendByte(jq, expanded, *at);
  }
  jqSpend(jq, 8 * JQ_REWRITE_WORK * jqLength(jq, expanded));
  return expanded;
}

static bool appendPadded(Jq *jq, Ref text, int64_t value, int32_t width, char filler) {
  uint8_t digits[JQ_MAX_INTEGER_BYTES];
  int32_t length = jqSpellInteger(value, digits);
  for (; width > length; width--) jqAppendByte(jq, text, filler);
  jqAppend(jq, text, digits, length);
  return true;
}

static bool appendWord(Jq *jq, Ref text, const char *words, int32_t index) {
  jqAppendAscii(jq, text, jqNthWord(words, index));
  return true;
}

// False for a directive that is not known.
static bool appendDirective(Jq *jq, Ref text, int32_t letter, const int32_t *time, double seconds) {
  int32_t part = jqIndexAmong(NUMERIC, letter);
  if (part >= 0) return appendPadded(jq, text, time[part] + (part == MONTH), 2, '0');
  switch (letter) {
    case 'A': return appendWord(jq, text, WEEKDAYS, time[WEEKDAY]);
    case 'a': return appendWord(jq, text, WEEKDAYS, 7 + time[WEEKDAY]);
    case 'B': return appendWord(jq, text, MONTHS, time[MONTH]);
    case 'b': return appendWord(jq, text, MONTHS, 12 + time[MONTH]);
    case 'p': return appendWord(jq, text, "AM\0PM", time[HOUR] / 12);
    case 'z': return appendWord(jq, text, "+0000", 0);
    case '%': return appendWord(jq, text, "%", 0);
    case 'y': return appendPadded(jq, text, time[YEAR] % 100, 2, '0');
    case 'e': return appendPadded(jq, text, time[DAY], 2, ' ');
    case 'j': return appendPadded(jq, text, time[DAY_OF_YEAR] + 1, 3, '0');
    case 'I': return appendPadded(jq, text, (time[HOUR] + 11) % 12 + 1, 2, '0');
    case 'u': return appendPadded(jq, text, (time[WEEKDAY] + 6) % 7 + 1, 1, '0');
    case 'w': return appendPadded(jq, text, time[WEEKDAY], 1, '0');
    case 's': return appendPadded(jq, text, (int64_t)seconds, 1, '0');
    default: return false;
  }
}

Ref jqRunStrftime(Jq *jq, const Ref *arguments) {
  int32_t time[PARTS];
  double seconds = jqDouble(jq, jqTag(jq, arguments[0]) == JQ_NUMBER ? arguments[0] : jqRunMktime(jq, arguments));
  if (!breakDown(jq, seconds, time)) return JQ_NONE;
  Ref format = expandFormat(jq, arguments[1]), text = jqBeginString(jq);
  const uint8_t *bytes = jqBytes(jq, format);
  for (int32_t at = 0; at < jqLength(jq, format) && !jqHasStopped(jq); at++) {
    if (bytes[at] != '%')
      jqAppendByte(jq, text, bytes[at]);
    else if (!appendDirective(jq, text, bytes[++at], time, seconds))
      return jqFail(jq, JQ_ERROR_UNKNOWN_DIRECTIVE, jqCharAt(jq, format, at), JQ_NONE);
  }
  return text;
}

// Each of its functions says whether the text fitted. A part that has not been read is -1.
typedef struct {
  const uint8_t *text;
  int32_t at, length;
  int32_t time[PARTS];
} DateReader;

static int32_t peek(const DateReader *reader, int32_t ahead) {
  return reader->at + ahead < reader->length ? reader->text[reader->at + ahead] : -1;
}

static bool skipSpaces(DateReader *reader) {
  int32_t from = reader->at;
  while (reader->at < reader->length && jqIsSpace(jqCodeAt(reader->text, reader->at)))
    reader->at += utf8LeadLength(reader->text[reader->at]);
  return reader->at > from;
}

// A space in a format stands for any number of them.
static bool readLiteral(DateReader *reader, int32_t code) {
  if (jqIsSpace(code))
    skipSpaces(reader);
  else if (reader->at < reader->length && jqCodeAt(reader->text, reader->at) == code)
    reader->at += utf8EncodedLength(code);
  else
    return false;
  return true;
}

// Takes digits for as long as the number can stay in range.
static bool readPart(DateReader *reader, int32_t part) {
  int32_t count = 0, value = 0;
  skipSpaces(reader);
  for (; count < (part == YEAR ? 4 : 2) && 10 * value <= MOST[part] && isAsciiDigit(peek(reader, 0)); count++)
    value = 10 * value + reader->text[reader->at++] - '0';
  reader->time[part] = value - (part == MONTH);
  return count && value >= LEAST[part] && value <= MOST[part];
}

static bool readName(DateReader *reader, int32_t part, const char *names, int32_t count) {
  return (reader->time[part] = jqFindWord(names, reader->text, reader->length, &reader->at) % count) >= 0;
}

// The number that two digits spell, or one that is too large for any use.
static int32_t peekTwoDigits(const DateReader *reader, int32_t ahead) {
  int32_t tens = peek(reader, ahead), ones = peek(reader, ahead + 1);
  return isAsciiDigit(tens) && isAsciiDigit(ones) ? 10 * (tens - '0') + ones - '0' : 100;
}

// `Z`, `+01`, `+0100` or `+01:00`. As in jq, it is read and then has no effect.
static bool readOffset(DateReader *reader) {
  int32_t sign = peek(reader, 0), length = 1;
  if (sign != 'Z') {
    if ((sign != '+' && sign != '-') || peekTwoDigits(reader, 1) > 14) return false;
    int32_t minutesAt = peek(reader, 3) == ':' ? 4 : 3;
    length = peekTwoDigits(reader, minutesAt) < 60 ? minutesAt + 2 : 3;
  }
  reader->at += length;
  return peek(reader, 0) != ':' && !isAsciiDigit(peek(reader, 0));
}

static bool readZone(DateReader *reader) {
  const uint8_t *name = reader->text + reader->at;
  if (reader->at + 3 != reader->length || (memcmp(name, "GMT", 3) && memcmp(name, "UTC", 3))) return false;
  reader->at += 3;
  return true;
}

// The directive's letter is at `at` in the format.
static bool readDirective(Jq *jq, DateReader *reader, Ref format, int32_t at) {
  int32_t letter = jqBytes(jq, format)[at], part = letter == 'e' ? DAY : jqIndexAmong(NUMERIC, letter);
  if (part >= 0) return readPart(reader, part);
  if (asciiLower(letter) == 'b') return readName(reader, MONTH, MONTHS, 12);
  if (asciiLower(letter) == 'a') return readName(reader, WEEKDAY, WEEKDAYS, 7);
  if ((letter == 'z' && readOffset(reader)) || (letter == 'Z' && readZone(reader))) return true;
  return jqFail(jq, JQ_ERROR_UNREADABLE_DIRECTIVE, jqCharAt(jq, format, at), JQ_NONE);
}

Ref jqRunStrptime(Jq *jq, const Ref *arguments) {
  Ref input = arguments[0];
  if (!jqExpectStrings(jq, input, arguments[1]) || !expectShort(jq, input)) return JQ_NONE;
  Ref format = expandFormat(jq, arguments[1]);
  const uint8_t *bytes = jqBytes(jq, format);
  DateReader reader = {
      jqBytes(jq, input), 0, jqLength(jq, input), {[YEAR] = -1, [MONTH] = -1, [DAY] = -1, [WEEKDAY] = -1}};
  bool fits = !jqHasStopped(jq);
  for (int32_t at = 0; fits && at < jqLength(jq, format); at += utf8LeadLength(bytes[at]))
    fits = bytes[at] == '%' ? readDirective(jq, &reader, format, ++at) : readLiteral(&reader, jqCodeAt(bytes, at));
  bool hasRest = reader.at < reader.length;
  if (!fits || (hasRest && !skipSpaces(&reader))) return jqFail(jq, JQ_ERROR_DATE_DOES_NOT_FIT, input, format);
  int32_t *time = reader.time, calendar[PARTS];
  if (hasRest || time[YEAR] < 0 || time[MONTH] < 0 || time[DAY] < 0) return jqRefuse(jq, JQ_ERROR_INCOMPLETE_DATE);
  if (!breakDown(jq, (double)(daysUntil(time[YEAR], time[MONTH]) + time[DAY] - 1) * SECONDS_PER_DAY, calendar))
    return JQ_NONE;
  if (calendar[DAY] != time[DAY]) return jqRefuse(jq, JQ_ERROR_NO_SUCH_DAY);
  if (time[WEEKDAY] < 0) time[WEEKDAY] = calendar[WEEKDAY];
  time[DAY_OF_YEAR] = calendar[DAY_OF_YEAR];
  return timeToArray(jq, time, jqSmall(time[SECOND]));
}
