#include "markup-matches.h"
#include "markup-tag.h"

// For each byte of a tag and each of the selector.
enum { INSTRUCTIONS_PER_PAIR = 8 };

// The names of the open elements that are not HTML's own, each followed by its length, for their end tags.
static Buffer namesOf(Matches *matches) {
  Steps *unused = matches->satisfied + matches->matchDepth;
  return (Buffer){(uint8_t *)unused, (MAX_DEPTH - matches->matchDepth) * (int32_t)sizeof *unused};
}

static void pushName(Matches *matches, Span name) {
  Buffer names = namesOf(matches);
  if (matches->unnamed > 0 || matches->namesLength + name.length >= names.length)
    matches->unnamed++;
  else {
    memcpy(names.bytes + matches->namesLength, name.bytes, name.length);
    matches->namesLength += (uint16_t)name.length;
    names.bytes[matches->namesLength++] = (uint8_t)name.length;
  }
}

static Span popName(Matches *matches) {
  if (matches->unnamed > 0) {
    matches->unnamed--;
    return NO_SPAN;
  }
  const uint8_t *names = namesOf(matches).bytes;
  int32_t length = names[matches->namesLength - 1];
  matches->namesLength -= (uint16_t)(length + 1);
  return (Span){names + matches->namesLength, length};
}

// Writes a tag's source as the tokenizer would give it if it were text.
static void writeWithoutControls(Reading *reading, Span source) {
  int32_t start = 0;
  for (int32_t at = 0, next, code; at < source.length; at = next) {
    code = source.bytes[at];
    next = at + (code < 0x80 ? 1 : utf8Decode(source.bytes + at, source.length - at, &code));
    if ((code >= ' ' && code < 0x7f) || code >= 0xa0 || code == '\t' || code == '\n') continue;
    readingWrite(reading, spanSlice(source, start, at));
    start = next;
    if (spanStarts(spanFrom(source, at), "\r\n")) continue;
    uint8_t meant[UTF8_MAX_BYTES];
    code = spanMeaningOfC1(code) ? spanMeaningOfC1(code) : code == '\r' ? '\n' : ' ';
    readingWrite(reading, (Span){meant, utf8Encode(code, meant)});
  }
  readingWrite(reading, spanFrom(source, start));
}

static bool startsMatch(Matches *matches, Reading *reading, Span selector, const Event *event) {
  Candidate candidate = {.source = event->source, .isXml = matches->isXml, .found = event->lost ? matches->found : 0};
  for (int32_t depth = 0; depth < event->depth; depth++)
    candidate.ofAncestors |= candidate.ofParent = matches->satisfied[depth];
  readingSpend(reading, event->source.length * selector.length * INSTRUCTIONS_PER_PAIR);
  return selectorMatches(selector, &candidate, &matches->satisfied[event->depth]);
}

static bool hasOwnName(const Matches *matches, const Event *event) {
  return matches->isXml || event->element == ELEMENT_UNKNOWN;
}

static bool takeOpen(Matches *matches, Reading *reading, Span selector, const Event *event) {
  if (!matches->isInMatch) {
    if (!startsMatch(matches, reading, selector, event)) return true;
    if (matches->hasMatched) readingWrite(reading, SPAN("\n"));
    matches->isInMatch = matches->hasMatched = true;
    matches->matchDepth = (uint8_t)event->depth;
  }
  if (hasOwnName(matches, event)) pushName(matches, matches->isXml ? tagName(event->source) : event->name);
  if (event->lost) readingHint(reading, HINT_LONG_ATTRIBUTE);
  readingWrite(reading, SPAN("<"));
  writeWithoutControls(reading, event->source);
  return readingWrite(reading, SPAN(">"));
}

static bool takeClose(Matches *matches, Reading *reading, const Event *event) {
  Span name = hasOwnName(matches, event) ? popName(matches) : elementName(event->element);
  if (!name.bytes) name = event->name;
  matches->isInMatch = event->depth > matches->matchDepth;
  if (event->kind & KIND_VOID || !name.bytes) return true;
  readingWrite(reading, SPAN("</"));
  readingWrite(reading, name);
  return readingWrite(reading, SPAN(">"));
}

void matchesStart(Matches *matches, Reading *reading, bool isXml) {
  matches->isXml = isXml;
  readingSetTextForm(reading, TEXT_AS_SENT);
}

void matchesPreview(Matches *matches, Reading *reading, Span selector, Span source) {
  if (matches->isInMatch) return;
  readingSpend(reading, source.length * selector.length * INSTRUCTIONS_PER_PAIR);
  matches->found |= selectorSearch(selector, &(Candidate){.source = source, .isXml = matches->isXml});
}

Answer matchesTake(Matches *matches, Reading *reading, Span selector, const Event *event) {
  bool hasRoom = true;
  if (event->type == EVENT_OPEN)
    hasRoom = takeOpen(matches, reading, selector, event);
  else if (matches->isInMatch) {
    hasRoom = event->type == EVENT_CLOSE ? takeClose(matches, reading, event) : readingWrite(reading, event->text);
  }
  if (event->type == EVENT_OPEN) matches->found = 0;
  if (!hasRoom) return ANSWER_FINISHED;
  return event->type == EVENT_OPEN && event->kind & KIND_RAW && !matches->isInMatch ? ANSWER_DECLINED : ANSWER_TAKEN;
}
