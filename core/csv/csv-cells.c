#include "csv-cells.h"

CsvEvent csvTakeByte(CsvCells *cells, uint8_t byte) {
  bool isRestOfBreak = cells->followsReturn && byte == '\n';
  cells->followsReturn = byte == '\r';
  if (isRestOfBreak) return CSV_NOTHING;
  if (byte == '\r') byte = '\n';
  if (byte == '\n') cells->lineBreaks++;
  cells->byte = byte;

  CsvPlace place = cells->place;
  if (place == CSV_QUOTED) {
    if (byte != '"') return CSV_TEXT;
    cells->place = CSV_AFTER_QUOTE;
    return CSV_NOTHING;
  }
  if (byte == '\n' || byte == cells->separator) {
    cells->place = CSV_BEFORE_CELL;
    cells->spaces = 0;
    return byte == '\n' ? CSV_ROW_END : CSV_CELL_END;
  }
  if (byte == ' ') {
    if (place != CSV_BEFORE_CELL) cells->spaces++;
    if (place == CSV_AFTER_QUOTE) cells->place = CSV_AFTER_QUOTED;
    return CSV_NOTHING;
  }
  if (byte == '"' && (place == CSV_BEFORE_CELL || place == CSV_AFTER_QUOTE)) {
    cells->place = CSV_QUOTED;
    return place == CSV_BEFORE_CELL ? CSV_NOTHING : CSV_TEXT;
  }
  if (place == CSV_AFTER_QUOTE || place == CSV_AFTER_QUOTED) cells->hasStrayQuote = true;
  cells->place = CSV_UNQUOTED;
  return CSV_TEXT;
}
