// A case is two bytes that choose the cap and the block's size, and then lines. The first byte of each says what it adds.
#include "../../../core/base/base-scan.h"
#include "../../../core/crawl/crawl-json.h"
#include "support/fuzz.h"

enum { SETTINGS_BYTES = 2, LEAST_BLOCK_BYTES = 512, LEAST_CAP = 100, REMOVE_PAGE = SITE_URL, ACTIONS = SITE_FAILED + 1 };

// The JSON has to fit the cap, and to be UTF-8 with no control characters whose quotes and brackets are paired.
static void checkJson(const Site *site, Span url) {
  Buffer json = newBuffer(siteJsonWrite(site, url, (Buffers){0}));
  CHECK(siteJsonWrite(site, url, (Buffers){&json, 1}) == json.length);
  CHECK(json.length <= site->size && site->size <= site->cap && scanUtf8End(asInput(json), 0) == json.length);
  int32_t depth = 0;
  bool isInString = false;
  for (int32_t at = 0; at < json.length; at++) {
    uint8_t byte = json.bytes[at];
    CHECK(byte >= ' ');
    if (byte == '"') isInString = !isInString;
    else if (isInString) at += byte == '\\';
    else depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
  }
  CHECK(depth == 0 && !isInString);
  free(json.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < SETTINGS_BYTES) return 0;
  Span url = SPAN("http://a.test/"), rest = {data + SETTINGS_BYTES, (int32_t)size - SETTINGS_BYTES};
  Buffer block = newBuffer(LEAST_BLOCK_BYTES + data[0] * 8);
  Site *site = (Site *)block.bytes;
  siteStart(block, LEAST_CAP + data[1] * 16, url);
  bool isInPage = false;
  // A crawl has two digits' worth of pages at most.
  for (int32_t length, pages = 0; pages < 99 && (length = spanFind(rest, SPAN("\n"))) > 0; rest = spanFrom(rest, length + 1)) {
    int32_t action = rest.bytes[0] % ACTIONS;
    Span text = spanSlice(rest, 1, length);
    text.length = scanUtf8End(text, 0);
    if (action > SITE_URL) {
      siteAddPage(site, text, (SiteTag)action, action == SITE_FAILED ? SPAN("") : SPAN("200"));
      if (action == SITE_FAILED) siteAdd(site, SITE_ERROR, text);
      isInPage = action == SITE_READ;
      pages++;
    } else if (isInPage && action == REMOVE_PAGE) {
      siteRemovePage(site);
      isInPage = false;
    } else if (isInPage && action <= SUMMARY_TEXT) siteAdd(site, action, text);
  }
  checkJson(site, url);
  free(block.bytes);
  return 0;
}
