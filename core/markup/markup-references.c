// The URLs of a page's tags.
#include "markup-reader.h"

enum { INSTRUCTIONS_PER_URL = 600, INSTRUCTIONS_PER_URL_BYTE = 50 };

void readingResolve(Reading *reading, uint32_t tags) {
  reading->references->tags = (uint8_t)tags;
}

static Span referenceOf(const Event *event, uint32_t tags) {
  Span href = eventAttribute(event, ATTRIBUTE_HREF);
  switch (event->element) {
    case ELEMENT_A:
    case ELEMENT_AREA: return tags & RESOLVE_LINKS ? href : NO_SPAN;
    case ELEMENT_LINK:
      return tags & RESOLVE_CANONICAL && spanIs(eventAttribute(event, ATTRIBUTE_REL), "canonical") ? href : NO_SPAN;
    case ELEMENT_IMG:
      if (!(tags & RESOLVE_IMAGES)) return NO_SPAN;
      // Pages that load images late keep a placeholder in `src`.
      return eventAttribute(event,
                            eventAttribute(event, ATTRIBUTE_DATA_SRC).length ? ATTRIBUTE_DATA_SRC : ATTRIBUTE_SRC);
    default: return NO_SPAN;
  }
}

static void ask(Reading *reading, const Event *event, int32_t part, Span value) {
  if (eventHasCut(event, value))
    readingHint(reading, HINT_LONG_URL);
  else
    readingGive(reading, part, value);
}

void referencesPrepare(Reading *reading, const Event *event) {
  References *references = reading->references;
  references->urlLength = 0;
  references->isTooLong = false;
  if (event->element == ELEMENT_BASE) {
    Span href = eventAttribute(event, ATTRIBUTE_HREF);
    if (href.bytes && !references->hasBase) ask(reading, event, PART_BASE, href);
  } else if (event->element == ELEMENT_META) {
    if (references->hasRefresh || !spanIs(eventAttribute(event, ATTRIBUTE_HTTP_EQUIV), "refresh")) return;
    ask(reading, event, PART_REFRESH, eventAttribute(event, ATTRIBUTE_CONTENT));
  } else {
    Span reference = referenceOf(event, references->tags);
    if (reference.length == 0) return;
    reference = spanTrim(reference);
    int32_t length = urlResolve(&references->base, reference, references->url);
    readingSpend(reading, INSTRUCTIONS_PER_URL + reference.length * INSTRUCTIONS_PER_URL_BYTE);
    if (length != URL_NONE && eventHasCut(event, reference))
      references->isTooLong = true;
    else if (length == URL_IN_DOUBT)
      readingGive(reading, PART_REFERENCE, reference);
    else
      references->urlLength = length;
  }
}

void referencesAnswer(References *references, int32_t part, Span url, bool isTooLong) {
  if (part == PART_BASE) {
    references->hasBase = true;
    urlSetBase(&references->base, url);
    return;
  }
  references->isTooLong = isTooLong || url.length > MAX_URL_BYTES;
  references->urlLength = references->isTooLong ? 0 : url.length;
  if (references->urlLength > 0) memcpy(references->url, url.bytes, url.length);
}

Span readingUrl(Reading *reading) {
  const References *references = reading->references;
  if (references->isTooLong) readingHint(reading, HINT_LONG_URL);
  return references->urlLength > 0 ? (Span){references->url, references->urlLength} : NO_SPAN;
}

Span readingRefresh(Reading *reading) {
  Span url = readingUrl(reading);
  if (!url.bytes) return url;
  reading->references->hasRefresh = true;
  readingGive(reading, PART_REFRESHED, url);
  return url;
}
