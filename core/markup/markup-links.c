#include "markup-links.h"
#include "markup-list.h"

enum { INSTRUCTIONS_PER_LINK = 40000 };

static bool isRecent(const Links *links, Span url) {
  for (int32_t at = 0; at < links->length; at = listAfter(links->recent, at)) {
    if (spanEquals(listEntry(links->recent, at), url)) return true;
  }
  return false;
}

static void remember(Links *links, Span url) {
  int32_t forgotten = 0;
  while (links->length - forgotten + ENTRY_HEAD_BYTES + url.length > REMEMBERED_BYTES) {
    forgotten = listAfter(links->recent, forgotten);
  }
  links->length -= forgotten;
  if (forgotten > 0) memmove(links->recent, links->recent + forgotten, links->length);
  memcpy(links->recent + links->length + ENTRY_HEAD_BYTES, url.bytes, url.length);
  links->length = listSeal(links->recent, links->length, url.length);
}

void linksStart(Reading *reading) {
  readingResolve(reading, RESOLVE_LINKS);
}

Answer linksTake(Links *links, Reading *reading, const Event *event) {
  if (event->type != EVENT_OPEN) return ANSWER_TAKEN;
  if (event->element == ELEMENT_META)
    readingRefresh(reading);
  else {
    Span url = readingUrl(reading);
    if (url.bytes) readingSpend(reading, INSTRUCTIONS_PER_LINK);
    if (url.bytes && !isRecent(links, url)) {
      remember(links, url);
      readingGive(reading, 0, url);
    }
  }
  return event->kind & KIND_RAW ? ANSWER_DECLINED : ANSWER_TAKEN;
}
