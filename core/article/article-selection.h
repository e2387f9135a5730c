// Decides in one pass which blocks are the article. Prose is accepted once it outweighs its distance from the prose
// before it. Other blocks wait, and are accepted with the next prose, or at once if they stand beside the last.
#pragma once
#include "article-block.h"
#include "article-draft.h"
#include "article-position.h"

// Prose of this weight is surely an article.
enum { OPENING_WEIGHT = 500 };

typedef struct {
  // The weights of the accepted prose, of the prose that waits, and of the present run of sentences.
  uint32_t prose, waitingProse, passage;
  // The characters of the links that were struck out.
  uint32_t struckLinks;
  // Where the headline and the summary under it end.
  uint32_t headlineEnd;
  // An `<h1>` that will be the headline if the prose after it outweighs that before.
  struct {
    bool isSeen;
    uint32_t start;
  } laterHeadline;
  // A doubtful region: where it starts, and the prose that was waiting then.
  struct {
    bool isOpen;
    uint32_t start, waitingProse;
  } doubt;
  // All the accepted prose is from doubtful regions.
  bool isTentative;
  bool isInTeaser, owesBlankLine;
  Block block;
  Position position;
  Draft draft;
} Selection;

static inline bool selectionHasOpening(const Selection *selection) {
  return selection->prose >= OPENING_WEIGHT;
}

void selectionBeginDoubt(Selection *selection);
// Strikes the doubtful region out, unless it has been overruled.
void selectionEndDoubt(Selection *selection);
void selectionOverruleDoubt(Selection *selection);

void selectionBeginBlock(Selection *selection, const DraftOutput *output, Span gap, Kind kind);
void selectionWrite(Selection *selection, const DraftOutput *output, Span text, Role role);
// Returns true if the block became the headline, or may become it.
bool selectionEndBlock(Selection *selection, bool isH1);

// Takes all that waits.
void selectionAccept(Selection *selection);
void selectionFinish(Selection *selection, const DraftOutput *output);
