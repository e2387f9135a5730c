// What a crawl says of each page.
#pragma once
#include "../markup/markup-reading.h"
#include "text-flat.h"
#include "text-formula.h"

// An item of a list is given each time that it comes. The text is given in pieces.
typedef enum {
  SUMMARY_TITLE,
  SUMMARY_DESCRIPTION,
  SUMMARY_HEADINGS,
  SUMMARY_LINKS,
  SUMMARY_IMAGES,
  SUMMARY_COLORS,
  SUMMARY_TEXT,
} SummaryPart;

enum { MAX_SUMMARY_TITLE = 200, MAX_DESCRIPTION_CHARACTERS = 500, MAX_SUMMARY_TEXT = 4000 };

typedef struct {
  FlatText body;
  // The title or the heading that is open.
  FlatText label;
  uint8_t labelPart, labelDepth, hiddenDepth;
  Formula formula;
  bool hasTitle, isInStyle;
  // How good the last description was. A better one is given too, and takes its place.
  uint8_t descriptionRank;
  // How much of this event's style has been searched for colours.
  uint16_t styleSearched;
  uint16_t labelLength;
  // The label, and after it whatever else is being given.
  uint8_t bytes[MAX_DESCRIPTION_CHARACTERS * UTF8_MAX_BYTES];
} Summary;

void summaryStart(Summary *summary, Reading *reading);
Answer summaryTake(Summary *summary, Reading *reading, const Event *event);
