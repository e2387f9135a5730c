// The latest part of the article, held back so that it can still be struck out. Text up to `accepted` is wanted so far,
// and the rest waits for a decision. Places count bytes from the start of the article, written out or not.
#pragma once
#include "../markup/markup-reading.h"

enum { DRAFT_BYTES = 4096 };

// All zeros is an empty one.
typedef struct {
  // All before `released` has gone to the call's page.
  uint32_t released, accepted, end;
  // Else the page's title stands in for one.
  bool hasHeadline;
  // The call's page has no room for more.
  bool isFull;
  uint8_t held[DRAFT_BYTES];
} Draft;

// Where a draft goes. Its first text takes the place of all that was written before.
typedef struct {
  Reading *reading;
  Span title;
} DraftOutput;

// Adds as much as the text that waits leaves room for, and gives the rest.
Span draftAdd(Draft *draft, const DraftOutput *output, Span text);
// Strikes out all from `place` on that is still held.
void draftStrikeFrom(Draft *draft, uint32_t place);
// Makes the headline at `place` the start of the article, and all from there on wait. Nothing may have been released.
void draftStartAt(Draft *draft, uint32_t place);
// Releases all that is accepted.
void draftFinish(Draft *draft, const DraftOutput *output);
