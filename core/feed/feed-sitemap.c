#include "feed-sitemap.h"

enum { ENTRY_DEPTH = 1, FIELD_DEPTH = 2, NO_PART = 0 };

static void begin(Sitemap *sitemap, uint8_t part) {
  sitemap->part = part;
  flatTextStart(&sitemap->flat, part == SITEMAP_DATE ? MAX_DATE : MAX_URL_BYTES);
}

static void openField(Sitemap *sitemap, XmlName name) {
  bool isLoc = xmlIs(name, SPACE_OWN, "loc") && (!sitemap->hasLoc || sitemap->locationLength == 0);
  bool isDate = xmlIs(name, SPACE_OWN, "lastmod") && sitemap->dateLength == 0;
  if (isLoc) {
    sitemap->hasLoc = true;
    sitemap->locationLength = 0;
  }
  begin(sitemap, isLoc ? SITEMAP_LOCATION : isDate ? SITEMAP_DATE : NO_PART);
}

static void takeText(Sitemap *sitemap, const Event *event) {
  if (sitemap->part == SITEMAP_DATE) {
    flatTextTake(&sitemap->flat, event, (FlatBuffer){sitemap->date, &sitemap->dateLength, sizeof sitemap->date});
  } else if (sitemap->part == SITEMAP_LOCATION) {
    flatTextTake(&sitemap->flat, event, (FlatBuffer){sitemap->location, &sitemap->locationLength, MAX_URL_BYTES});
    sitemap->isTooLong = sitemap->flat.isCut;
  }
}

static void closeEntry(Sitemap *sitemap, Reading *reading) {
  Span location = {sitemap->location, sitemap->locationLength};
  if (sitemap->isTooLong)
    readingHint(reading, HINT_LONG_URL);
  else if (sitemap->hasLoc ? location.length == 0 : !spanStarts(location, "http"))
    readingHint(reading, HINT_NO_LOCATION);
  else {
    if (sitemap->dateLength > 0) readingGive(reading, SITEMAP_DATE, (Span){sitemap->date, sitemap->dateLength});
    readingGive(reading, SITEMAP_LOCATION, location);
  }
  sitemap->hasLoc = sitemap->isTooLong = false;
  sitemap->locationLength = sitemap->dateLength = 0;
}

Answer sitemapTake(Sitemap *sitemap, Reading *reading, const Event *event) {
  if (!xmlTake(&sitemap->document, reading, event, "urlset sitemapindex")) return ANSWER_FINISHED;
  if (event->type == EVENT_TEXT)
    takeText(sitemap, event);
  else if (event->type == EVENT_OPEN) {
    if (event->depth == ENTRY_DEPTH) begin(sitemap, SITEMAP_LOCATION);
    if (event->depth == FIELD_DEPTH) openField(sitemap, xmlName(&sitemap->document, event));
  } else {
    bool needsLocation = event->depth == FIELD_DEPTH && !sitemap->hasLoc && sitemap->locationLength == 0;
    begin(sitemap, needsLocation ? SITEMAP_LOCATION : NO_PART);
    if (event->depth == ENTRY_DEPTH) closeEntry(sitemap, reading);
  }
  return ANSWER_TAKEN;
}
