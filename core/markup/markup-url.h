// Resolves the ordinary references, of which most pages have no other. Whatever is in doubt is left to the URL parser
// in modules/base/url, whose answers these have to be.
#pragma once
#include "markup-reading.h"

enum { BASE_BYTES = 256 };

// The start of the URL that references are relative to, as the parser writes it.
typedef struct {
  // Zero if there is no such URL, or it is too long. `length` is that of the origin alone if the path is too long.
  uint16_t originLength, length;
  uint8_t bytes[BASE_BYTES];
} UrlBase;

// In place of a URL's length.
enum { URL_NONE = 0, URL_IN_DOUBT = -1 };

// Does the parser's work on single characters: it trims, drops and percent-encodes them, and keeps only a plain
// fragment. It gives the whole length, and writes as much as fits.
int32_t urlTidy(Span reference, Buffer target);

// `url` has no query.
void urlSetBase(UrlBase *base, Span url);
// Writes the absolute form of a reference that has been trimmed, and gives its length.
int32_t urlResolve(const UrlBase *base, Span reference, uint8_t url[static MAX_URL_BYTES]);
