// Steps a mode through a document's events. A block holds a Reader, References if the mode has them, and the mode's
// state.
#include "markup-reader.h"
#include "../article/article-regions.h"
#include "../feed/feed-entries.h"
#include "../feed/feed-sitemap.h"
#include "../text/text-page.h"
#include "../text/text-summary.h"
#include "markup-links.h"
#include "markup-matches.h"
#include "markup-metadata.h"

// A byte is paid for as if it were in a run of short tags or references, which cost several times what most do.
enum {
  INSTRUCTIONS_PER_EVENT = 900,
  INSTRUCTIONS_PER_BYTE = 200,
  INSTRUCTIONS_PER_VISIT = 50,
  INSTRUCTIONS_PER_CUT = 60000
};

static const uint16_t STATE_BYTES[] = {
    [MODE_MARKDOWN] = sizeof(Page),    [MODE_TEXT] = sizeof(Page),   [MODE_ARTICLE] = sizeof(Article),
    [MODE_SUMMARY] = sizeof(Summary),  [MODE_LINKS] = sizeof(Links), [MODE_METADATA] = sizeof(Metadata),
    [MODE_SELECTOR] = sizeof(Matches), [MODE_FEED] = sizeof(Feed),   [MODE_SITEMAP] = sizeof(Sitemap),
};

static bool hasReferences(Mode mode) {
  return mode < MODE_SELECTOR;
}

static int32_t stateStart(Mode mode) {
  return sizeof(Reader) + (hasReferences(mode) ? sizeof(References) : 0);
}

static void *stateOf(Reader *reader) {
  return (uint8_t *)reader + stateStart(reader->mode);
}

static Reading readingOf(Buffer block, Buffers page) {
  Reader *reader = (Reader *)block.bytes;
  return (Reading){reader, hasReferences(reader->mode) ? (References *)(reader + 1) : NULL, page, {0}};
}

int32_t markupBytes(Mode mode) {
  return stateStart(mode) + STATE_BYTES[mode];
}

int32_t markupStart(Buffer block, Mode mode, Language language, Input url) {
  Reader *reader = (Reader *)block.bytes;
  reader->mode = (uint8_t)mode;
  reader->tree.tokenizer.language = (uint8_t)language;
  Reading reading = readingOf(block, (Buffers){0});
  readingRestart(&reading);
  if (reading.references) urlSetBase(&reading.references->base, url);
  void *state = stateOf(reader);
  switch (mode) {
    case MODE_MARKDOWN: pageStart(state, &reading, STYLE_MARKDOWN); break;
    case MODE_TEXT: pageStart(state, &reading, STYLE_TEXT); break;
    case MODE_ARTICLE: articleStart(state, &reading); break;
    case MODE_SUMMARY: summaryStart(state, &reading); break;
    case MODE_LINKS: linksStart(&reading); break;
    case MODE_METADATA: metadataStart(&reading); break;
    case MODE_SELECTOR: matchesStart(state, &reading, language == LANGUAGE_XML); break;
    case MODE_FEED:
    case MODE_SITEMAP: reader->tree.tokenizer.language = LANGUAGE_XML; break;
  }
  return 0;
}

static Answer offer(Reading *reading, Span selector, const Event *event) {
  void *state = stateOf(reading->reader);
  switch (reading->reader->mode) {
    case MODE_MARKDOWN:
    case MODE_TEXT: return pageTake(state, reading, event);
    case MODE_ARTICLE: return articleTake(state, reading, event);
    case MODE_SUMMARY: return summaryTake(state, reading, event);
    case MODE_LINKS: return linksTake(state, reading, event);
    case MODE_METADATA: return metadataTake(state, reading, event);
    case MODE_SELECTOR: return matchesTake(state, reading, selector, event);
    case MODE_FEED: return feedTake(state, reading, event);
    default: return sitemapTake(state, reading, event);
  }
}

static void takeEvent(Reading *reading, Span selector, const Event *event) {
  Reader *reader = reading->reader;
  if (event->type == EVENT_OPEN && reading->references && !reader->isPrepared) {
    reader->isPrepared = true;
    referencesPrepare(reading, event);
    if (reader->giftCount > 0) return;
  }
  stepSpend(&reader->step, INSTRUCTIONS_PER_EVENT);
  if (event->lost & LOST_ATTRIBUTES) readingHint(reading, HINT_LONG_ATTRIBUTE);
  // HTML may leave its last end tags out.
  if (event->isCutOff && reader->tree.tokenizer.language == LANGUAGE_XML) readingHint(reading, HINT_BROKEN_OFF);
  Answer answer = offer(reading, selector, event);
  if (answer == ANSWER_AGAIN) return;
  reader->isPrepared = false;
  reader->isFinished = answer == ANSWER_FINISHED || event->type == EVENT_END;
  treePass(&reader->tree, answer == ANSWER_DECLINED);
}

// The tag is about to lose a part, in which a selector may find what it looks for.
static void takeFullTag(Reading *reading, Span selector) {
  Reader *reader = reading->reader;
  stepSpend(&reader->step, INSTRUCTIONS_PER_CUT);
  Span source = tokenizerUnfinishedTag(&reader->tree.tokenizer, (Buffer){reader->room, TAG_BYTES});
  if (reader->mode == MODE_SELECTOR && source.bytes) matchesPreview(stateOf(reader), reading, selector, source);
}

static int32_t giveNext(Reader *reader) {
  Gift gift = reader->gifts[reader->giftsTaken++];
  if (reader->giftsTaken == reader->giftCount) reader->giftsTaken = reader->giftCount = 0;
  stepGive(&reader->step, (const uint8_t *)reader + gift.at, gift.length);
  return STEP_OWN + gift.part;
}

int32_t markupStep(Buffer block, Input input, bool isEnded, int32_t fuel, Buffers page, Input selector, Buffer finder) {
  Reading reading = readingOf(block, page);
  reading.finder = finder;
  Reader *reader = reading.reader;
  stepBegin(&reader->step, fuel);
  while (reader->giftCount == 0) {
    if (reader->isFinished) return STEP_DONE;
    if (!stepHasFuel(&reader->step)) return STEP_FUEL;
    Event event;
    int32_t offered = input.length;
    bool hasEvent = treeEvent(&reader->tree, (Buffer){reader->room, TAG_BYTES}, &input, isEnded, &event);
    reader->step.taken += offered - input.length;
    stepSpend(&reader->step,
              (offered - input.length) * INSTRUCTIONS_PER_BYTE + (int32_t)reader->tree.visits * INSTRUCTIONS_PER_VISIT);
    reader->tree.visits = 0;
    if (hasEvent)
      takeEvent(&reading, selector, &event);
    else if (input.length > 0)
      takeFullTag(&reading, selector);
    else
      return STEP_INPUT;
  }
  return giveNext(reader);
}

int32_t markupAnswer(Buffer block, int32_t part, Input url, bool isTooLong) {
  referencesAnswer(readingOf(block, (Buffers){0}).references, part, url, isTooLong);
  return 0;
}
