// The parts of a reader's block that every mode has, and that only the reader's own files touch.
#pragma once
#include "../base/step.h"
#include "markup-reading.h"
#include "markup-tree.h"
#include "markup-url.h"

enum {
  // The longest tag that is kept whole.
  TAG_BYTES = 2304,
  // Beside a mode's own gifts, there is room for its hints.
  QUEUED_GIFTS = MAX_GIFTS + 4,
};

// What the reader itself gives script, numbered on from the parts of the modes. As in modules/read/markup/reader.ts.
enum {
  // Script answers these three with `markupAnswer`.
  PART_REFERENCE = 32,
  PART_REFRESH,
  PART_BASE,
  // The URL that the page sends a browser on to.
  PART_REFRESHED,
  // Plus a Hint.
  PART_HINT,
};

typedef struct {
  uint16_t at, length;
  uint8_t part;
} Gift;

// Script reads or sets the members up to `mode`.
typedef struct {
  Step step;
  // The page of a text answer: how much of the answer comes before it, its capacity, and what it holds.
  int32_t offset, capacity, size, isFull;
  // A bit for each part that script has no room for.
  uint32_t unwanted;

  uint8_t mode;
  bool isFinished;
  // The present event's URL has been seen to.
  bool isPrepared;
  // The gifts that script has yet to take are those from `giftsTaken` on.
  uint8_t giftCount, giftsTaken;
  Gift gifts[QUEUED_GIFTS];
  // A bit for each hint that has been given.
  uint32_t hints;
  int32_t toSkip;
  Tree tree;
  uint8_t room[TAG_BYTES];
} Reader;

// Follows the Reader, in the modes that resolve URLs.
typedef struct {
  // RESOLVE bits.
  uint8_t tags;
  bool hasBase, hasRefresh;
  // Of the present tag.
  bool isTooLong;
  int32_t urlLength;
  UrlBase base;
  uint8_t url[MAX_URL_BYTES];
} References;

struct Reading {
  Reader *reader;
  // NULL in a mode that has none.
  References *references;
  Buffers page;
  // Has no bytes unless the answer is searched. Then the Finder in it writes the page.
  Buffer finder;
};

// Resolves the URL of the tag that is opened, or asks script to.
void referencesPrepare(Reading *reading, const Event *event);
// Takes script's answer to PART_REFERENCE, PART_REFRESH or PART_BASE.
void referencesAnswer(References *references, int32_t part, Span url, bool isTooLong);

// What script calls. A block starts as zeros.

// As in modules/read/markup/reader.ts.
typedef enum {
  MODE_MARKDOWN,
  MODE_TEXT,
  MODE_ARTICLE,
  MODE_SUMMARY,
  MODE_LINKS,
  MODE_METADATA,
  MODE_SELECTOR,
  MODE_FEED,
  MODE_SITEMAP
} Mode;

// The size of a mode's block.
int32_t markupBytes(Mode mode);
// `url` is the page's, without its query, or empty for a file. Feeds and sitemaps are XML, whatever `language` says.
int32_t markupStart(Buffer block, Mode mode, Language language, Input url);
// Returns a status of step.h, or STEP_OWN plus a part that it gives. `page` has the Reader's capacity.
int32_t markupStep(Buffer block, Input input, bool isEnded, int32_t fuel, Buffers page, Input selector, Buffer finder);
// `url` is empty if the reference has none. A base comes without its query.
int32_t markupAnswer(Buffer block, int32_t part, Input url, bool isTooLong);
