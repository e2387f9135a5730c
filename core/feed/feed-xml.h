// What feeds and sitemaps share: a root of a known name, and the namespaces that are in force.
#pragma once
#include "../markup/markup-reading.h"

// The first part that each of these modes gives, as in modules/read/feeds/xml.ts: the name of a root that is not of the
// format, or nothing for a document with no element.
enum { XML_REFUSED, XML_PARTS };

typedef enum { SPACE_DC, SPACE_CONTENT, SPACE_MEDIA, SPACE_ITUNES, SPACE_XHTML, SPACE_OWN, SPACE_OTHER } Namespace;

typedef struct {
  Namespace space;
  // In lower case.
  Span local;
} XmlName;

enum { MAX_BINDINGS = 24 };

typedef struct {
  int32_t count;
  // The first is that of the root's prefix.
  struct {
    uint32_t prefixHash;
    uint8_t space, depth;
  } bindings[MAX_BINDINGS];
} XmlDocument;

// Takes each event before its mode does. False means that the reading is over, or has been refused, because the root is
// none of `roots`.
bool xmlTake(XmlDocument *document, Reading *reading, const Event *event, const char *roots);
// Of EVENT_OPEN. A prefix that is never declared is taken at its word.
XmlName xmlName(const XmlDocument *document, const Event *event);

static inline bool xmlIs(XmlName name, Namespace space, const char *local) {
  return name.space == space && spanIs(name.local, local);
}
