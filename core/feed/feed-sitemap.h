// The mode that reads a sitemap, or an index of sitemaps.
#pragma once
#include "../text/text-flat.h"
#include "feed-item.h"
#include "feed-xml.h"

// As in modules/read/feeds/sitemap.ts. An entry's date, if it has one, is given before its location.
enum { SITEMAP_DATE = XML_PARTS, SITEMAP_LOCATION };

typedef struct {
  XmlDocument document;
  FlatText flat;
  // The part that is being read, if any.
  uint8_t part;
  // The entry has a `loc`. Until then its own text stands in for one, as some sitemaps have it.
  bool hasLoc;
  bool isTooLong;
  uint16_t locationLength, dateLength;
  uint8_t location[MAX_URL_BYTES];
  uint8_t date[MAX_DATE * UTF8_MAX_BYTES];
} Sitemap;

Answer sitemapTake(Sitemap *sitemap, Reading *reading, const Event *event);
