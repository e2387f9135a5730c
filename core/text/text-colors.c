#include "text-colors.h"

// What a function such as `rgb` has between its parentheses.
enum { MIN_ARGUMENT_BYTES = 5, MAX_ARGUMENT_BYTES = MAX_COLOR_BYTES - (sizeof "rgba()" - 1) };

static uint8_t byteAt(Span text, int32_t at) {
  return at < text.length ? text.bytes[at] : 0;
}

// These give the length of the colour that the text starts with, or 0.

static int32_t hexLength(Span text) {
  int32_t end = 1;
  while (hexValue(byteAt(text, end)) >= 0) end++;
  int32_t digits = end - 1;
  if (digits != 3 && digits != 4 && digits != 6 && digits != 8) return 0;
  uint8_t next = byteAt(text, end);
  if (isAsciiLetter(next) || next == '_' || next == '-') return 0;
  if (next == ' ') next = byteAt(text, end + 1);
  return next == '{' || next == '.' || next == ':' ? 0 : end;
}

static bool isInArguments(uint8_t byte) {
  return isAsciiDigit(byte) || byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == '.' || byte == ',' ||
         byte == '%' || byte == '/';
}

static int32_t functionLength(Span text) {
  if (!spanStarts(text, "rgb") && !spanStarts(text, "hsl")) return 0;
  int32_t start = sizeof "rgb" - 1;
  if (asciiLower(byteAt(text, start)) == 'a') start++;
  if (byteAt(text, start++) != '(') return 0;
  int32_t end = start;
  while (end - start < MAX_ARGUMENT_BYTES && isInArguments(byteAt(text, end))) end++;
  return end - start >= MIN_ARGUMENT_BYTES && byteAt(text, end) == ')' ? end + 1 : 0;
}

Span colorFind(Span css) {
  for (int32_t at = 0; at < css.length; at++) {
    int32_t first = asciiLower(css.bytes[at]), length = 0;
    if (first == '#')
      length = hexLength(spanFrom(css, at));
    else if (first == 'r' || first == 'h')
      length = functionLength(spanFrom(css, at));
    if (length > 0) return spanSlice(css, at, at + length);
  }
  return NO_SPAN;
}
