// Tells a gutter of line numbers from code: it is named like one, and holds nothing but numbers that count up by one.
#pragma once
#include "../markup/markup-event.h"

typedef struct {
  // The last whole number, and the one that is being read.
  uint32_t previous, current;
  bool hasPrevious, hasCurrent;
} Count;

// Of EVENT_OPEN: whether its class or style is that of a gutter.
bool gutterIsNamed(const Event *event);
// These return false if the text so far is no count. A tag ends a number.
bool gutterAdd(Count *count, Span text);
bool gutterEndNumber(Count *count);
