// A tag's attributes. Those that the readers know by name are found in one pass, and decoded where they lie.
#pragma once
#include "markup-entities.h"

// In alphabetical order, because names are found by bisection.
#define ATTRIBUTES(X)                                                                                                  \
  X(ALT, "alt")                                                                                                        \
  X(ARIA_CHECKED, "aria-checked")                                                                                      \
  X(ARIA_HIDDEN, "aria-hidden")                                                                                        \
  X(CHECKED, "checked")                                                                                                \
  X(CLASS, "class")                                                                                                    \
  X(CLOSE, "close")                                                                                                    \
  X(COLSPAN, "colspan")                                                                                                \
  X(CONTENT, "content")                                                                                                \
  X(DATA_SRC, "data-src")                                                                                              \
  X(DISPLAY, "display")                                                                                                \
  X(HIDDEN, "hidden")                                                                                                  \
  X(HREF, "href")                                                                                                      \
  X(HTTP_EQUIV, "http-equiv")                                                                                          \
  X(ID, "id")                                                                                                          \
  X(ISPERMALINK, "ispermalink")                                                                                        \
  X(LANG, "lang")                                                                                                      \
  X(LINETHICKNESS, "linethickness")                                                                                    \
  X(MEDIUM, "medium")                                                                                                  \
  X(MODE, "mode")                                                                                                      \
  X(NAME, "name")                                                                                                      \
  X(OPEN, "open")                                                                                                      \
  X(PROPERTY, "property")                                                                                              \
  X(REL, "rel")                                                                                                        \
  X(ROLE, "role")                                                                                                      \
  X(ROWSPAN, "rowspan")                                                                                                \
  X(SHADOWROOTMODE, "shadowrootmode")                                                                                  \
  X(SRC, "src")                                                                                                        \
  X(START, "start")                                                                                                    \
  X(STYLE, "style")                                                                                                    \
  X(TYPE, "type")                                                                                                      \
  X(URL, "url")                                                                                                        \
  X(XML_BASE, "xml:base")

#define AS_ATTRIBUTE(id, name) ATTRIBUTE_##id,
typedef enum { ATTRIBUTES(AS_ATTRIBUTE) ATTRIBUTE_COUNT } Attribute;
#undef AS_ATTRIBUTE

// Where each known attribute's value lies in the tag. A start of 0 means that the tag does not have it.
typedef struct {
  struct {
    uint16_t start, length;
  } values[ATTRIBUTE_COUNT];
} AttributeIndex;

// Steps through a tag's attributes, in the order and the spelling that the tag has.
typedef struct {
  Span rest;
  // The value is not decoded. It is empty for an attribute that has none.
  Span name, value;
} AttributeCursor;

// `source` is all between a tag's brackets.
AttributeCursor attributesOf(Span source);
bool attributesNext(AttributeCursor *cursor);

// Of an attribute that is repeated, the first counts.
void attributesIndex(AttributeIndex *index, Buffer source, bool decodes, EntityPlace place);

// The last value that a `style` attribute gives a property, or NO_SPAN.
Span attributesStyle(Span style, const char *property);
