// Writes a site as JSON.
#pragma once
#include "crawl-site.h"

// How much JSON a site has before its first entry, and how much an entry adds to that. `isFirst` is of a list's item.
int32_t siteJsonFrame(Span url);
int32_t siteJsonLength(SiteEntry entry, bool isFirst);

// Gives the length of the JSON, and writes as much of it as the blocks hold, one after another.
int32_t siteJsonWrite(const Site *site, Span url, Buffers blocks);
