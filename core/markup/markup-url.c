#include "markup-url.h"

// The parser's bounds.
enum { MAX_HOST_BYTES = 253, MAX_LABEL_BYTES = 63, MAX_SEGMENTS = 128, MAX_FRAGMENT_BYTES = 128 };

typedef struct {
  uint8_t *bytes;
  int32_t length;
} Url;

static bool isOneOf(uint8_t byte, const char *set) {
  while (*set && (uint8_t)*set != byte) set++;
  return *set;
}

// How much of the text comes before any of `ends`, none of which is above `?`.
static int32_t lengthBefore(Span text, const char *ends) {
  int32_t at = 0;
  while (at < text.length && (text.bytes[at] > '?' || !isOneOf(text.bytes[at], ends))) at++;
  return at;
}

static bool begins(Span text, Span start) {
  return text.length >= start.length && memcmp(text.bytes, start.bytes, start.length) == 0;
}

static int32_t countSlashes(Span text) {
  int32_t count = 0;
  for (int32_t at = 0; at < text.length; at++) count += text.bytes[at] == '/';
  return count;
}

void urlSetBase(UrlBase *base, Span url) {
  int32_t hostStart = spanFind(url, SPAN("//")) + 2;
  int32_t origin = url.length > 0 ? hostStart + lengthBefore(spanFrom(url, hostStart), "/") : 0;
  base->originLength = (uint16_t)(origin <= BASE_BYTES ? origin : 0);
  base->length = (uint16_t)(url.length <= BASE_BYTES ? url.length : base->originLength);
  if (base->length > 0) memcpy(base->bytes, url.bytes, base->length);
}

static bool add(Url *url, Span text) {
  if (text.length > MAX_URL_BYTES - url->length) return false;
  memcpy(url->bytes + url->length, text.bytes, text.length);
  url->length += text.length;
  return true;
}

// A name in lower case that cannot be taken for an address.
static bool isPlainHost(Span host) {
  int32_t label = 0;
  for (int32_t at = 0; at < host.length; at++) {
    uint8_t byte = host.bytes[at];
    if (byte == '.' && at > label)
      label = at + 1;
    else if (!(byte >= 'a' && byte <= 'z') && !isAsciiDigit(byte) && byte != '-')
      return false;
    if (at - label >= MAX_LABEL_BYTES) return false;
  }
  return host.length <= MAX_HOST_BYTES && label < host.length && isAsciiLetter(host.bytes[label]);
}

// Takes the `//host` that `rest` starts with. The base's own origin is known to be right, whatever its host and port.
static bool addOrigin(Url *url, const UrlBase *base, Span scheme, Span *rest) {
  Span host = spanFrom(*rest, 2);
  host.length = lengthBefore(host, "/?");
  *rest = spanFrom(*rest, 2 + host.length);
  if (!add(url, scheme) || !add(url, SPAN("://")) || !add(url, host)) return false;
  if (!spanEquals((Span){url->bytes, url->length}, (Span){base->bytes, base->originLength}) && !isPlainHost(host))
    return false;
  return begins(*rest, SPAN("/")) || add(url, SPAN("/"));
}

// Adds as much of the base as a relative reference keeps, and takes the reference's first `./` and `../`.
static bool addBase(Url *url, const UrlBase *base, Span *rest) {
  Span whole = {base->bytes, base->length};
  if (begins(*rest, SPAN("/"))) return base->originLength > 0 && add(url, spanSlice(whole, 0, base->originLength));
  if (base->length == base->originLength || countSlashes(whole) + countSlashes(*rest) > MAX_SEGMENTS) return false;
  if (begins(*rest, SPAN("?"))) return add(url, whole);
  for (;;) {
    while (whole.length > base->originLength && whole.bytes[whole.length - 1] != '/') whole.length--;
    bool isUp = begins(*rest, SPAN("../"));
    if (!isUp && !begins(*rest, SPAN("./"))) return add(url, whole);
    *rest = spanFrom(*rest, isUp ? 3 : 2);
    if (isUp && whole.length > base->originLength + 1) whole.length--;
  }
}

static bool addEncoded(Url *url, Span text, bool isPath) {
  static const char DIGITS[] = "0123456789ABCDEF";
  for (int32_t at = 0; at < text.length; at++) {
    uint8_t byte = text.bytes[at];
    if (url->length > MAX_URL_BYTES - 3) return false;
    if (!isAsciiLetter(byte) && !(byte >= '-' && byte <= ';' && byte != '.')) {
      bool maybeDots =
          isPath && url->bytes[url->length - 1] == '/' && (byte == '.' || spanStarts(spanFrom(text, at), "%2e"));
      if (maybeDots || byte < ' ' || byte == '\\') return false;
      if (byte > '~' || isOneOf(byte, isPath ? " \"<>^`{}" : " \"<>'")) {
        url->bytes[url->length++] = '%';
        url->bytes[url->length++] = DIGITS[byte >> 4];
        byte = DIGITS[byte & 0xf];
      }
    }
    url->bytes[url->length++] = byte;
  }
  return true;
}

// The last fragment, if it is short and needs no encoding. Any other is left out.
static Span plainFragment(Span reference) {
  int32_t start = reference.length;
  for (; start > 0; start--) {
    uint8_t byte = reference.bytes[start - 1];
    if (!isAsciiLetter(byte) && !isAsciiDigit(byte) && !isOneOf(byte, "_-.~%:/?@!$&*+,;=")) break;
  }
  int32_t length = reference.length - start;
  bool isPlain = start > 0 && reference.bytes[start - 1] == '#' && length > 0 && length <= MAX_FRAGMENT_BYTES;
  return spanFrom(reference, isPlain ? start - 1 : reference.length);
}

static bool isOtherScheme(Span scheme) {
  for (int32_t at = 0; at < scheme.length; at++) {
    if (!isAsciiLetter(scheme.bytes[at])) return false;
  }
  return scheme.length > 0 && scheme.length <= 16 && spanIndexIn(scheme, "http https") < 0;
}

int32_t urlResolve(const UrlBase *base, Span reference, uint8_t bytes[static MAX_URL_BYTES]) {
  if (reference.length == 0 || reference.bytes[0] == '#') return URL_NONE;
  Url url = {bytes, 0};
  Span rest = {reference.bytes, lengthBefore(reference, "#")};
  bool hasFragment = rest.length < reference.length, isBegun;
  Span scheme = {rest.bytes, lengthBefore(rest, ":/?")};
  if (begins(spanFrom(rest, scheme.length), SPAN(":"))) {
    if (isOtherScheme(scheme)) return URL_NONE;
    rest = spanFrom(rest, scheme.length + 1);
    bool isHttp = spanEquals(scheme, SPAN("https")) || spanEquals(scheme, SPAN("http"));
    isBegun = isHttp && begins(rest, SPAN("//")) && addOrigin(&url, base, scheme, &rest);
  } else if (begins(rest, SPAN("//"))) {
    scheme = (Span){base->bytes, lengthBefore((Span){base->bytes, base->originLength}, ":")};
    isBegun = scheme.length > 0 && addOrigin(&url, base, scheme, &rest);
  } else
    isBegun = addBase(&url, base, &rest);

  // The parser trims a control or a space before it looks for the fragment.
  if (!isBegun || reference.bytes[reference.length - 1] <= ' ') return URL_IN_DOUBT;
  int32_t pathLength = lengthBefore(rest, "?");
  bool isWhole = addEncoded(&url, spanSlice(rest, 0, pathLength), true) &&
                 addEncoded(&url, spanFrom(rest, pathLength), false) &&
                 (!hasFragment || add(&url, plainFragment(reference)));
  return isWhole ? url.length : URL_IN_DOUBT;
}
