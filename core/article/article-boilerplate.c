#include "article-boilerplate.h"

// So much of an element's id and classes is looked at.
enum { MAX_NAME_BYTES = 120 };
// A word of this many letters is also known at either end of a longer one, as in `relatedposts`.
enum { STEM_LETTERS = 6 };
// Roughly the instructions that it takes to look a word up.
enum { WORD_COST = 1200 };

#define WORD(literal)                                                                                                  \
  { (const uint8_t *)(literal), sizeof(literal) - 1 }

static const Span DOUBTFUL_WORDS[] = {
    WORD("nav"),        WORD("navbar"),       WORD("navigation"), WORD("menu"),      WORD("sidebar"),
    WORD("header"),     WORD("footer"),       WORD("masthead"),   WORD("banner"),    WORD("toolbar"),
    WORD("rail"),       WORD("modal"),        WORD("popup"),      WORD("overlay"),   WORD("login"),
    WORD("search"),     WORD("ad"),           WORD("ads"),        WORD("advert"),    WORD("advertisement"),
    WORD("promo"),      WORD("affiliate"),    WORD("cta"),        WORD("button"),    WORD("more"),
    WORD("subscribe"),  WORD("subscription"), WORD("paywall"),    WORD("donate"),    WORD("share"),
    WORD("sharing"),    WORD("social"),       WORD("follow"),     WORD("rating"),    WORD("author"),
    WORD("byline"),     WORD("date"),         WORD("meta"),       WORD("metadata"),  WORD("tags"),
    WORD("categories"), WORD("credit"),       WORD("credits"),    WORD("copyright"), WORD("carousel"),
    WORD("likes"),      WORD("disclosure"),   WORD("disclaimer"), WORD("privacy"),
};

static const Span LIKELY_WORDS[] = {
    WORD("comment"),     WORD("comments"), WORD("commentlist"), WORD("respond"),     WORD("disqus"),
    WORD("cookie"),      WORD("cookies"),  WORD("consent"),     WORD("gdpr"),        WORD("related"),
    WORD("recommended"), WORD("trending"), WORD("popular"),     WORD("outbrain"),    WORD("taboola"),
    WORD("newsletter"),  WORD("signup"),   WORD("breadcrumb"),  WORD("breadcrumbs"), WORD("pagination"),
    WORD("pager"),       WORD("toc"),      WORD("skip"),        WORD("dropdown"),    WORD("infobox"),
    WORD("navbox"),      WORD("caption"),  WORD("bio"),
};

// After one of these a class tells of a state or a topic ("has-comments", "tag-cookies"), not of what the element is.
static const char QUALIFIERS[] = "has with no is tag category js";

static const char ROLES[] =
    "navigation banner contentinfo complementary search menu menubar toolbar dialog alertdialog";

// `exact` is the verdict on a word that is in the list as it stands.
static Verdict lookUp(Span word, const Span *list, int32_t count, Verdict exact) {
  Verdict verdict = VERDICT_NEUTRAL;
  for (const Span *known = list; known < list + count; known++) {
    int32_t rest = word.length - known->length;
    if (rest != 0 && (rest < 0 || known->length < STEM_LETTERS)) continue;
    bool starts = word.bytes[0] == known->bytes[0] && spanEquals(spanSlice(word, 0, known->length), *known);
    if (starts && rest == 0) return exact;
    if (starts || (word.bytes[rest] == known->bytes[0] && spanEquals(spanFrom(word, rest), *known)))
      verdict = VERDICT_DOUBTFUL;
  }
  return verdict;
}

static Verdict stricter(Verdict one, Verdict other) {
  return one > other ? one : other;
}

static bool isJoiner(uint8_t byte) {
  return byte == '-' || byte == '_';
}

// Such as `entry-content`, `post_body` or `main-articlebody`.
static bool namesContent(Span name) {
  int32_t end = name.length;
  if (spanEnds(name, "content"))
    end -= SPAN("content").length;
  else if (spanEnds(name, "body"))
    end -= SPAN("body").length;
  else
    return false;
  while (end > 0 && isJoiner(name.bytes[end - 1])) end--;
  int32_t start = end;
  while (start > 0 && name.bytes[start - 1] != '-') start--;
  return spanIndexIn(spanSlice(name, start, end), "entry post article story") >= 0;
}

// Of one class or id, in lower case.
static Verdict verdictOnName(Reading *reading, Span name) {
  Verdict verdict = VERDICT_NEUTRAL;
  for (int32_t start = 0, end; start < name.length; start = end + 1) {
    for (end = start; end < name.length && !isJoiner(name.bytes[end]);) end++;
    Span word = spanSlice(name, start, end);
    if (word.length < SPAN("ad").length) continue;
    readingSpend(reading, WORD_COST);
    if (spanIndexIn(word, QUALIFIERS) >= 0) break;
    verdict = stricter(verdict, lookUp(word, DOUBTFUL_WORDS, COUNT_OF(DOUBTFUL_WORDS), VERDICT_DOUBTFUL));
    verdict = stricter(verdict, lookUp(word, LIKELY_WORDS, COUNT_OF(LIKELY_WORDS), VERDICT_LIKELY));
  }
  return verdict;
}

// Adds a space and the names in lower case, as far as they fit. Gives the new length.
static int32_t addNames(uint8_t *to, int32_t length, Span names) {
  if (length < MAX_NAME_BYTES) to[length++] = ' ';
  for (int32_t at = 0; at < names.length && length < MAX_NAME_BYTES; at++)
    to[length++] = (uint8_t)asciiLower(names.bytes[at]);
  return length;
}

static Verdict verdictOnNames(Reading *reading, Span id, Span classes, Verdict verdict) {
  uint8_t names[MAX_NAME_BYTES];
  int32_t length = addNames(names, addNames(names, 0, id), classes);
  for (int32_t start = 0, end; start < length; start = end + 1) {
    for (end = start; end < length && names[end] > ' ';) end++;
    Span name = {names + start, end - start};
    if (name.length == 0) continue;
    if (namesContent(name)) return VERDICT_CONTENT;
    verdict = stricter(verdict, verdictOnName(reading, name));
  }
  return verdict;
}

Verdict boilerplateVerdict(Reading *reading, const Event *event) {
  Element element = event->element;
  if (event->kind & KIND_BOILERPLATE) return VERDICT_CERTAIN;
  if (element == ELEMENT_MAIN || element == ELEMENT_ARTICLE) return VERDICT_NEUTRAL;
  Span role = eventAttribute(event, ATTRIBUTE_ROLE), id = eventAttribute(event, ATTRIBUTE_ID);
  if (spanIs(role, "main") || spanIs(role, "article") || spanFind(event->source, SPAN("articleBody")) >= 0)
    return VERDICT_CONTENT;
  if (role.length > 0 && spanIndexIn(role, ROLES) >= 0) return VERDICT_CERTAIN;
  // Sections take their ids from their titles, which may hold any word.
  if (id.bytes && spanFind(event->source, SPAN("section")) >= 0) id = NO_SPAN;
  Verdict byTag = element == ELEMENT_FORM || element == ELEMENT_FIGURE ? VERDICT_DOUBTFUL : VERDICT_NEUTRAL;
  return verdictOnNames(reading, id, eventAttribute(event, ATTRIBUTE_CLASS), byTag);
}

bool boilerplateIsInline(const Event *event) {
  if (event->element != ELEMENT_SPAN) return event->kind & KIND_BOILERPLATE;
  Span classes = eventAttribute(event, ATTRIBUTE_CLASS);
  return spanFind(classes, SPAN("caption")) >= 0 || spanFind(classes, SPAN("credit")) >= 0;
}
