#include "feed-entries.h"

enum { INSTRUCTIONS_PER_FIELD = 3000, INSTRUCTIONS_PER_BYTE = 400 };

// The elements that can fill each field, the most trusted first.
static const struct Source {
  uint8_t field, space;
  const char *name;
} SOURCES[] = {
    {FIELD_ENCLOSURE, SPACE_OWN, "enclosure"},
    {FIELD_ENCLOSURE, SPACE_MEDIA, "content"},
    {FIELD_TITLE, SPACE_OWN, "title"},
    {FIELD_TITLE, SPACE_DC, "title"},
    {FIELD_TITLE, SPACE_MEDIA, "title"},
    {FIELD_TITLE, SPACE_ITUNES, "title"},
    {FIELD_LINK, SPACE_OWN, "link"},
    {FIELD_LINK, SPACE_OWN, "guid"},
    {FIELD_LINK, SPACE_DC, "identifier"},
    {FIELD_PUBLISHED, SPACE_OWN, "published"},
    {FIELD_PUBLISHED, SPACE_OWN, "pubdate"},
    {FIELD_PUBLISHED, SPACE_DC, "date"},
    {FIELD_PUBLISHED, SPACE_OWN, "issued"},
    {FIELD_PUBLISHED, SPACE_DC, "issued"},
    {FIELD_PUBLISHED, SPACE_DC, "created"},
    {FIELD_PUBLISHED, SPACE_OWN, "updated"},
    {FIELD_PUBLISHED, SPACE_OWN, "modified"},
    {FIELD_PUBLISHED, SPACE_DC, "modified"},
    {FIELD_SUMMARY, SPACE_OWN, "summary"},
    {FIELD_SUMMARY, SPACE_OWN, "description"},
    {FIELD_SUMMARY, SPACE_DC, "description"},
    {FIELD_SUMMARY, SPACE_DC, "abstract"},
    {FIELD_SUMMARY, SPACE_OWN, "content"},
    {FIELD_SUMMARY, SPACE_CONTENT, "encoded"},
    {FIELD_SUMMARY, SPACE_XHTML, "body"},
    {FIELD_SUMMARY, SPACE_XHTML, "div"},
    {FIELD_SUMMARY, SPACE_MEDIA, "description"},
    {FIELD_SUMMARY, SPACE_ITUNES, "summary"},
    {FIELD_SUMMARY, SPACE_ITUNES, "subtitle"},
    {FIELD_AUTHOR, SPACE_DC, "creator"},
    {FIELD_AUTHOR, SPACE_OWN, "name"},
    {FIELD_AUTHOR, SPACE_OWN, "author"},
    {FIELD_AUTHOR, SPACE_ITUNES, "author"},
};

// The element's place in SOURCES, or -1.
static int32_t rankOf(XmlName name, const Event *event) {
  Span relation = xmlIs(name, SPACE_OWN, "link") ? eventAttribute(event, ATTRIBUTE_REL) : NO_SPAN;
  if (spanIs(relation, "enclosure"))
    name.local = relation;
  else if (relation.bytes && !spanIs(relation, "alternate"))
    return -1;
  if (spanIs(eventAttribute(event, ATTRIBUTE_ISPERMALINK), "false")) return -1;
  for (int32_t rank = 0; rank < COUNT_OF(SOURCES); rank++) {
    if (xmlIs(name, SOURCES[rank].space, SOURCES[rank].name)) return rank;
  }
  return -1;
}

static Span eitherAttribute(const Event *event, Attribute first, Attribute second) {
  return eventAttribute(event, eventAttribute(event, first).bytes ? first : second);
}

static bool isPlayable(Span type) {
  return spanStarts(type, "audio") || spanStarts(type, "video");
}

// The URL that an element gives as an attribute. The pictures of a news item are no enclosure.
static Span referenceIn(XmlName name, const Event *event) {
  if (name.space == SPACE_MEDIA && !isPlayable(eitherAttribute(event, ATTRIBUTE_TYPE, ATTRIBUTE_MEDIUM)))
    return NO_SPAN;
  return spanTrim(eitherAttribute(event, ATTRIBUTE_HREF, ATTRIBUTE_URL));
}

static bool openText(Feed *feed, Reading *reading, const Event *event, int32_t rank) {
  Span type = eventAttribute(event, ATTRIBUTE_TYPE), mode = eventAttribute(event, ATTRIBUTE_MODE);
  if (SOURCES[rank].space == SPACE_XHTML) type = SPAN("xhtml");
  // RSS does not say whether its text is HTML.
  uint32_t format = !type.bytes && !feed->isAtom ? FORMAT_UNKNOWN : spanHas(type, "html") ? FORMAT_HTML : 0;
  if (isPlayable(type) || spanStarts(type, "image/") || spanEnds(type, "/pdf") || spanEnds(type, "/zip")) return false;
  // Atom content of any other media type is in base64.
  bool isSpelledOut =
      !spanHas(type, "/") || spanStarts(type, "text/") || spanEnds(type, "/xml") || spanEnds(type, "+xml");
  bool isBase64 = spanIs(mode, "base64") || (feed->isAtom && !isSpelledOut);
  if (isBase64) format = FORMAT_BASE64 | (format ? FORMAT_HTML : 0);
  if (!itemOpen(&feed->item, SOURCES[rank].field, rank, format)) return false;
  // XHTML is written in the feed's own markup, so its references are decoded only once.
  if (spanHas(type, "xhtml") && !spanIs(mode, "escaped")) readingSetTextForm(reading, TEXT_UNDECODED);
  return true;
}

static void openField(Feed *feed, Reading *reading, XmlName name, const Event *event) {
  int32_t rank = rankOf(name, event);
  if (rank < 0) return;
  readingSpend(reading, INSTRUCTIONS_PER_FIELD);
  Field field = SOURCES[rank].field;
  Span reference = field == FIELD_LINK || field == FIELD_ENCLOSURE ? referenceIn(name, event) : NO_SPAN;
  if (eventHasCut(event, reference))
    readingHint(reading, HINT_LONG_URL);
  else if (reference.length > 0)
    itemSetUrl(&feed->item, field, rank, reference);
  if (reference.length > 0 || field == FIELD_ENCLOSURE) return;
  bool isProse = field == FIELD_TITLE || field == FIELD_SUMMARY;
  if (!(isProse ? openText(feed, reading, event, rank) : itemOpen(&feed->item, field, rank, 0))) return;
  feed->fieldDepth = (uint8_t)event->depth;
  feed->isInIdentifier = field == FIELD_LINK && !spanIs(name.local, "link");
}

static void closeField(Feed *feed, Reading *reading) {
  Item *item = &feed->item;
  itemClose(item);
  feed->fieldDepth = 0;
  readingSetTextForm(reading, TEXT_DECODED);
  if (feed->isInIdentifier && !spanStarts(itemText(item, FIELD_LINK), "http")) itemClear(item, FIELD_LINK);
  if (feed->itemDepth) return;
  feed->hasTitle = true;
  readingGive(reading, FEED_TITLE, itemText(item, FIELD_TITLE));
  itemClear(item, FIELD_TITLE);
}

static void addTag(Feed *feed, Reading *reading, const Event *event) {
  Span name = event->name.bytes ? xmlName(&feed->document, event).local : elementName(event->element);
  readingSpend(reading, INSTRUCTIONS_PER_FIELD);
  // An element that was left open is known only by its Element, if it has one.
  if (name.length > 0) itemAddTag(&feed->item, name, event->type == EVENT_CLOSE);
}

static void giveBase(Reading *reading, int32_t part, const Event *event) {
  Span reference = eventAttribute(event, ATTRIBUTE_XML_BASE);
  if (eventHasCut(event, reference))
    readingHint(reading, HINT_LONG_URL);
  else if (reference.length > 0)
    readingGive(reading, part, reference);
}

static void takeOpen(Feed *feed, Reading *reading, const Event *event) {
  XmlName name = xmlName(&feed->document, event);
  if (feed->fieldDepth)
    addTag(feed, reading, event);
  else if (feed->itemDepth) {
    bool isChild = event->depth == feed->itemDepth + 1;
    if (isChild)
      feed->isInGroup = xmlIs(name, SPACE_MEDIA, "group") || (feed->isAtom && xmlIs(name, SPACE_OWN, "author"));
    if (isChild != feed->isInGroup) openField(feed, reading, name, event);
  } else if (event->depth == 0) {
    feed->isAtom = spanIs(name.local, "feed");
    feed->titleDepth = 1;
    giveBase(reading, FEED_BASE, event);
  } else if (xmlIs(name, SPACE_OWN, "item") || xmlIs(name, SPACE_OWN, "entry")) {
    feed->itemDepth = (uint8_t)event->depth;
    giveBase(reading, FEED_ITEM_BASE, event);
  } else if (event->depth == feed->titleDepth && !feed->hasTitle &&
             (xmlIs(name, SPACE_OWN, "title") || xmlIs(name, SPACE_DC, "title"))) {
    openField(feed, reading, name, event);
  } else if (event->depth == 1 && !feed->isAtom)
    feed->titleDepth = xmlIs(name, SPACE_OWN, "channel") ? 2 : 0;
}

static void giveItem(Item *item, Reading *reading) {
  for (Field field = 0; field < FIELD_COUNT; field++) {
    Span text = itemText(item, field);
    if (text.length > 0) readingGive(reading, FEED_FIELD + field, text);
    itemClear(item, field);
  }
  readingGive(reading, FEED_ITEM, NO_SPAN);
}

static void takeClose(Feed *feed, Reading *reading, const Event *event) {
  if (event->depth == feed->fieldDepth)
    closeField(feed, reading);
  else if (feed->fieldDepth)
    addTag(feed, reading, event);
  else if (event->depth == feed->itemDepth) {
    feed->itemDepth = 0;
    giveItem(&feed->item, reading);
  }
}

Answer feedTake(Feed *feed, Reading *reading, const Event *event) {
  if (!xmlTake(&feed->document, reading, event, "rss rdf feed")) return ANSWER_FINISHED;
  if (event->type == EVENT_OPEN)
    takeOpen(feed, reading, event);
  else if (event->type == EVENT_CLOSE)
    takeClose(feed, reading, event);
  else if (feed->fieldDepth && itemAdd(&feed->item, event->text)) {
    readingSpend(reading, event->text.length * INSTRUCTIONS_PER_BYTE);
  }
  return ANSWER_TAKEN;
}
