// Cuts the bytes of a table into cells and rows, one byte at a time.
#pragma once
#include "../base/bytes.h"

// A table of one column has no separator. No UTF-8 has this byte.
#define CSV_NO_SEPARATOR 0xff

typedef enum {
  CSV_NOTHING,
  // `byte` belongs to the cell, after as many spaces as `spaces` says. The caller sets that back to zero.
  CSV_TEXT,
  CSV_CELL_END,
  // It ends a cell too.
  CSV_ROW_END,
} CsvEvent;

typedef enum { CSV_BEFORE_CELL, CSV_UNQUOTED, CSV_QUOTED, CSV_AFTER_QUOTE, CSV_AFTER_QUOTED } CsvPlace;

// It begins as zeros, but for the separator.
typedef struct {
  uint32_t lineBreaks;
  // Spaces round an unquoted cell are dropped, so they are held back until more text follows.
  uint32_t spaces;
  uint8_t separator;
  uint8_t place;
  uint8_t byte;
  bool followsReturn;
  // Text has followed a closing quote.
  bool hasStrayQuote;
} CsvCells;

// Every kind of line break counts as a line feed, also inside quotes.
CsvEvent csvTakeByte(CsvCells *cells, uint8_t byte);

// Whether a cell that has been a number or date so far, or empty if `isFirst`, still is one with this byte.
static inline bool csvIsNumeric(uint8_t byte, bool isFirst) {
  return isAsciiDigit(byte) || byte == '-' || (!isFirst && byte >= ',' && byte <= ':');
}
