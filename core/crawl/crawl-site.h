// A crawl's answer, as entries in one block. As pages come, all shrink alike, so that the whole always fits the cap.
#pragma once
#include "../text/text-summary.h"

// What an entry is, as in modules/read/pages/site.ts. Those before SITE_ERROR are the parts of a page's summary.
typedef enum {
  SITE_ERROR = SUMMARY_TEXT + 1,
  // The images and colours of all pages.
  SITE_IMAGES,
  SITE_COLORS,
  SITE_PARTS,
  // A page starts with its URL, and then one of the other three. The first two of them hold its status.
  SITE_URL = SITE_PARTS,
  SITE_READ,
  SITE_REFUSED,
  SITE_FAILED,
} SiteTag;

typedef struct {
  // Script reads these two. `isFull` means that not even the URL of another page fits.
  int32_t wasCut, isFull;
  // The most bytes of JSON, and of entries.
  int32_t cap, capacity;
  // The length of the answer as JSON, or a few bytes more, and the share of that which is not the entries'.
  int32_t size, frameSize;
  // Where the entries end, and where the last page starts.
  int32_t end, pageStart;
  // Of each part of the last page, and of the assets: its items or characters, and where its last entry is.
  int32_t counts[SITE_PARTS], lastEntries[SITE_PARTS];
  // The most that each part may have at the present scale.
  int32_t rooms[SITE_PARTS];
  double scale;
  uint8_t entries[];
} Site;

// Script calls these, so each returns a number. The block starts as zeros.
int32_t siteStart(Buffer block, int32_t cap, Span url);
int32_t siteAddPage(Site *site, Span url, SiteTag outcome, Span status);
// Takes an item of a list, repeats included, or the next piece of a text. Returns whether the part can have more.
bool siteAdd(Site *site, int32_t part, Span text);
int32_t siteRemovePage(Site *site);
// Returns false if nothing is left to cut.
bool siteShrink(Site *site);

// What the site's files share.

typedef struct {
  int32_t tag;
  // The text had more, so an ellipsis follows it.
  bool isCut;
  Span text;
  // Where the next entry is.
  int32_t after;
} SiteEntry;

SiteEntry siteEntry(const Site *site, int32_t at);
bool siteIsList(int32_t part);
