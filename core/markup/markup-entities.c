#include "markup-entities.h"

enum { NO_BREAK_SPACE = 0xa0, LONGEST_LEGACY_NAME = 6, LEGACY_MARK = ':' };

static int32_t compareNames(Span name, const uint8_t *entry) {
  int32_t at = 0;
  while (at < name.length && name.bytes[at] == entry[at]) at++;
  if (entry[at] == ';' || entry[at] == LEGACY_MARK) return at < name.length;
  return at == name.length ? -1 : name.bytes[at] - entry[at];
}

// Bisects the table's bytes, and steps back to the start of the entry that it lands in.
static bool lookUp(Span name, bool isLegacy, Meaning *meaning) {
  const uint8_t *low = ENTITY_TABLE.bytes + 1, *high = ENTITY_TABLE.bytes + ENTITY_TABLE.length;
  while (low < high) {
    const uint8_t *entry = low + (high - low) / 2, *end = entry;
    while (entry[-1] != ' ') entry--;
    while (*end != ' ') end++;
    int32_t order = compareNames(name, entry);
    if (order < 0)
      high = entry;
    else if (order > 0)
      low = end + 1;
    else {
      const uint8_t *characters = entry + name.length + 1;
      meaning->length = (int32_t)(end - characters);
      memcpy(meaning->bytes, characters, meaning->length);
      return !isLegacy || entry[name.length] == LEGACY_MARK;
    }
  }
  return false;
}

static int32_t characterNumbered(int32_t code) {
  if (code == '\t' || code == '\n') return code;
  if (code == '\f' || code == '\r' || code == NO_BREAK_SPACE) return ' ';
  if (spanMeaningOfC1(code)) return spanMeaningOfC1(code);
  bool isControl = code < ' ' || (code >= 0x7f && code < 0xa0);
  return isControl || code > LAST_CODE_POINT || (code >= 0xd800 && code <= 0xdfff) ? REPLACEMENT_CHARACTER : code;
}

static int32_t readNumber(Span text, Meaning *meaning) {
  int32_t radix = spanStarts(text, "&#x") ? 16 : 10;
  int32_t start = radix == 16 ? 3 : 2, at = start, code = 0;
  for (int32_t digit; at < text.length && (digit = hexValue(text.bytes[at])) >= 0 && digit < radix; at++) {
    code = smaller(code * radix + digit, LAST_CODE_POINT + 1);
  }
  if (at == start) return 0;
  meaning->length = utf8Encode(characterNumbered(code), meaning->bytes);
  return at + (at < text.length && text.bytes[at] == ';');
}

static bool readName(Span name, bool isLegacy, Meaning *meaning) {
  static const char *const SPACES[] = {"nbsp", "ensp", "emsp", "thinsp"};
  if (!lookUp(name, isLegacy, meaning)) return false;
  // Spaces of a fixed width are read as plain ones.
  for (int32_t index = 0; meaning->length > 1 && index < COUNT_OF(SPACES); index++) {
    if (spanIs(name, SPACES[index])) *meaning = (Meaning){" ", 1};
  }
  return true;
}

int32_t entitiesRead(Span text, EntityPlace place, Meaning *meaning) {
  text.length = smaller(text.length, MAX_ENTITY_BYTES);
  if (spanStarts(text, "&#")) return readNumber(text, meaning);
  int32_t end = 1;
  while (end < text.length && (isAsciiLetter(text.bytes[end]) || isAsciiDigit(text.bytes[end]))) end++;
  uint8_t next = end < text.length ? text.bytes[end] : 0;
  if (next == ';' && readName(spanSlice(text, 1, end), false, meaning)) return end + 1;
  // `&copy=1` is part of a query, in a URL that stands in the text too.
  if (next == '=' || place == PLACE_XML) return 0;
  int32_t least = place == PLACE_TEXT ? SPAN("&lt").length : end;
  for (end = smaller(end, 1 + LONGEST_LEGACY_NAME); end >= least; end--) {
    if (readName(spanSlice(text, 1, end), true, meaning)) return end;
  }
  return 0;
}

int32_t entitiesDecode(Buffer text, EntityPlace place) {
  uint8_t *from = text.bytes, *end = from + text.length;
  while (from < end && *from != '&') from++;
  uint8_t *to = from;
  while (from < end) {
    Meaning meaning;
    int32_t length = *from == '&' ? entitiesRead((Span){from, (int32_t)(end - from)}, place, &meaning) : 0;
    if (length == 0)
      *to++ = *from++;
    else {
      memcpy(to, meaning.bytes, meaning.length);
      to += meaning.length;
      from += length;
    }
  }
  return (int32_t)(to - text.bytes);
}
