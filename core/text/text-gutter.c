#include "text-gutter.h"

// Parts of the names that highlighters use.
static const char *const STEMS[] = {"gutter", "lineno", "linenum", "line-num", "line_num", "numbering", "ln-num"};

bool gutterIsNamed(const Event *event) {
  // What cannot be selected is not copied with the code.
  Span style = eventAttribute(event, ATTRIBUTE_STYLE), classes = eventAttribute(event, ATTRIBUTE_CLASS);
  if (style.bytes && spanStarts(attributesStyle(style, "user-select"), "none")) return true;
  if (classes.length == 0) return false;
  if (spanIndexIn(classes, "ln lnt") >= 0) return true;
  for (int32_t at = 0; at < COUNT_OF(STEMS); at++) {
    if (spanHas(classes, STEMS[at])) return true;
  }
  return false;
}

bool gutterEndNumber(Count *count) {
  if (!count->hasCurrent) return true;
  bool follows = !count->hasPrevious || count->current == count->previous + 1;
  *count = (Count){.previous = count->current, .hasPrevious = true};
  return follows;
}

bool gutterAdd(Count *count, Span text) {
  for (int32_t at = 0; at < text.length; at++) {
    uint8_t byte = text.bytes[at];
    if (isAsciiDigit(byte)) {
      count->current = 10 * count->current + byte - '0';
      count->hasCurrent = true;
    } else if ((byte > ' ' && byte != '.' && byte != ':' && byte != '|') || !gutterEndNumber(count)) {
      return false;
    }
  }
  return true;
}
