// The modes `markdown` and `text`. Tells what a reader of a page would see from what they would not, and says when that
// leaves too little.
#pragma once
#include "text-flat.h"
#include "text-formula.h"
#include "text-transcript.h"

enum { MAX_TITLE_CHARACTERS = 200 };

typedef struct {
  Layout layout;
  // What takes the element that is not visible.
  union {
    Layout hidden;
    FlatText title;
  } aside;
  // Rough counts, for a hint.
  uint32_t visibleCharacters, hiddenCharacters;
  uint8_t asideType, asideDepth;
  bool hasScript, expectsScript;
  // Nothing has come since the start of an element that a script might be meant to fill.
  bool isMountOpen;
  Formula formula;
  uint16_t titleLength;
  Transcript transcript;
  LayoutStore store;
  uint8_t title[MAX_TITLE_CHARACTERS * UTF8_MAX_BYTES];
} Page;

void pageStart(Page *page, Reading *reading, Style style);
Answer pageTake(Page *page, Reading *reading, const Event *event);

// For a mode that lays the visible part out itself. `hasAnswer` says that it does not need the page's own text.

typedef enum { SIFTED_VISIBLE, SIFTED_TAKEN, SIFTED_DECLINED } Sifted;

// Deals with the event, unless it is of the visible part, as EVENT_END is.
Sifted pageSift(Page *page, Reading *reading, const Event *event, bool hasAnswer);
// Gives the page's hints, once the visible part has had EVENT_END.
void pageEnd(Page *page, Reading *reading, bool hasAnswer);
