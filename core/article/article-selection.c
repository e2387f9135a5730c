#include "article-selection.h"

// Weights are in characters outside links.
enum {
  // A block of this weight is prose. So is a run of sentences, or of one element's lines, of the second.
  PROSE = 70,
  PASSAGE = 180,
  // For each step of distance, later prose has to weigh a tenth of the article's first SETTLED characters.
  SETTLED = 1000,
  // Prose in a doubtful region has to weigh so many tenths of the article, and an opening; or this, if it is the first.
  TENTHS_FOR_DOUBT = 3,
  FIRST_IN_DOUBT = 250,
  // A shorter paragraph with a link is not the end of an article, but "Subscribe here".
  LINKED_ENDING = 160,
  // A shorter text under a heading that is a link tells of another page.
  TEASER = 300,
};

static uint32_t atMost(uint32_t value, uint32_t limit) {
  return value < limit ? value : limit;
}

static uint32_t atLeast(uint32_t value, uint32_t limit) {
  return value > limit ? value : limit;
}

// Rounded up.
static uint32_t tenthsOf(uint32_t weight, uint32_t tenths) {
  return (weight * tenths + 9) / 10;
}

static void strikeFrom(Selection *selection, uint32_t place) {
  if (place <= selection->laterHeadline.start) selection->laterHeadline.isSeen = false;
  if (place < selection->draft.end) selection->owesBlankLine = true;
  draftStrikeFrom(&selection->draft, place);
  selection->doubt.start = atMost(selection->doubt.start, selection->draft.end);
}

static void startAt(Selection *selection, uint32_t headline) {
  draftStartAt(&selection->draft, headline);
  selection->headlineEnd -= atMost(headline, selection->headlineEnd);
  selection->block.start -= atMost(headline, selection->block.start);
  positionForget(&selection->position);
  selection->prose = 0;
  selection->isTentative = false;
}

void selectionAccept(Selection *selection) {
  if (selection->laterHeadline.isSeen && selection->draft.released == 0 &&
      selection->waitingProse >= atMost(selection->prose, OPENING_WEIGHT))
    startAt(selection, selection->laterHeadline.start);
  selection->laterHeadline.isSeen = false;
  selection->isTentative = selection->doubt.isOpen && (selection->isTentative || selection->prose == 0);
  selection->doubt.isOpen = false;
  selection->prose += selection->waitingProse;
  selection->waitingProse = 0;
  selection->draft.accepted = selection->draft.end;
}

void selectionBeginDoubt(Selection *selection) {
  selection->doubt.isOpen = true;
  selection->doubt.start = selection->draft.end;
  selection->doubt.waitingProse = selection->waitingProse;
}

void selectionEndDoubt(Selection *selection) {
  if (!selection->doubt.isOpen) return;
  selection->doubt.isOpen = false;
  strikeFrom(selection, selection->doubt.start);
  selection->waitingProse = selection->doubt.waitingProse;
}

void selectionOverruleDoubt(Selection *selection) {
  selection->doubt.isOpen = false;
}

// So much text without a verdict that it fills the draft is what the page has to say, unless it is in doubt and says it
// in scraps.
static void add(Selection *selection, const DraftOutput *output, Span text) {
  Draft *draft = &selection->draft;
  Span rest = draftAdd(draft, output, text);
  if (rest.length == 0) return;
  if (selection->doubt.isOpen && selection->waitingProse == 0 && selection->block.weight < PROSE) {
    // What did fit is struck out with the region, and is added again.
    strikeFrom(selection, selection->doubt.start);
    rest = draftAdd(draft, output, text);
  }
  while (rest.length > 0) {
    selectionAccept(selection);
    // The present block is still judged whole, unless it fills the draft alone.
    if (selection->block.start > draft->released) draft->accepted = selection->block.start;
    rest = draftAdd(draft, output, rest);
  }
}

void selectionBeginBlock(Selection *selection, const DraftOutput *output, Span gap, Kind kind) {
  Span blankLine = SPAN("\n\n");
  bool widensGap = selection->owesBlankLine && gap.length < blankLine.length && !positionIsInItem(&selection->position);
  selection->block = (Block){.kind = kind, .start = selection->draft.end};
  add(selection, output, widensGap ? blankLine : gap);
  selection->owesBlankLine = false;
}

void selectionWrite(Selection *selection, const DraftOutput *output, Span text, Role role) {
  blockAdd(&selection->block, text, role);
  add(selection, output, text);
}

static bool endHeading(Selection *selection, bool isH1) {
  const Block *block = &selection->block;
  const Draft *draft = &selection->draft;
  bool hasOpening = selectionHasOpening(selection);
  selection->isInTeaser = blockIsMostlyLinks(block) && hasOpening && selection->position.distance > 0;
  bool isUnsettled = selection->prose == 0 || selection->isTentative || !(draft->hasHeadline || hasOpening);
  if (isH1 && draft->released == 0 && isUnsettled) {
    selection->doubt.isOpen = false;
    selection->waitingProse = 0;
    if (draft->accepted == 0) {
      startAt(selection, block->start);
    } else {
      selection->laterHeadline.isSeen = true;
      selection->laterHeadline.start = block->start;
    }
    selection->headlineEnd = draft->end;
    return true;
  }
  bool isSummary = draft->hasHeadline && block->start == selection->headlineEnd && block->weight >= PROSE;
  if (isSummary) selection->headlineEnd = draft->end;
  return false;
}

static uint32_t weightToAccept(const Selection *selection) {
  uint32_t prose = selection->prose;
  if (selection->doubt.isOpen)
    return prose == 0 ? FIRST_IN_DOUBT : atLeast(tenthsOf(prose, TENTHS_FOR_DOUBT), OPENING_WEIGHT);
  if (selection->laterHeadline.isSeen) return atMost(prose, OPENING_WEIGHT);
  uint32_t forDistance = tenthsOf(atMost(prose, SETTLED), atMost(selection->position.distance, 10));
  return atLeast(forDistance, selection->block.linked > 0 && selectionHasOpening(selection) ? LINKED_ENDING : 0);
}

static void endProse(Selection *selection) {
  bool isTeaser = selection->isInTeaser && selection->block.weight < TEASER;
  selection->isInTeaser = false;
  if (isTeaser) return;
  selection->waitingProse += selection->block.weight;
  if (selection->waitingProse < weightToAccept(selection)) return;
  selectionAccept(selection);
  positionSettle(&selection->position);
}

static void endLinks(Selection *selection) {
  const Position *position = &selection->position;
  if (selectionHasOpening(selection) && positionIsBesideProse(position) && positionIsInItem(position)) {
    if (!selection->doubt.isOpen) selectionAccept(selection);
    return;
  }
  selection->struckLinks += selection->block.linked;
  // Away from the prose, links show that the short blocks before them were a menu too.
  bool endsMenu = position->container == NO_DEPTH && selection->waitingProse == 0;
  strikeFrom(selection, endsMenu ? atLeast(selection->draft.accepted, selection->headlineEnd) : selection->block.start);
}

// Whether a block that is no prose itself is part of the text before it.
static bool belongsToProse(const Block *block, const Position *position) {
  if (block->kind & KIND_PRE) return true;
  if (block->kind & KIND_ROW) return positionIsNearProse(position) && !blockIsMostlyLinks(block);
  if (block->linked > 0 || block->last == ':') return false;
  return positionIsInItem(position) ? positionIsNearProse(position) : positionIsBesideProse(position);
}

bool selectionEndBlock(Selection *selection, bool isH1) {
  const Block *block = &selection->block;
  Position *position = &selection->position;
  blockEnd(&selection->block);
  bool continuesPassage = blockIsText(block) && (position->isInSameElement || blockEndsSentence(block));
  selection->passage = continuesPassage ? selection->passage + block->weight : 0;
  positionPassBlock(position, block->plain);
  // A block is kept whole or not at all, since half a link or half a sentence would mislead.
  bool isPartlyKept = selection->draft.accepted > block->start;
  if (isPartlyKept) selectionAccept(selection);
  if (block->kind & KIND_HEADING) return endHeading(selection, isH1);
  if (blockIsText(block) && (block->weight >= PROSE || selection->passage >= PASSAGE))
    endProse(selection);
  else if (blockIsMostlyLinks(block) && !(block->kind & KIND_ROW) && !isPartlyKept)
    endLinks(selection);
  else if (!selection->doubt.isOpen && selection->waitingProse == 0 && belongsToProse(block, position))
    selectionAccept(selection);
  return false;
}

void selectionFinish(Selection *selection, const DraftOutput *output) {
  // With too little prose to tell an article by, what waits may be what the page is about.
  if (selection->prose > 0 && !selectionHasOpening(selection)) selectionAccept(selection);
  draftFinish(&selection->draft, output);
}
