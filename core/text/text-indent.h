// What the open lists and quotations put before each line.
#pragma once
#include "../markup/markup-span.h"

enum {
  // An indent stops growing once it is this long.
  MAX_INDENT = 16,
  // The items of lists inside so many others have bullets.
  MAX_COUNTED_LISTS = 16,
  // The longest number of an item, with its dot and space.
  MAX_BULLET_BYTES = 12,
  INDENT_BYTES = MAX_INDENT + MAX_BULLET_BYTES,
};

// In place of a list's first number.
#define NO_NUMBER INT32_MIN

// All zeros is no indent.
typedef struct {
  // The next number in each open list.
  int32_t numbers[MAX_COUNTED_LISTS];
  uint8_t lists;
  // How many items and quotations are open, and the length before each that added to it. Each adds at least two.
  uint8_t levels, addingLevels;
  uint8_t outerLengths[MAX_INDENT / 2];
  uint8_t length;
  // How much of it has been in force ever since the last line.
  uint8_t sharedLength;
  uint8_t text[INDENT_BYTES];
  // Takes the indent's place on the first line of an item.
  uint8_t bulletLength;
  uint8_t bullet[INDENT_BYTES + MAX_BULLET_BYTES];
} Indent;

void indentOpenList(Indent *indent, int32_t firstNumber);
void indentCloseList(Indent *indent);
void indentOpenItem(Indent *indent);
void indentOpenQuote(Indent *indent);
// Closes an item or a quotation.
void indentClose(Indent *indent);

// What a blank line before the next line holds: the marks of the quotations that both its neighbours are in.
Span indentOfBlankLine(const Indent *indent);
// Gives what the next line starts with.
Span indentBeginLine(Indent *indent);
