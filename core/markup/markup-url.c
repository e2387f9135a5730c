#include "markup-url.h"

// The parser's bounds.
enum { MAX_HOST_BYTES = 253, MAX_LABEL_BYTES = 63, MAX_SEGMENTS = 128, MAX_FRAGMENT_BYTES = 128 };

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

static int32_t put(Buffer target, int32_t at, uint8_t byte) {
  if (at < target.length) target.bytes[at] = byte;
  return at + 1;
}

int32_t urlTidy(Span reference, Buffer target) {
  static const char DIGITS[] = "0123456789ABCDEF";
  Span text = reference;
  while (text.length > 0 && text.bytes[0] <= ' ') text = spanFrom(text, 1);
  while (text.length > 0 && text.bytes[text.length - 1] <= ' ') text.length--;
  int32_t length = 0, at = 0;
  for (bool isPath = true; at < text.length && text.bytes[at] != '#'; at++) {
    uint8_t byte = text.bytes[at];
    if (!isAsciiLetter(byte) && (byte < '-' || byte > ';')) {
      isPath = isPath && byte != '?';
      if (byte == '\t' || byte == '\n' || byte == '\r') continue;
      if (byte == '\\' && isPath) byte = '/';
      if (byte <= ' ' || byte > '~' || isOneOf(byte, isPath ? "\"<>^`{}" : "\"<>'")) {
        length = put(target, put(target, length, '%'), DIGITS[byte >> 4]);
        byte = DIGITS[byte & 0xf];
      }
    }
    length = put(target, length, byte);
  }
  Span fragment = at < text.length ? plainFragment(reference) : NO_SPAN;
  for (at = 0; at < fragment.length; at++) length = put(target, length, fragment.bytes[at]);
  return length;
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

static bool isOtherScheme(Span scheme) {
  for (int32_t at = 0; at < scheme.length; at++) {
    if (!isAsciiLetter(scheme.bytes[at])) return false;
  }
  return scheme.length > 0 && scheme.length <= 16 && spanIndexIn(scheme, "http https") < 0;
}

static bool mayHaveDotSegment(Span path) {
  for (int32_t at = 0; at < path.length; at++) {
    if (at > 0 && path.bytes[at - 1] != '/') continue;
    if (path.bytes[at] == '.' || (path.bytes[at] == '%' && spanStarts(spanFrom(path, at), "%2e"))) return true;
  }
  return false;
}

// Puts `text` in the place of a stretch of the URL, and gives the new length.
static int32_t splice(Buffer url, int32_t from, int32_t to, Span text) {
  int32_t length = url.length - (to - from) + text.length;
  if (length > MAX_URL_BYTES) return URL_IN_DOUBT;
  memmove(url.bytes + from + text.length, url.bytes + to, url.length - to);
  memcpy(url.bytes + from, text.bytes, text.length);
  return length;
}

// The base's own origin is known to be right, whatever its host and port.
static int32_t completeAbsolute(const UrlBase *base, Buffer url, int32_t hostStart) {
  Span whole = asInput(url), host = spanFrom(whole, hostStart);
  host.length = lengthBefore(host, "/?#");
  int32_t origin = hostStart + host.length;
  if (!spanEquals(spanSlice(whole, 0, origin), (Span){base->bytes, base->originLength}) && !isPlainHost(host))
    return URL_IN_DOUBT;
  Span path = spanFrom(whole, origin);
  path.length = lengthBefore(path, "?#");
  if (mayHaveDotSegment(path)) return URL_IN_DOUBT;
  return path.length > 0 ? url.length : splice(url, origin, origin, SPAN("/"));
}

// Puts as much of the base before a reference as that keeps, in the place of its first `./` and `../`.
static int32_t completeRelative(const UrlBase *base, Buffer url) {
  Span kept = {base->bytes, base->length}, path = {url.bytes, lengthBefore(asInput(url), "?#")};
  if (begins(path, SPAN("/")))
    kept.length = base->originLength;
  else if (base->length == base->originLength || countSlashes(kept) + countSlashes(path) > MAX_SEGMENTS)
    return URL_IN_DOUBT;
  else if (path.length > 0) {
    for (;;) {
      while (kept.bytes[kept.length - 1] != '/') kept.length--;
      bool isUp = begins(path, SPAN("../"));
      if (!isUp && !begins(path, SPAN("./"))) break;
      path = spanFrom(path, isUp ? 3 : 2);
      if (isUp && kept.length > base->originLength + 1) kept.length--;
    }
  }
  return mayHaveDotSegment(path) ? URL_IN_DOUBT : splice(url, 0, (int32_t)(path.bytes - url.bytes), kept);
}

int32_t urlResolve(const UrlBase *base, Span reference, uint8_t bytes[static MAX_URL_BYTES]) {
  if (reference.length == 0 || reference.bytes[0] == '#') return URL_NONE;
  Span scheme = {reference.bytes, lengthBefore(reference, ":/?#")};
  if (begins(spanFrom(reference, scheme.length), SPAN(":")) && isOtherScheme(scheme)) return URL_NONE;
  Buffer url = {bytes, urlTidy(reference, (Buffer){bytes, MAX_URL_BYTES})};
  if (url.length == 0 || url.length > MAX_URL_BYTES || bytes[0] == '#') return URL_IN_DOUBT;

  if (begins(asInput(url), SPAN("//"))) {
    Span baseScheme = {base->bytes, spanFind((Span){base->bytes, base->originLength}, SPAN(":")) + 1};
    url.length = splice(url, 0, 0, baseScheme);
    if (url.length == URL_IN_DOUBT) return URL_IN_DOUBT;
  }
  if (begins(asInput(url), SPAN("https://"))) return completeAbsolute(base, url, SPAN("https://").length);
  if (begins(asInput(url), SPAN("http://"))) return completeAbsolute(base, url, SPAN("http://").length);
  bool mayHaveScheme = begins(spanFrom(asInput(url), lengthBefore(asInput(url), ":/?#")), SPAN(":"));
  return mayHaveScheme || base->originLength == 0 ? URL_IN_DOUBT : completeRelative(base, url);
}
