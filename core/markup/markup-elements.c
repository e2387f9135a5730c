#include "markup-elements.h"

#define AS_ROW(id, name, kind) {name, kind},
static const struct {
  const char *name;
  Kind kind;
} ROWS[] = {{"", 0}, ELEMENTS(AS_ROW)};

Element elementNamed(Span name) {
  for (int32_t low = ELEMENT_UNKNOWN + 1, high = ELEMENT_COUNT; low < high;) {
    int32_t middle = (low + high) / 2;
    int32_t order = spanCompare(name, ROWS[middle].name);
    if (order == 0) return (Element)middle;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return ELEMENT_UNKNOWN;
}

Span elementName(Element element) {
  return spanOf(ROWS[element].name);
}

Kind elementKind(Element element) {
  return ROWS[element].kind;
}
