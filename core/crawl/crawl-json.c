#include "crawl-json.h"

static const char *const NAMES[SITE_PARTS] = {
    [SUMMARY_TITLE] = "title",       [SUMMARY_DESCRIPTION] = "description",
    [SUMMARY_HEADINGS] = "headings", [SUMMARY_LINKS] = "links",
    [SUMMARY_IMAGES] = "images",     [SUMMARY_COLORS] = "colors",
    [SUMMARY_TEXT] = "text",         [SITE_ERROR] = "error",
    [SITE_IMAGES] = "images",        [SITE_COLORS] = "colors",
};

// With no blocks it only counts.
typedef struct {
  Buffers blocks;
  int32_t block, at, length;
} Json;

static void put(Json *json, uint8_t byte) {
  json->length++;
  if (json->block == json->blocks.count) return;
  json->blocks.items[json->block].bytes[json->at++] = byte;
  if (json->at < json->blocks.items[json->block].length) return;
  json->block++;
  json->at = 0;
}

static void putRaw(Json *json, const char *text) {
  while (*text) put(json, (uint8_t)*text++);
}

static void putEscaped(Json *json, Span text) {
  for (int32_t at = 0; at < text.length; at++) {
    uint8_t byte = text.bytes[at];
    if (byte < ' ') {
      putRaw(json, byte < 0x10 ? "\\u000" : "\\u001");
      byte = (uint8_t) "0123456789abcdef"[byte & 0xf];
    } else if (byte == '"' || byte == '\\')
      put(json, '\\');
    put(json, byte);
  }
}

static void putEntry(Json *json, SiteEntry entry, bool isFirst) {
  bool isItem = siteIsList(entry.tag);
  if (isItem) putRaw(json, isFirst ? "\"" : ",\"");
  putEscaped(json, entry.text);
  if (entry.isCut) putEscaped(json, ELLIPSIS);
  if (isItem) put(json, '"');
}

// Writes the member for a part, from its entries between two places.
static void putPart(Json *json, const Site *site, int32_t part, int32_t start, int32_t end) {
  put(json, '"');
  putRaw(json, NAMES[part]);
  putRaw(json, siteIsList(part) ? "\":[" : "\":\"");
  bool isFirst = true;
  for (SiteEntry entry = {.after = start}; entry.after < end;) {
    entry = siteEntry(site, entry.after);
    if (entry.tag != part) continue;
    putEntry(json, entry, isFirst);
    isFirst = false;
  }
  put(json, siteIsList(part) ? ']' : '"');
}

// Writes what follows a page's URL, whose other entries are those after `outcome` up to `end`.
static void putOutcome(Json *json, const Site *site, SiteEntry outcome, int32_t end) {
  if (outcome.tag == SITE_FAILED) {
    put(json, ',');
    putPart(json, site, SITE_ERROR, outcome.after, end);
  } else {
    putRaw(json, ",\"status\":");
    putEscaped(json, outcome.text);
  }
  for (int32_t part = 0; outcome.tag == SITE_READ && part <= SUMMARY_TEXT; part++) {
    put(json, ',');
    putPart(json, site, part, outcome.after, end);
  }
  put(json, '}');
}

static void putUrl(Json *json, Span url) {
  putRaw(json, "{\"url\":\"");
  putEscaped(json, url);
  put(json, '"');
}

static void putNumber(Json *json, int32_t number) {
  int32_t unit = 1;
  while (unit * 10 <= number) unit *= 10;
  for (; unit > 0; unit /= 10) put(json, (uint8_t)('0' + number / unit % 10));
}

static int32_t afterPage(const Site *site, int32_t at) {
  do at = siteEntry(site, at).after;
  while (at < site->end && siteEntry(site, at).tag != SITE_URL);
  return at;
}

// `end` is that of the entries.
static void putSite(Json *json, const Site *site, Span url, int32_t end) {
  int32_t count = 0;
  for (int32_t at = 0; at < end; at = afterPage(site, at)) count++;
  putUrl(json, url);
  putRaw(json, ",\"page_count\":");
  putNumber(json, count);
  putRaw(json, ",\"pages\":[");
  for (int32_t at = 0; at < end; at = afterPage(site, at)) {
    SiteEntry page = siteEntry(site, at);
    if (at > 0) put(json, ',');
    putUrl(json, page.text);
    putOutcome(json, site, siteEntry(site, page.after), afterPage(site, at));
  }
  putRaw(json, "],\"assets\":{");
  putPart(json, site, SITE_IMAGES, 0, end);
  put(json, ',');
  putPart(json, site, SITE_COLORS, 0, end);
  putRaw(json, "}}");
}

int32_t siteJsonFrame(Span url) {
  Json json = {0};
  putSite(&json, NULL, url, 0);
  // The count of pages may get a second digit.
  return json.length + 1;
}

int32_t siteJsonLength(SiteEntry entry, bool isFirst) {
  Json json = {0};
  if (entry.tag < SITE_PARTS)
    putEntry(&json, entry, isFirst);
  else if (entry.tag > SITE_URL)
    putOutcome(&json, NULL, entry, 0);
  else {
    put(&json, ',');
    putUrl(&json, entry.text);
  }
  return json.length;
}

int32_t siteJsonWrite(const Site *site, Span url, Buffers blocks) {
  Json json = {.blocks = blocks};
  putSite(&json, site, url, site->end);
  return json.length;
}
