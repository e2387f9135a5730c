#include "text-indent.h"

void indentOpenList(Indent *indent, int32_t firstNumber) {
  if (indent->lists < MAX_COUNTED_LISTS) indent->numbers[indent->lists] = firstNumber;
  indent->lists++;
}

void indentCloseList(Indent *indent) {
  indent->lists--;
}

// Returns where the `count` new bytes of the indent go, or NULL if it is long enough.
static uint8_t *deepen(Indent *indent, int32_t count) {
  indent->levels++;
  if (indent->length >= MAX_INDENT) return NULL;
  indent->outerLengths[indent->addingLevels++] = indent->length;
  indent->length += (uint8_t)count;
  return indent->text + indent->length - count;
}

static int32_t nextNumber(Indent *indent) {
  if (indent->lists == 0 || indent->lists > MAX_COUNTED_LISTS) return NO_NUMBER;
  int32_t *number = &indent->numbers[indent->lists - 1];
  return *number == NO_NUMBER || *number == INT32_MAX ? NO_NUMBER : (*number)++;
}

// Writes `- ` or the like of `12. `, and gives its length.
static int32_t writeBullet(int32_t number, uint8_t *to) {
  int32_t digits = number < 0 ? 0 : 1;
  for (int32_t rest = number; rest >= 10; rest /= 10) digits++;
  for (int32_t at = digits; at > 0; number /= 10) to[--at] = (uint8_t)('0' + number % 10);
  to[digits] = digits > 0 ? '.' : '-';
  to[digits + 1] = ' ';
  return digits + 2;
}

void indentOpenItem(Indent *indent) {
  memcpy(indent->bullet, indent->text, indent->length);
  int32_t width = writeBullet(nextNumber(indent), indent->bullet + indent->length);
  indent->bulletLength = (uint8_t)(indent->length + width);
  uint8_t *added = deepen(indent, width);
  if (added) memset(added, ' ', (size_t)width);
}

void indentOpenQuote(Indent *indent) {
  Span mark = SPAN("> ");
  uint8_t *added = deepen(indent, mark.length);
  if (!added) return;
  memcpy(added, mark.bytes, (size_t)mark.length);
  if (indent->bulletLength == 0) return;
  memcpy(indent->bullet + indent->bulletLength, mark.bytes, (size_t)mark.length);
  indent->bulletLength += (uint8_t)mark.length;
}

void indentClose(Indent *indent) {
  if (indent->levels-- == indent->addingLevels) indent->length = indent->outerLengths[--indent->addingLevels];
  if (indent->sharedLength > indent->length) indent->sharedLength = indent->length;
  indent->bulletLength = 0;
}

Span indentOfBlankLine(const Indent *indent) {
  return spanTrimEnd((Span){indent->text, indent->sharedLength});
}

Span indentBeginLine(Indent *indent) {
  Span bullet = {indent->bullet, indent->bulletLength};
  indent->bulletLength = 0;
  indent->sharedLength = indent->length;
  return bullet.length > 0 ? bullet : (Span){indent->text, indent->length};
}
