#include "text-page.h"

// Hidden text is worth a hint from this many characters on, and this many times the visible text.
enum { MUCH_HIDDEN = 1000, HIDDEN_RATIO = 4 };
// An application's script fills an empty element near the top of the page.
enum { MAX_MOUNT_DEPTH = 4 };

typedef enum { ASIDE_NONE, ASIDE_TITLE, ASIDE_LAID_OUT, ASIDE_COUNTED } AsideType;

static void transcribe(Page *page, Reading *reading, const Event *event, Layout *layout, const BlockReader *blocks) {
  Transcriber transcriber = {&page->transcript, reading};
  layoutTake(&(Typesetter){layout, &page->store, reading, blocks, &transcriber, layout->style == STYLE_MARKDOWN},
             event);
}

static void passAside(Page *page, Reading *reading, const Event *event) {
  if (page->asideType == ASIDE_TITLE)
    flatTextTake(&page->aside.title, event, (FlatBuffer){page->title, &page->titleLength, COUNT_OF(page->title)});
  else if (page->asideType == ASIDE_LAID_OUT)
    transcribe(page, reading, event, &page->aside.hidden, &transcriptHidden);
}

static Sifted setAside(Page *page, AsideType type, const Event *event) {
  page->asideType = (uint8_t)type;
  page->asideDepth = (uint8_t)event->depth;
  return SIFTED_TAKEN;
}

static Sifted openHidden(Page *page, const Event *event, bool hasAnswer) {
  if (page->transcript.isCopyShort || hasAnswer || !layoutIsIdle(&page->layout, &page->store))
    return setAside(page, ASIDE_COUNTED, event);
  layoutStart(&page->aside.hidden, &page->store, page->layout.style);
  return setAside(page, ASIDE_LAID_OUT, event);
}

static Sifted openSilent(Page *page, const Event *event, bool hasAnswer) {
  bool isAside = page->asideType != ASIDE_NONE;
  if (event->element == ELEMENT_SCRIPT) page->hasScript = true;
  if (event->element == ELEMENT_NOSCRIPT) return isAside ? SIFTED_TAKEN : openHidden(page, event, hasAnswer);
  if (event->element != ELEMENT_TITLE || page->titleLength > 0 || isAside) return SIFTED_DECLINED;
  flatTextStart(&page->aside.title, MAX_TITLE_CHARACTERS);
  return setAside(page, ASIDE_TITLE, event);
}

static Sifted openInAside(Page *page, Reading *reading, const Event *event) {
  // Flattening could end the hidden element early, but nothing is flattened inside one that is declined.
  if (event->depth >= FLATTENED_DEPTH) return SIFTED_DECLINED;
  if (page->asideType == ASIDE_COUNTED) return SIFTED_TAKEN;
  if (event->element == ELEMENT_META) readingRefresh(reading);
  if (eventIsHidden(event)) return SIFTED_DECLINED;
  passAside(page, reading, event);
  return SIFTED_TAKEN;
}

// React sends the late parts of a page hidden, under ids such as `S:1a`, and a script moves them into view.
static bool isStreamedPart(const Event *event) {
  Span id = eventAttribute(event, ATTRIBUTE_ID), prefix = SPAN("S:");
  if (id.length <= prefix.length || !spanEquals(spanSlice(id, 0, prefix.length), prefix)) return false;
  for (int32_t at = prefix.length; at < id.length; at++) {
    if (hexValue(id.bytes[at]) < 0) return false;
  }
  return true;
}

static bool mayBeMount(const Event *event) {
  if (event->depth > MAX_MOUNT_DEPTH) return false;
  return event->kind == KIND_BLOCK ? spanHas(event->source, "id=") : spanHas(event->name, "-");
}

static Sifted siftOpen(Page *page, Reading *reading, const Event *event, bool hasAnswer) {
  if (event->kind & KIND_SILENT) return openSilent(page, event, hasAnswer);
  if (page->asideType != ASIDE_NONE) return openInAside(page, reading, event);
  if (eventIsHidden(event)) {
    if (!isStreamedPart(event))
      return event->element == ELEMENT_DIALOG ? SIFTED_DECLINED : openHidden(page, event, hasAnswer);
    readingHint(reading, HINT_WAS_HIDDEN);
  }
  if (event->element == ELEMENT_META) readingRefresh(reading);
  page->isMountOpen = mayBeMount(event);
  return SIFTED_VISIBLE;
}

static Sifted siftClose(Page *page, Reading *reading, const Event *event) {
  if (page->asideType == ASIDE_NONE) {
    if (page->isMountOpen) page->expectsScript = true;
    page->isMountOpen = false;
    return SIFTED_VISIBLE;
  }
  if (event->depth > page->asideDepth) {
    passAside(page, reading, event);
  } else {
    passAside(page, reading, &(Event){.type = EVENT_END});
    page->asideType = ASIDE_NONE;
  }
  return SIFTED_TAKEN;
}

static Sifted siftText(Page *page, Reading *reading, const Event *event) {
  uint32_t characters = (uint32_t)spanCharacters(spanTrim(event->text));
  if (page->asideType != ASIDE_NONE) {
    page->hiddenCharacters += characters;
    passAside(page, reading, event);
    return SIFTED_TAKEN;
  }
  if (characters > 0) page->isMountOpen = false;
  page->visibleCharacters += characters;
  return SIFTED_VISIBLE;
}

Sifted pageSift(Page *page, Reading *reading, const Event *event, bool hasAnswer) {
  bool isAside = page->asideType != ASIDE_NONE;
  FormulaPart part = formulaTake(&page->formula, event, isAside, page->layout.style == STYLE_MARKDOWN);
  if (part == FORMULA_DROPPED) return SIFTED_DECLINED;
  if (part == FORMULA_SHOWN) {
    // Once something visible has been written, the rest of the hidden element might not be taken back.
    if (isAside) page->asideType = ASIDE_COUNTED;
    return SIFTED_VISIBLE;
  }
  switch (event->type) {
    case EVENT_OPEN: return siftOpen(page, reading, event, hasAnswer);
    case EVENT_CLOSE: return siftClose(page, reading, event);
    case EVENT_TEXT: return siftText(page, reading, event);
    default: return SIFTED_VISIBLE;
  }
}

void pageEnd(Page *page, Reading *reading, bool hasAnswer) {
  const Transcript *transcript = &page->transcript;
  bool isSparse = transcriptIsSparse(transcript) && !hasAnswer;
  bool showsHidden = isSparse && transcriptFinish(&(Transcriber){&page->transcript, reading});
  if (showsHidden)
    readingHint(reading, HINT_WAS_HIDDEN);
  else if (page->hiddenCharacters > MUCH_HIDDEN + HIDDEN_RATIO * page->visibleCharacters)
    readingHint(reading, HINT_MOSTLY_HIDDEN);
  if (!isSparse) return;
  if (page->hasScript && (!transcript->hasVisible || transcript->isPlaceholder || page->expectsScript))
    readingHint(reading, HINT_BUILT_BY_SCRIPT);
  if (!transcript->hasVisible && !showsHidden) readingWrite(reading, (Span){page->title, page->titleLength});
}

void pageStart(Page *page, Reading *reading, Style style) {
  layoutStart(&page->layout, &page->store, style);
  if (style == STYLE_MARKDOWN) readingResolve(reading, RESOLVE_LINKS | RESOLVE_IMAGES);
}

Answer pageTake(Page *page, Reading *reading, const Event *event) {
  Sifted sifted = pageSift(page, reading, event, false);
  if (sifted == SIFTED_DECLINED) return ANSWER_DECLINED;
  if (sifted == SIFTED_VISIBLE) transcribe(page, reading, event, &page->layout, &transcriptVisible);
  if (event->type == EVENT_END) pageEnd(page, reading, false);
  return page->transcript.isFull ? ANSWER_FINISHED : ANSWER_TAKEN;
}
