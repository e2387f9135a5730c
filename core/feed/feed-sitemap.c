#include "feed-sitemap.h"

enum { ENTRY_DEPTH = 1, FIELD_DEPTH = 2, NO_PART = 0 };

static void openField(Sitemap *sitemap, XmlName name) {
  if (xmlIs(name, SPACE_OWN, "loc") && sitemap->locationLength == 0)
    sitemap->part = SITEMAP_LOCATION;
  else if (xmlIs(name, SPACE_OWN, "lastmod") && sitemap->dateLength == 0)
    sitemap->part = SITEMAP_DATE;
  flatTextStart(&sitemap->flat, sitemap->part == SITEMAP_DATE ? MAX_DATE : MAX_URL_BYTES);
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
  if (sitemap->isTooLong)
    readingHint(reading, HINT_LONG_URL);
  else if (sitemap->locationLength > 0) {
    if (sitemap->dateLength > 0) readingGive(reading, SITEMAP_DATE, (Span){sitemap->date, sitemap->dateLength});
    readingGive(reading, SITEMAP_LOCATION, (Span){sitemap->location, sitemap->locationLength});
  }
  sitemap->isTooLong = false;
  sitemap->locationLength = sitemap->dateLength = 0;
}

Answer sitemapTake(Sitemap *sitemap, Reading *reading, const Event *event) {
  if (!xmlTake(&sitemap->document, reading, event, "urlset sitemapindex")) return ANSWER_FINISHED;
  if (event->type == EVENT_TEXT)
    takeText(sitemap, event);
  else if (event->type == EVENT_CLOSE) {
    sitemap->part = NO_PART;
    if (event->depth == ENTRY_DEPTH) closeEntry(sitemap, reading);
  } else if (event->depth == FIELD_DEPTH)
    openField(sitemap, xmlName(&sitemap->document, event));
  return ANSWER_TAKEN;
}
