// Matches elements against a selector, as modules/read/markup/selector.ts compiles it.
#pragma once
#include "markup-event.h"

// A bit for each step of the selector.
typedef uint32_t Steps;
// A bit for each of its first 32 searches: the tests that look anywhere in a value, such as that for a class.
typedef uint32_t Searches;

// What is known of an element.
typedef struct {
  // All between its brackets, as it was sent.
  Span source;
  bool isXml;
  // The steps that its parent satisfies, and those that any ancestor does.
  Steps ofParent, ofAncestors;
  // The searches that are known to succeed, in parts of the tag that it has lost since.
  Searches found;
} Candidate;

// Whether the element matches. If not, `satisfied` has the steps that it satisfies.
bool selectorMatches(Span selector, const Candidate *candidate, Steps *satisfied);
// The searches that succeed in a tag of which only the start has come.
Searches selectorSearch(Span selector, const Candidate *candidate);
