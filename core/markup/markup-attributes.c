#include "markup-attributes.h"
#include "markup-event.h"

#define AS_NAME(id, name) name,
static const char *const NAMES[] = {ATTRIBUTES(AS_NAME)};

// ATTRIBUTE_COUNT for a name that is not known.
static Attribute attributeNamed(Span name) {
  for (int32_t low = 0, high = ATTRIBUTE_COUNT; low < high;) {
    int32_t middle = (low + high) / 2;
    int32_t order = spanCompare(name, NAMES[middle]);
    if (order == 0) return (Attribute)middle;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return ATTRIBUTE_COUNT;
}

static const uint8_t *afterSpaces(const uint8_t *at, const uint8_t *end) {
  while (at < end && *at <= ' ') at++;
  return at;
}

static Span between(const uint8_t *start, const uint8_t *end) {
  return (Span){start, (int32_t)(end - start)};
}

AttributeCursor attributesOf(Span source) {
  int32_t at = 0;
  while (at < source.length && source.bytes[at] > ' ' && source.bytes[at] != '/') at++;
  return (AttributeCursor){.rest = spanFrom(source, at)};
}

bool attributesNext(AttributeCursor *cursor) {
  const uint8_t *at = cursor->rest.bytes, *end = at + cursor->rest.length;
  while (at < end && (*at <= ' ' || *at == '/')) at++;
  if (at == end) return false;
  const uint8_t *start = at++;
  while (at<end && * at> ' ' && *at != '/' && *at != '=') at++;
  cursor->name = between(start, at);
  cursor->value = between(at, at);
  at = afterSpaces(at, end);
  if (at < end && *at == '=') {
    start = at = afterSpaces(at + 1, end);
    if (at < end && (*at == '"' || *at == '\'')) {
      uint8_t quote = *at++;
      while (at < end && *at != quote) at++;
      cursor->value = between(start + 1, at);
      at += at < end;
    } else {
      while (at<end && * at> ' ') at++;
      cursor->value = between(start, at);
    }
  }
  cursor->rest = between(at, end);
  return true;
}

void attributesIndex(AttributeIndex *index, Buffer source, bool decodes, EntityPlace place) {
  memset(index, 0, sizeof *index);
  for (AttributeCursor cursor = attributesOf((Span){source.bytes, source.length}); attributesNext(&cursor);) {
    Attribute attribute = attributeNamed(cursor.name);
    if (attribute == ATTRIBUTE_COUNT || index->values[attribute].start) continue;
    int32_t start = (int32_t)(cursor.value.bytes - source.bytes);
    Buffer value = {source.bytes + start, cursor.value.length};
    int32_t length = decodes ? entitiesDecode(value, place) : value.length;
    memset(value.bytes + length, ' ', value.length - length);
    index->values[attribute].start = (uint16_t)start;
    index->values[attribute].length = (uint16_t)length;
  }
}

Span attributesStyle(Span style, const char *property) {
  int32_t length = spanOf(property).length;
  Span value = NO_SPAN;
  while (style.length > 0) {
    int32_t end = spanFind(style, SPAN(";"));
    Span declaration = spanTrimStart(spanSlice(style, 0, end < 0 ? style.length : end));
    if (spanStarts(declaration, property)) {
      Span rest = spanTrimStart(spanFrom(declaration, length));
      if (spanStarts(rest, ":")) value = spanTrim(spanFrom(rest, 1));
    }
    style = spanFrom(style, end < 0 ? style.length : end + 1);
  }
  return value;
}

bool eventIsHidden(const Event *event) {
  if (event->element == ELEMENT_DIALOG && !eventAttribute(event, ATTRIBUTE_OPEN).bytes) return true;
  // A page that hides its whole body shows it again from a script.
  if (event->source.length == event->name.length || event->kind & KIND_ROOT) return false;
  Span hidden = eventAttribute(event, ATTRIBUTE_HIDDEN), style = eventAttribute(event, ATTRIBUTE_STYLE);
  if (hidden.bytes && !spanIs(hidden, "until-found")) return true;
  if (spanIs(eventAttribute(event, ATTRIBUTE_ARIA_HIDDEN), "true")) return true;
  return style.bytes && (spanStarts(attributesStyle(style, "display"), "none") ||
                         spanStarts(attributesStyle(style, "visibility"), "hidden"));
}
