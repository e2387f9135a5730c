#include "crawl-site.h"
#include "../markup/markup-list.h"
#include "crawl-json.h"

enum {
  // An entry is its tag, with CUT_MARK, and then a text as in markup-list.h.
  TAG_BYTES = 1,
  HEAD_BYTES = TAG_BYTES + ENTRY_HEAD_BYTES,
  CUT_MARK = 0x80,
  // A longer URL is left out of the lists.
  MAX_ITEM_CHARACTERS = 256,
  NO_ENTRY = -1,
};

static const double SHRINK_FACTOR = 0.85, SMALLEST_SCALE = 0.002;

static const struct {
  // The most items of a list, or characters of a text.
  uint16_t limit;
  // It starts to shrink only when the rest is down to one part in so many, because it says the most for its size.
  uint8_t lag;
  bool isList;
} PARTS[SITE_PARTS] = {
    [SUMMARY_TITLE] = {MAX_SUMMARY_TITLE, 8, false},
    [SUMMARY_DESCRIPTION] = {MAX_DESCRIPTION_CHARACTERS, 4, false},
    [SUMMARY_HEADINGS] = {16, 1, true},
    [SUMMARY_LINKS] = {30, 1, true},
    [SUMMARY_IMAGES] = {24, 1, true},
    [SUMMARY_COLORS] = {20, 1, true},
    [SUMMARY_TEXT] = {MAX_SUMMARY_TEXT, 1, false},
    [SITE_ERROR] = {200, 8, false},
    [SITE_IMAGES] = {40, 1, true},
    [SITE_COLORS] = {30, 1, true},
};

bool siteIsList(int32_t part) {
  return PARTS[part].isList;
}

SiteEntry siteEntry(const Site *site, int32_t at) {
  uint8_t tag = site->entries[at];
  return (SiteEntry){tag & ~CUT_MARK, tag & CUT_MARK, listEntry(site->entries, at + TAG_BYTES),
                     listAfter(site->entries, at + TAG_BYTES)};
}

static void setScale(Site *site, double scale) {
  site->scale = scale;
  for (int32_t part = 0; part < SITE_PARTS; part++) {
    double share = part >= SITE_IMAGES ? sqrt(scale) : scale * PARTS[part].lag;
    site->rooms[part] = smaller(PARTS[part].limit, (int32_t)(PARTS[part].limit * share + 0.5));
  }
}

static void forgetParts(Site *site, int32_t end) {
  for (int32_t part = 0; part < end; part++) {
    site->counts[part] = 0;
    site->lastEntries[part] = NO_ENTRY;
  }
}

static bool fits(const Site *site) {
  return site->size <= site->cap;
}

// Adds an entry, whose text may lie among the later entries. Pieces of a text that come together are joined.
static bool append(Site *site, int32_t tag, Span text) {
  bool isPart = tag < SITE_PARTS, isText = isPart && !siteIsList(tag);
  int32_t last = isText ? site->lastEntries[tag] : NO_ENTRY;
  int32_t at = last != NO_ENTRY && siteEntry(site, last).after == site->end ? last : site->end;
  int32_t start = larger(site->end, at + HEAD_BYTES);
  if (text.length > site->capacity - start) return false;
  site->size += siteJsonLength((SiteEntry){.tag = tag, .text = text}, isPart && site->counts[tag] == 0);
  if (isPart) {
    site->counts[tag] += isText ? spanCharacters(text) : 1;
    site->lastEntries[tag] = at;
  } else if (tag == SITE_URL) {
    site->pageStart = at;
    forgetParts(site, SITE_IMAGES);
  }
  memmove(site->entries + start, text.bytes, text.length);
  site->entries[at] = (uint8_t)tag;
  site->end = listSeal(site->entries, at + TAG_BYTES, start + text.length - at - HEAD_BYTES);
  return true;
}

static bool isMarkedCut(const Site *site, int32_t part) {
  return site->lastEntries[part] != NO_ENTRY && siteEntry(site, site->lastEntries[part]).isCut;
}

static void markCut(Site *site, int32_t part) {
  site->wasCut = true;
  if (siteIsList(part) || site->lastEntries[part] == NO_ENTRY || isMarkedCut(site, part)) return;
  site->entries[site->lastEntries[part]] |= CUT_MARK;
  site->size += ELLIPSIS.length;
}

// Adds as much of an entry as its part has room for at the present scale. False means that the block has no room.
static bool appendToScale(Site *site, SiteEntry entry) {
  if (entry.tag >= SITE_PARTS) return append(site, entry.tag, entry.text);
  int32_t room = isMarkedCut(site, entry.tag) ? 0 : site->rooms[entry.tag] - site->counts[entry.tag];
  Span kept = siteIsList(entry.tag) && room > 0 ? entry.text : spanClip(entry.text, larger(room, 0));
  if (kept.length > 0 && !append(site, entry.tag, kept)) return false;
  if (entry.isCut || kept.length < entry.text.length) markCut(site, entry.tag);
  return true;
}

// Goes through the entries up to `end`, and cuts them to the present scale.
static void recount(Site *site, int32_t end) {
  site->end = site->pageStart = 0;
  site->size = site->frameSize;
  forgetParts(site, SITE_PARTS);
  for (SiteEntry entry = {.after = 0}; entry.after < end;) {
    entry = siteEntry(site, entry.after);
    appendToScale(site, entry);
  }
}

bool siteShrink(Site *site) {
  if (site->scale == 0) return false;
  setScale(site, site->scale < SMALLEST_SCALE ? 0 : site->scale * SHRINK_FACTOR);
  recount(site, site->end);
  return true;
}

int32_t siteStart(Buffer block, int32_t cap, Span url) {
  Site *site = (Site *)block.bytes;
  site->cap = cap;
  site->capacity = block.length - (int32_t)sizeof *site;
  site->frameSize = siteJsonFrame(url);
  setScale(site, 1);
  recount(site, 0);
  return 0;
}

int32_t siteAddPage(Site *site, Span url, SiteTag outcome, Span status) {
  while (!site->isFull) {
    int32_t start = site->end;
    if (append(site, SITE_URL, url) && append(site, outcome, status) && fits(site)) return 0;
    recount(site, start);
    site->isFull = !siteShrink(site);
  }
  site->wasCut = true;
  return 0;
}

int32_t siteRemovePage(Site *site) {
  if (!site->isFull) recount(site, site->pageStart);
  return 0;
}

static void keep(Site *site, int32_t part, Span text) {
  while (!site->isFull && !appendToScale(site, (SiteEntry){.tag = part, .text = text}) && siteShrink(site)) continue;
  while (!fits(site) && siteShrink(site)) continue;
}

static bool wants(const Site *site, int32_t part) {
  return site->counts[part] < PARTS[part].limit;
}

static void keepIfNew(Site *site, int32_t part, Span item, int32_t from) {
  if (!wants(site, part)) return;
  for (SiteEntry entry = {.after = from}; entry.after < site->end;) {
    entry = siteEntry(site, entry.after);
    if (entry.tag == part && spanEquals(entry.text, item)) return;
  }
  keep(site, part, item);
}

bool siteAdd(Site *site, int32_t part, Span text) {
  if (!siteIsList(part))
    keep(site, part, text);
  else if (wants(site, part) && spanCharacters(text) <= MAX_ITEM_CHARACTERS) {
    keepIfNew(site, part, text, site->pageStart);
    if (part == SUMMARY_IMAGES || part == SUMMARY_COLORS)
      keepIfNew(site, part == SUMMARY_IMAGES ? SITE_IMAGES : SITE_COLORS, text, 0);
  }
  return wants(site, part);
}
