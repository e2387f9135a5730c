#include "markup-span.h"

Span spanOf(const char *string) {
  int32_t length = 0;
  while (string[length]) length++;
  return (Span){(const uint8_t *)string, length};
}

bool spanEquals(Span span, Span other) {
  return span.length == other.length && (span.length == 0 || memcmp(span.bytes, other.bytes, span.length) == 0);
}

bool spanIsAlike(Span span, Span other) {
  int32_t at = 0;
  while (at < span.length && at < other.length && asciiLower(span.bytes[at]) == asciiLower(other.bytes[at])) at++;
  return at == span.length && at == other.length;
}

int32_t spanFind(Span span, Span part) {
  if (part.length == 0) return 0;
  for (int32_t at = 0; at <= span.length - part.length; at++) {
    if (span.bytes[at] == part.bytes[0] && memcmp(span.bytes + at, part.bytes, part.length) == 0) return at;
  }
  return -1;
}

// How many of the first bytes are those of `lower`.
static int32_t sharedLength(Span span, const char *lower) {
  int32_t at = 0;
  while (at < span.length && lower[at] && asciiLower(span.bytes[at]) == (uint8_t)lower[at]) at++;
  return at;
}

int32_t spanCompare(Span span, const char *lower) {
  int32_t at = sharedLength(span, lower);
  if (at == span.length) return lower[at] ? -1 : 0;
  return lower[at] ? asciiLower(span.bytes[at]) - (uint8_t)lower[at] : 1;
}

bool spanIs(Span span, const char *lower) {
  return span.bytes && spanCompare(span, lower) == 0;
}

bool spanStarts(Span span, const char *lower) {
  return span.bytes && !lower[sharedLength(span, lower)];
}

bool spanEnds(Span span, const char *lower) {
  int32_t start = span.length - spanOf(lower).length;
  return span.bytes && start >= 0 && spanStarts(spanFrom(span, start), lower);
}

bool spanHas(Span span, const char *lower) {
  for (int32_t at = 0; at < span.length; at++) {
    if (asciiLower(span.bytes[at]) == (uint8_t)lower[0] && spanStarts(spanFrom(span, at), lower)) return true;
  }
  return false;
}

int32_t spanIndexIn(Span span, const char *words) {
  for (int32_t index = 0; *words; index++) {
    int32_t length = 0;
    while ((uint8_t)words[length] > ' ') length++;
    if (length == span.length && sharedLength(span, words) == length) return index;
    words += words[length] ? length + 1 : length;
  }
  return -1;
}

// FNV-1a.
uint32_t spanHash(Span span) {
  uint32_t hash = 0x811c9dc5;
  for (int32_t at = 0; at < span.length; at++) hash = (hash ^ (uint32_t)asciiLower(span.bytes[at])) * 0x01000193;
  return hash;
}

int32_t spanLeadingSpace(Span span) {
  if (span.length == 0) return 0;
  int32_t code = span.bytes[0];
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  int32_t length = utf8Decode(span.bytes, span.length, &code);
  bool isSpace = code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 ||
                 code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
  return isSpace ? length : 0;
}

Span spanTrimStart(Span span) {
  for (int32_t length; (length = spanLeadingSpace(span)) > 0;) span = spanFrom(span, length);
  return span;
}

Span spanTrimEnd(Span span) {
  while (span.length > 0) {
    int32_t last = span.length - 1;
    while (last > 0 && utf8IsContinuation(span.bytes[last])) last--;
    if (!spanLeadingSpace(spanFrom(span, last))) break;
    span.length = last;
  }
  return span;
}

Span spanTrim(Span span) {
  return spanTrimEnd(spanTrimStart(span));
}

int32_t spanCharacters(Span span) {
  int32_t count = 0;
  for (int32_t at = 0; at < span.length; at++) count += !utf8IsContinuation(span.bytes[at]);
  return count;
}

Span spanClip(Span span, int32_t limit) {
  if (span.length <= limit) return span;
  int32_t at = 0;
  for (; at < span.length && limit > 0; limit--) at += utf8LeadLength(span.bytes[at]);
  return (Span){span.bytes, smaller(at, span.length)};
}

int32_t spanMarkCut(Buffer text, int32_t capacity) {
  // Half a word or number can mean something else. A longer run is more likely in a script that has no spaces.
  enum { LONGEST_WORD_BYTES = 24 };
  if (capacity < ELLIPSIS.length) return text.length;
  int32_t end = utf8Boundary(text.bytes, larger(0, smaller(text.length - 1, capacity - ELLIPSIS.length)));
  for (int32_t at = end; at > larger(0, end - LONGEST_WORD_BYTES); at--) {
    if (text.bytes[at] != ' ') continue;
    end = at;
    break;
  }
  memcpy(text.bytes + end, ELLIPSIS.bytes, ELLIPSIS.length);
  return end + ELLIPSIS.length;
}

int32_t spanMeaningOfC1(int32_t code) {
  static const uint16_t WINDOWS_1252[] = {
      0x20ac, 0,      0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
      0x2039, 0x0152, 0,      0x017d, 0,      0,      0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
      0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0,      0x017e, 0x0178,
  };
  return code >= 0x80 && code < 0xa0 ? WINDOWS_1252[code - 0x80] : 0;
}

Span spanExcerptInto(Span span, int32_t limit, Buffer room) {
  uint8_t *to = room.bytes;
  int32_t length = 0;
  span = spanTrimStart(span);
  while (span.length > 0 && limit > 0) {
    int32_t code;
    span = spanFrom(span, utf8Decode(span.bytes, span.length, &code));
    if (spanMeaningOfC1(code)) code = spanMeaningOfC1(code);
    bool isSpace = code <= ' ' || (code >= 0x7f && code < 0xa0);
    if (isSpace && (length == 0 || to[length - 1] == ' ')) {
      span = spanTrimStart(span);
      continue;
    }
    if (isSpace) code = ' ';
    if (utf8EncodedLength(code) > room.length - length) return NO_SPAN;
    length += utf8Encode(code, to + length);
    limit--;
  }
  if (spanTrimStart(span).length > 0) return (Span){to, spanMarkCut((Buffer){to, length}, room.length)};
  return spanTrimEnd((Span){to, length});
}
