// The mode `article`. It follows the regions of a page, keeps boilerplate from the selection, and stops reading when
// the article ends.
#pragma once
#include "../text/text-page.h"
#include "article-selection.h"

typedef struct {
  // The depths of the open regions, or NO_DEPTH.
  int32_t excludedDepth, doubtfulDepth, articleDepth, headlineArticleDepth;
  // A `<main>`, or an element round the `<article>` with the headline, whose end is the end of the answer.
  int32_t mainDepth;
  uint32_t proseBeforeMain;
  // How much of the start of the page has been written, in case it has no article.
  uint32_t fallbackBytes;
  bool isFallbackCut;
  // The element with the headline has ended, and only doubtful text has come since.
  bool isAfterArticle;
  bool hasEnded;
  Selection selection;
  Page page;
} Article;

void articleStart(Article *article, Reading *reading);
Answer articleTake(Article *article, Reading *reading, const Event *event);
