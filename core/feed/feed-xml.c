#include "feed-xml.h"

enum { INSTRUCTIONS_PER_TAG = 1500, INSTRUCTIONS_PER_DECLARED_BYTE = 120 };

// In the order of Namespace.
static const char USUAL_PREFIXES[] = "dc content media itunes xhtml";

// A part of each namespace's URI, which feeds spell loosely.
static const struct {
  const char *part;
  Namespace space;
} URIS[] = {
    {"purl.org/dc/", SPACE_DC},
    {"purl.org/rss/1.0/modules/content", SPACE_CONTENT},
    {"purl.org/rss/1.0/modules/", SPACE_OTHER},
    {"search.yahoo.com/mrss", SPACE_MEDIA},
    {"itunes.com/dtds/podcast", SPACE_ITUNES},
    {"w3.org/1999/xhtml", SPACE_XHTML},
    {"purl.org/rss/1.0", SPACE_OWN},
    {"netscape.com/rdf/simple", SPACE_OWN},
    {"userland.com/rss", SPACE_OWN},
    {"w3.org/2005/atom", SPACE_OWN},
    {"purl.org/atom/ns", SPACE_OWN},
    {"/schemas/sitemap/", SPACE_OWN},
};

static Namespace spaceOfUri(Span uri) {
  for (int32_t index = 0; index < COUNT_OF(URIS); index++) {
    if (spanHas(uri, URIS[index].part)) return URIS[index].space;
  }
  return uri.length > 0 ? SPACE_OTHER : SPACE_OWN;
}

static Namespace spaceOfPrefix(const XmlDocument *document, Span prefix) {
  uint32_t hash = spanHash(prefix);
  for (int32_t index = document->count - 1; index >= 0; index--) {
    if (document->bindings[index].prefixHash == hash) return document->bindings[index].space;
  }
  int32_t usual = spanIndexIn(prefix, USUAL_PREFIXES);
  return prefix.length == 0 ? SPACE_OWN : usual < 0 ? SPACE_OTHER : (Namespace)usual;
}

static Span prefixOf(Span name) {
  return (Span){name.bytes, larger(spanFind(name, SPAN(":")), 0)};
}

static Span localOf(Span name) {
  return spanFrom(name, spanFind(name, SPAN(":")) + 1);
}

static void addBinding(XmlDocument *document, Span prefix, Namespace space, int32_t depth) {
  document->bindings[document->count].prefixHash = spanHash(prefix);
  document->bindings[document->count].space = (uint8_t)space;
  document->bindings[document->count++].depth = (uint8_t)depth;
}

static void declare(XmlDocument *document, Reading *reading, const Event *event) {
  for (AttributeCursor cursor = attributesOf(event->source);
       document->count < MAX_BINDINGS && attributesNext(&cursor);) {
    if (!spanIs(cursor.name, "xmlns") && !spanStarts(cursor.name, "xmlns:")) continue;
    Span prefix = spanFrom(cursor.name, smaller(cursor.name.length, SPAN("xmlns:").length));
    // The root's own namespace is the format's, whatever its URI.
    if (event->depth == 0 && spanHash(prefix) == document->bindings[0].prefixHash) continue;
    readingSpend(reading, (cursor.name.length + cursor.value.length) * INSTRUCTIONS_PER_DECLARED_BYTE);
    Namespace space = spaceOfUri(cursor.value);
    // Most declarations change nothing that is read, and need no place.
    if (space != spaceOfPrefix(document, prefix)) addBinding(document, prefix, space, event->depth);
  }
}

bool xmlTake(XmlDocument *document, Reading *reading, const Event *event, const char *roots) {
  if (event->type == EVENT_TEXT) return true;
  if (event->type == EVENT_CLOSE) {
    if (event->depth == 0 || event->isCutOff) return false;
    while (document->bindings[document->count - 1].depth >= event->depth) document->count--;
    return true;
  }
  if (event->depth == 0) {
    if (event->type == EVENT_END || spanIndexIn(localOf(event->name), roots) < 0) {
      readingGive(reading, XML_REFUSED, event->name);
      return false;
    }
    addBinding(document, prefixOf(event->name), SPACE_OWN, 0);
  }
  readingSpend(reading, INSTRUCTIONS_PER_TAG);
  declare(document, reading, event);
  return true;
}

XmlName xmlName(const XmlDocument *document, const Event *event) {
  return (XmlName){spaceOfPrefix(document, prefixOf(event->name)), localOf(event->name)};
}
