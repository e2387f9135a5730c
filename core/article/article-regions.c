#include "article-regions.h"
#include "article-boilerplate.h"

// So much of the start of the page is written, in case it has no article.
enum { FALLBACK_BYTES = 3072 };
// On a long page without prose, this much text outside links is what the page has to say.
enum { ENOUGH_SCRAPS_BYTES = 1200 };
// The rest of an article may be in a wrapper beside its own, up to this many elements out.
enum { WRAPPERS = 2 };

// An article with all that it works with during one event.
typedef struct {
  Article *article;
  Typesetter setter;
  Transcriber fallback;
  DraftOutput output;
} Editor;

static bool hasAnswer(const Article *article) {
  return article->selection.draft.accepted > 0;
}

static bool wantsFallback(const Article *article) {
  return !article->isFallbackCut && article->selection.draft.released == 0 && !selectionHasOpening(&article->selection);
}

// Blocks

static void beginBlock(void *context, Span gap, Kind kind) {
  Editor *editor = context;
  Article *article = editor->article;
  if (wantsFallback(article)) transcriptVisible.begin(&editor->fallback, gap, kind);
  if (article->excludedDepth == NO_DEPTH) selectionBeginBlock(&article->selection, &editor->output, gap, kind);
}

static void writePiece(void *context, Span text, Role role) {
  Editor *editor = context;
  Article *article = editor->article;
  if (wantsFallback(article)) {
    article->fallbackBytes += (uint32_t)text.length;
    transcriptVisible.write(&editor->fallback, text, role);
  }
  if (article->excludedDepth == NO_DEPTH) selectionWrite(&article->selection, &editor->output, text, role);
}

static void endBlock(void *context) {
  Article *article = ((Editor *)context)->article;
  if (article->excludedDepth != NO_DEPTH) return;
  if (!article->selection.doubt.isOpen) article->isAfterArticle = false;
  bool isHeadline = selectionEndBlock(&article->selection, article->page.layout.headingLevel == 1);
  int32_t depth = article->articleDepth;
  if (!isHeadline || depth == NO_DEPTH) return;
  article->headlineArticleDepth = depth;
  if (article->mainDepth > depth || article->mainDepth < depth - WRAPPERS) article->mainDepth = depth - WRAPPERS;
  article->proseBeforeMain = 0;
}

static const BlockReader BLOCKS = {beginBlock, writePiece, endBlock};

// Regions

static void enterMain(Article *article, int32_t depth) {
  article->excludedDepth = NO_DEPTH;
  if (!selectionHasOpening(&article->selection))
    selectionOverruleDoubt(&article->selection);
  else if (article->mainDepth != NO_DEPTH)
    return;
  article->mainDepth = depth;
  article->proseBeforeMain = article->selection.prose;
}

static void enterRegion(Article *article, const Event *event, Verdict verdict) {
  Selection *selection = &article->selection;
  bool isArticle = event->element == ELEMENT_ARTICLE;
  if (isArticle && article->isAfterArticle) positionRejoin(&selection->position);
  if (verdict == VERDICT_CERTAIN) {
    article->excludedDepth = event->depth;
  } else if (verdict == VERDICT_CONTENT && selection->prose == 0) {
    selectionOverruleDoubt(selection);
  } else if (verdict > VERDICT_NEUTRAL && !selection->doubt.isOpen) {
    article->doubtfulDepth = event->depth;
    selectionBeginDoubt(selection);
  }
  if (event->element == ELEMENT_MAIN)
    enterMain(article, event->depth);
  else if (isArticle && article->excludedDepth == NO_DEPTH && article->articleDepth == NO_DEPTH)
    article->articleDepth = event->depth;
  positionOpen(&selection->position, event->kind);
}

static void leaveRegion(Article *article, int32_t depth) {
  Selection *selection = &article->selection;
  positionClose(&selection->position);
  if (depth == article->excludedDepth) article->excludedDepth = NO_DEPTH;
  if (depth == article->doubtfulDepth) {
    article->doubtfulDepth = NO_DEPTH;
    selectionEndDoubt(selection);
  }
  if (depth == article->articleDepth) {
    article->articleDepth = NO_DEPTH;
    article->isAfterArticle = depth == article->headlineArticleDepth && selectionHasOpening(selection);
  }
}

// Events

// Returns false if the element is left out with all that it holds.
static bool openElement(Editor *editor, const Event *event) {
  Article *article = editor->article;
  if (!(event->kind & KIND_BLOCK)) {
    if (boilerplateIsInline(event)) return false;
    layoutTake(&editor->setter, event);
    return true;
  }
  bool isJudged = article->excludedDepth == NO_DEPTH && !(event->kind & (KIND_ROOT | KIND_HEADING | KIND_CELL)) &&
                  !article->page.layout.code.isOpen;
  Verdict verdict = isJudged ? boilerplateVerdict(editor->output.reading, event) : VERDICT_NEUTRAL;
  if (verdict >= VERDICT_LIKELY && selectionHasOpening(&article->selection)) {
    typesetterEndBlock(&editor->setter, LINE_BREAK);
    return false;
  }
  layoutTake(&editor->setter, event);
  enterRegion(article, event, verdict);
  return true;
}

static void closeElement(Editor *editor, const Event *event) {
  Article *article = editor->article;
  layoutTake(&editor->setter, event);
  if (event->depth == article->mainDepth) {
    article->mainDepth = NO_DEPTH;
    article->hasEnded = article->selection.prose >= article->proseBeforeMain + OPENING_WEIGHT;
    if (article->hasEnded) selectionFinish(&article->selection, &editor->output);
  }
  if (event->kind & KIND_BLOCK) leaveRegion(article, event->depth);
}

static void endPage(Editor *editor, const Event *event) {
  Article *article = editor->article;
  Selection *selection = &article->selection;
  Reading *reading = editor->output.reading;
  layoutTake(&editor->setter, event);
  bool isLong = article->fallbackBytes > FALLBACK_BYTES;
  if (selection->prose == 0 && (hasAnswer(article) || (isLong && selection->draft.end > ENOUGH_SCRAPS_BYTES)))
    selectionAccept(selection);
  selectionFinish(selection, &editor->output);
  bool isMostlyLinks = !selectionHasOpening(selection) && selection->struckLinks > FALLBACK_BYTES;
  if (hasAnswer(article) ? isMostlyLinks : isLong) {
    readingWrite(reading, SPAN("\n\n[No article was found. Mode \"markdown\" gives the whole page.]"));
    readingHint(reading, HINT_NO_ARTICLE);
  }
  pageEnd(&article->page, reading, hasAnswer(article));
}

void articleStart(Article *article, Reading *reading) {
  article->excludedDepth = article->doubtfulDepth = article->mainDepth = NO_DEPTH;
  article->articleDepth = article->headlineArticleDepth = NO_DEPTH;
  positionForget(&article->selection.position);
  pageStart(&article->page, reading, STYLE_LEAN);
}

Answer articleTake(Article *article, Reading *reading, const Event *event) {
  Page *page = &article->page;
  Sifted sifted = pageSift(page, reading, event, hasAnswer(article));
  if (sifted != SIFTED_VISIBLE) return sifted == SIFTED_DECLINED ? ANSWER_DECLINED : ANSWER_TAKEN;
  Editor editor = {
      article,
      {&page->layout, &page->store, reading, &BLOCKS, &editor, selectionHasOpening(&article->selection)},
      {&page->transcript, reading},
      {reading, {page->title, page->titleLength}},
  };
  bool isDeclined = false;
  switch (event->type) {
    case EVENT_OPEN: isDeclined = !openElement(&editor, event); break;
    case EVENT_CLOSE: closeElement(&editor, event); break;
    case EVENT_TEXT:
      if (article->excludedDepth == NO_DEPTH || wantsFallback(article)) layoutTake(&editor.setter, event);
      break;
    case EVENT_END: endPage(&editor, event); break;
  }
  // It is cut between events, and so not in a word or a row.
  article->isFallbackCut = article->fallbackBytes > FALLBACK_BYTES;
  // Many links come before an article, and they are not worth resolving.
  readingResolve(reading, selectionHasOpening(&article->selection) ? RESOLVE_LINKS : 0);
  if (article->hasEnded || article->selection.draft.isFull) return ANSWER_FINISHED;
  return isDeclined ? ANSWER_DECLINED : ANSWER_TAKEN;
}
