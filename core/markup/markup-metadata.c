#include "markup-metadata.h"
#include "markup-list.h"

enum { MAX_VALUE = 500, MAX_LANGUAGE = 35, INSTRUCTIONS_PER_META = 6000 };

// How the keys start, in the order of the answer. The last two are groups of PROPERTIES.
static const char *const RANKS[] = {"description", "canonical", "language", "og:", "twitter:"};
enum { FIRST_GROUP = 3 };
static const char PROPERTIES[] = "title description type url site_name locale image image:alt image:width image:height "
                                 "video audio card site creator";

static int32_t rankOf(Span key) {
  int32_t rank = 0;
  while (rank < COUNT_OF(RANKS) && !spanStarts(key, RANKS[rank])) rank++;
  return rank;
}

static bool isWanted(const Metadata *metadata, Span key) {
  int32_t rank = rankOf(key);
  if (rank == COUNT_OF(RANKS)) return false;
  if (rank >= FIRST_GROUP && spanIndexIn(spanFrom(key, spanOf(RANKS[rank]).length), PROPERTIES) < 0) return false;
  for (int32_t at = 0; at < metadata->membersLength; at = listAfter(metadata->members, at)) {
    Span member = listEntry(metadata->members, at);
    if (spanIsAlike(spanSlice(member, 0, spanFind(member, SPAN(" "))), key)) return false;
  }
  return true;
}

static void keep(Metadata *metadata, Reading *reading, Span key, Span content, int32_t limit) {
  if (content.length == 0 || !isWanted(metadata, key)) return;
  int32_t keyAt = metadata->membersLength + ENTRY_HEAD_BYTES, valueAt = smaller(keyAt + key.length + 1, MEMBERS_BYTES);
  Span value = spanExcerptInto(content, limit, (Buffer){metadata->members + valueAt, MEMBERS_BYTES - valueAt});
  if (!value.bytes) readingHint(reading, HINT_MUCH_METADATA);
  // Half a URL is worse than none.
  bool isCutUrl = rankOf(key) >= FIRST_GROUP && spanHas(value, "/") && spanHas(value, "…") && !spanHas(value, " ");
  if (isCutUrl) readingHint(reading, HINT_MUCH_METADATA);
  if (value.length == 0 || isCutUrl) return;
  for (int32_t at = 0; at < key.length; at++) metadata->members[keyAt + at] = (uint8_t)asciiLower(key.bytes[at]);
  metadata->members[valueAt - 1] = ' ';
  metadata->membersLength =
      (uint16_t)listSeal(metadata->members, metadata->membersLength, key.length + 1 + value.length);
}

static void takeMeta(Metadata *metadata, Reading *reading, const Event *event) {
  static const Attribute NAMINGS[] = {ATTRIBUTE_NAME, ATTRIBUTE_PROPERTY, ATTRIBUTE_HTTP_EQUIV};
  Span content = eventAttribute(event, ATTRIBUTE_CONTENT);
  if (content.length == 0 || readingRefresh(reading).bytes) return;
  readingSpend(reading, INSTRUCTIONS_PER_META);
  for (int32_t index = 0; index < COUNT_OF(NAMINGS); index++) {
    Span key = spanTrim(eventAttribute(event, NAMINGS[index]));
    if (spanIs(key, "content-language"))
      keep(metadata, reading, SPAN("language"), content, MAX_LANGUAGE);
    else if (spanIs(key, "description") || rankOf(key) >= FIRST_GROUP)
      keep(metadata, reading, key, content, MAX_VALUE);
  }
}

// Returns true where the head is over.
static bool takeOpen(Metadata *metadata, Reading *reading, const Event *event) {
  switch (event->element) {
    case ELEMENT_META: takeMeta(metadata, reading, event); break;
    case ELEMENT_LINK: keep(metadata, reading, SPAN("canonical"), readingUrl(reading), MAX_URL_BYTES); break;
    case ELEMENT_HTML:
      keep(metadata, reading, SPAN("language"), eventAttribute(event, ATTRIBUTE_LANG), MAX_LANGUAGE);
      break;
    case ELEMENT_SVG: metadata->isInDrawing = true; break;
    case ELEMENT_TITLE:
      metadata->isInTitle = metadata->titleLength == 0 && !metadata->isInDrawing;
      flatTextStart(&metadata->flat, MAX_METADATA_TITLE);
      break;
    default: return event->element == ELEMENT_BODY || event->kind & (KIND_HEADING | KIND_PARAGRAPH);
  }
  return false;
}

static bool takeClose(Metadata *metadata, const Event *event) {
  metadata->isInTitle = false;
  if (event->element == ELEMENT_SVG) metadata->isInDrawing = false;
  // An element that does not belong in the head ends it for a browser, but more of what was meant for it may follow.
  return event->element == ELEMENT_HEAD && event->name.bytes;
}

static Answer giveNext(Metadata *metadata, Reading *reading) {
  for (; metadata->rank < COUNT_OF(RANKS); metadata->rank++, metadata->next = 0) {
    while (metadata->next < metadata->membersLength) {
      Span member = listEntry(metadata->members, metadata->next);
      metadata->next = (uint16_t)listAfter(metadata->members, metadata->next);
      if (rankOf(member) != metadata->rank) continue;
      readingGive(reading, METADATA_MEMBER, member);
      return ANSWER_AGAIN;
    }
  }
  return ANSWER_FINISHED;
}

void metadataStart(Reading *reading) {
  readingResolve(reading, RESOLVE_CANONICAL);
}

Answer metadataTake(Metadata *metadata, Reading *reading, const Event *event) {
  if (metadata->isAnswering) return giveNext(metadata, reading);
  bool endsHead = false;
  if (event->type == EVENT_OPEN)
    endsHead = takeOpen(metadata, reading, event);
  else if (event->type == EVENT_CLOSE)
    endsHead = takeClose(metadata, event);
  else if (event->type == EVENT_TEXT && metadata->isInTitle) {
    flatTextTake(&metadata->flat, event, (FlatBuffer){metadata->title, &metadata->titleLength, sizeof metadata->title});
  }
  metadata->isAnswering = event->type == EVENT_END || (endsHead && metadata->titleLength > 0);
  if (!metadata->isAnswering) return event->kind & KIND_RAW && !metadata->isInTitle ? ANSWER_DECLINED : ANSWER_TAKEN;
  if (metadata->titleLength > 0) readingGive(reading, METADATA_TITLE, (Span){metadata->title, metadata->titleLength});
  return ANSWER_AGAIN;
}
