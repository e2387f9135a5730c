// The mode that reads RSS 0.9x, 1.0 and 2.0, and Atom.
#pragma once
#include "feed-item.h"
#include "feed-xml.h"

// As in modules/read/feeds/xml-feed.ts. A base is an `xml:base` as it is written. An item is its fields, each as
// FEED_FIELD plus its Field, and then FEED_ITEM.
enum { FEED_TITLE = XML_PARTS, FEED_BASE, FEED_ITEM_BASE, FEED_ITEM, FEED_FIELD };

typedef struct {
  XmlDocument document;
  bool isAtom, hasTitle;
  // The depths of the feed's own title, of the item and of the field that is being read. Zero is none.
  uint8_t titleDepth, itemDepth, fieldDepth;
  // The children of the item's present child are read like its own.
  bool isInGroup;
  // The field is an identifier, which counts only if it is a URL.
  bool isInIdentifier;
  Item item;
} Feed;

Answer feedTake(Feed *feed, Reading *reading, const Event *event);
