#include "text-summary.h"
#include "text-colors.h"

enum { MAX_HEADING = 120 };
enum { RANK_NONE, RANK_OPEN_GRAPH, RANK_OWN };

static void give(Reading *reading, SummaryPart part, Span text) {
  if (text.length > 0) readingGive(reading, (int32_t)part, text);
}

static Buffer spareBytes(Summary *summary) {
  return (Buffer){summary->bytes + summary->labelLength, COUNT_OF(summary->bytes) - summary->labelLength};
}

static Span styleIn(const Summary *summary, const Event *event) {
  if (event->type == EVENT_TEXT) return summary->isInStyle ? event->text : NO_SPAN;
  if (event->type != EVENT_OPEN) return NO_SPAN;
  bool isTheme = event->element == ELEMENT_META && spanIs(eventAttribute(event, ATTRIBUTE_NAME), "theme-color");
  return eventAttribute(event, isTheme ? ATTRIBUTE_CONTENT : ATTRIBUTE_STYLE);
}

// Gives the event's next colour. Returns false if it has no more.
static bool giveColor(Summary *summary, Reading *reading, const Event *event) {
  Span style = styleIn(summary, event), color = NO_SPAN;
  if (style.length > 0 && readingWants(reading, SUMMARY_COLORS))
    color = colorFind(spanFrom(style, summary->styleSearched));
  summary->styleSearched = color.bytes ? (uint16_t)(color.bytes + color.length - style.bytes) : 0;
  if (!color.bytes) return false;
  uint8_t *to = spareBytes(summary).bytes;
  color = spanExcerpt(color, MAX_COLOR_BYTES, to);
  for (int32_t at = 0; at < color.length; at++) to[at] = (uint8_t)asciiLower(to[at]);
  give(reading, SUMMARY_COLORS, color);
  return true;
}

static void takeMeta(Summary *summary, Reading *reading, const Event *event) {
  Span key = eventAttribute(event, ATTRIBUTE_NAME), content = eventAttribute(event, ATTRIBUTE_CONTENT);
  if (!key.bytes) key = eventAttribute(event, ATTRIBUTE_PROPERTY);
  uint8_t rank = spanIs(key, "description") ? RANK_OWN : spanIs(key, "og:description") ? RANK_OPEN_GRAPH : RANK_NONE;
  if (rank > summary->descriptionRank && content.length > 0) {
    Buffer spare = spareBytes(summary);
    Span description = spanExcerpt(content, spare.length / UTF8_MAX_BYTES, spare.bytes);
    if (description.length > 0) summary->descriptionRank = rank;
    give(reading, SUMMARY_DESCRIPTION, description);
  } else if (summary->hiddenDepth == NO_DEPTH) {
    give(reading, SUMMARY_LINKS, readingRefresh(reading));
  }
}

static void openLabel(Summary *summary, SummaryPart part, int32_t limit, const Event *event) {
  flatTextStart(&summary->label, limit);
  summary->labelPart = (uint8_t)part;
  summary->labelDepth = (uint8_t)event->depth;
  summary->labelLength = 0;
}

static void addToLabel(Summary *summary, const Event *event) {
  flatTextTake(&summary->label, event, (FlatBuffer){summary->bytes, &summary->labelLength, COUNT_OF(summary->bytes)});
}

static void closeLabel(Summary *summary, Reading *reading) {
  give(reading, summary->labelPart, (Span){summary->bytes, summary->labelLength});
  if (summary->labelPart == SUMMARY_TITLE) summary->hasTitle = summary->labelLength > 0;
  summary->labelDepth = NO_DEPTH;
  summary->labelLength = 0;
}

static void takeVisible(Summary *summary, Reading *reading, const Event *event) {
  if (summary->labelDepth != NO_DEPTH) addToLabel(summary, event);
  Buffer spare = spareBytes(summary);
  uint16_t length = 0;
  flatTextTake(&summary->body, event, (FlatBuffer){spare.bytes, &length, spare.length});
  give(reading, SUMMARY_TEXT, (Span){spare.bytes, length});
}

static void openElement(Summary *summary, Reading *reading, const Event *event) {
  Element element = event->element;
  summary->isInStyle = element == ELEMENT_STYLE;
  if (element == ELEMENT_A || element == ELEMENT_AREA)
    give(reading, SUMMARY_LINKS, readingUrl(reading));
  else if (element == ELEMENT_META)
    takeMeta(summary, reading, event);
  else if (element == ELEMENT_TITLE && !summary->hasTitle && summary->labelDepth == NO_DEPTH)
    openLabel(summary, SUMMARY_TITLE, MAX_SUMMARY_TITLE, event);

  if (summary->hiddenDepth == NO_DEPTH && (event->kind & KIND_SILENT || eventIsHidden(event)))
    summary->hiddenDepth = (uint8_t)event->depth;
  if (summary->hiddenDepth != NO_DEPTH || element == ELEMENT_META) return;
  if (element == ELEMENT_IMG && readingWants(reading, SUMMARY_IMAGES))
    give(reading, SUMMARY_IMAGES, readingUrl(reading));
  if (event->kind & KIND_HEADING && readingWants(reading, SUMMARY_HEADINGS))
    openLabel(summary, SUMMARY_HEADINGS, MAX_HEADING, event);
  takeVisible(summary, reading, event);
}

static void closeElement(Summary *summary, Reading *reading, const Event *event) {
  summary->isInStyle = false;
  if (summary->hiddenDepth == NO_DEPTH)
    takeVisible(summary, reading, event);
  else if (event->depth == summary->hiddenDepth)
    summary->hiddenDepth = NO_DEPTH;
  if (event->depth == summary->labelDepth) closeLabel(summary, reading);
}

void summaryStart(Summary *summary, Reading *reading) {
  flatTextStart(&summary->body, MAX_SUMMARY_TEXT);
  summary->labelDepth = summary->hiddenDepth = NO_DEPTH;
  readingResolve(reading, RESOLVE_LINKS | RESOLVE_IMAGES);
}

Answer summaryTake(Summary *summary, Reading *reading, const Event *event) {
  Element element = event->type == EVENT_OPEN ? event->element : ELEMENT_UNKNOWN;
  bool isInert = element == ELEMENT_SVG || element == ELEMENT_SCRIPT || element == ELEMENT_TEMPLATE;
  if (isInert && event->kind & KIND_SILENT) return ANSWER_DECLINED;
  if (giveColor(summary, reading, event)) return ANSWER_AGAIN;
  FormulaPart part = formulaTake(&summary->formula, event, summary->hiddenDepth != NO_DEPTH, false);
  if (part == FORMULA_DROPPED) return ANSWER_DECLINED;
  if (part == FORMULA_SHOWN) {
    takeVisible(summary, reading, event);
  } else if (event->type == EVENT_OPEN) {
    openElement(summary, reading, event);
  } else if (event->type == EVENT_CLOSE) {
    closeElement(summary, reading, event);
  } else if (event->type == EVENT_TEXT) {
    if (summary->hiddenDepth == NO_DEPTH)
      takeVisible(summary, reading, event);
    else if (summary->labelDepth != NO_DEPTH && summary->labelPart == SUMMARY_TITLE)
      addToLabel(summary, event);
  }
  if (!readingWants(reading, SUMMARY_IMAGES)) readingResolve(reading, RESOLVE_LINKS);
  return ANSWER_TAKEN;
}
