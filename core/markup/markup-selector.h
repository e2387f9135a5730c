// Matches elements against a selector, as modules/read/markup/selector.ts compiles it.
#pragma once
#include "markup-event.h"

// A bit for each step of the selector.
typedef uint32_t Steps;

// Whether the element that is opened matches. If not, `satisfied` has the steps that it satisfies, given those that its
// parent does and those that any ancestor does.
bool selectorMatches(Span selector, const Event *event, Steps ofParent, Steps ofAncestors, Steps *satisfied);
