// What an element's tag, role, class and id say about whether it is part of the article.
#pragma once
#include "../markup/markup-reading.h"

typedef enum {
  // Named as the place where the article is.
  VERDICT_CONTENT,
  VERDICT_NEUTRAL,
  // Named like boilerplate, but so are wrappers of whole pages ("with-sidebar"): enough prose inside overrules it.
  VERDICT_DOUBTFUL,
  // Named as boilerplate that holds prose itself, as comments do. Once the article has opened, nothing overrules it.
  VERDICT_LIKELY,
  // Boilerplate by its tag or role.
  VERDICT_CERTAIN,
} Verdict;

// Of the start of a block.
Verdict boilerplateVerdict(Reading *reading, const Event *event);
// Of the start of an inline element: whether it is a button, or a picture's caption or credit.
bool boilerplateIsInline(const Event *event);
