// The mode that writes the markup of each element that a selector matches, on a line of its own. A match inside a match
// is not repeated.
#pragma once
#include "markup-reading.h"
#include "markup-selector.h"

typedef struct {
  bool isXml, isInMatch, hasMatched;
  uint8_t matchDepth;
  // Inside a match: how many bytes of names are kept, and how many more elements are open whose names did not fit.
  uint8_t unnamed;
  uint16_t namesLength;
  // Of the tag that is being read.
  Searches found;
  // By depth, the steps that each open element satisfies. From `matchDepth` on, it holds the names that are kept.
  Steps satisfied[MAX_DEPTH];
} Matches;

void matchesStart(Matches *matches, Reading *reading, bool isXml);
// Takes the start of a tag that is about to lose a part.
void matchesPreview(Matches *matches, Reading *reading, Span selector, Span source);
Answer matchesTake(Matches *matches, Reading *reading, Span selector, const Event *event);
