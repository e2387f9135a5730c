#include "text-row.h"

enum { MAX_COLUMN_SPAN = 16, MAX_ROW_SPAN = UINT8_MAX };

// An entry is a piece of a line under its role, or one of these with no text.
enum { BLOCK_END = ROLE_TARGET + 1, CELL_END };

// Its head has the tag in the top bits, and the text's length in the rest.
enum { HEAD_BYTES = 2, LENGTH_BITS = 13 };
_Static_assert(ROW_BYTES < 1 << LENGTH_BITS, "A head holds any length.");

typedef struct {
  int32_t tag;
  Span text;
} Entry;

static Entry entryAt(const uint8_t *entries, int32_t at) {
  int32_t head = entries[at] << 8 | entries[at + 1];
  return (Entry){head >> LENGTH_BITS, {entries + at + HEAD_BYTES, head & ((1 << LENGTH_BITS) - 1)}};
}

// Text joins the last entry if that has the same role.
static bool addEntry(Row *row, Buffer entries, int32_t tag, Span text) {
  bool joins = text.length > 0 && row->length > 0 && entryAt(entries.bytes, row->lastEntry).tag == tag;
  int32_t at = row->length + (joins ? 0 : HEAD_BYTES);
  if (at + text.length > entries.length) return false;
  if (!joins) row->lastEntry = row->length;
  memcpy(entries.bytes + at, text.bytes, (size_t)text.length);
  row->length = (uint16_t)(at + text.length);
  int32_t head = tag << LENGTH_BITS | (row->length - row->lastEntry - HEAD_BYTES);
  entries.bytes[row->lastEntry] = (uint8_t)(head >> 8);
  entries.bytes[row->lastEntry + 1] = (uint8_t)head;
  return true;
}

static bool addColumn(Row *row, Buffer entries) {
  if (row->columns == MAX_COLUMNS || !addEntry(row, entries, CELL_END, SPAN(""))) return false;
  row->columns++;
  return true;
}

static bool skipCovered(Row *row, Buffer entries) {
  while (row->columns < MAX_COLUMNS && row->covered[row->columns] > 0) {
    if (!addColumn(row, entries)) return false;
  }
  return true;
}

void rowOpen(Row *row) {
  row->isOpen = true;
  row->hasText = row->hasLooseText = false;
  row->columns = 0;
  row->length = 0;
}

bool rowAdd(Row *row, Buffer entries, Span text, Role role) {
  row->hasText = row->hasLooseText = true;
  return addEntry(row, entries, (int32_t)role, text);
}

bool rowEndBlock(Row *row, Buffer entries) {
  return addEntry(row, entries, BLOCK_END, SPAN(""));
}

bool rowOpenCell(Row *row, Buffer entries, int32_t columnSpan, int32_t rowSpan) {
  bool fits = skipCovered(row, entries);
  row->columnSpan = (uint8_t)smaller(larger(columnSpan, 1), MAX_COLUMN_SPAN);
  int32_t rows = rowSpan == 0 ? MAX_ROW_SPAN : smaller(larger(rowSpan, 1), MAX_ROW_SPAN);
  int32_t end = smaller(row->columns + row->columnSpan, MAX_COLUMNS);
  for (int32_t column = row->columns; column < end; column++) row->covered[column] = (uint8_t)rows;
  return fits;
}

bool rowEndCell(Row *row, Buffer entries) {
  row->hasLooseText = false;
  for (int32_t column = 0; column < row->columnSpan; column++) {
    if (!addColumn(row, entries)) return false;
  }
  return true;
}

void rowClose(Row *row, Buffer entries) {
  if (row->isOpen) skipCovered(row, entries);
  row->isOpen = false;
  for (int32_t column = 0; column < MAX_COLUMNS; column++) {
    if (row->covered[column] > 0) row->covered[column]--;
  }
}

void rowForgetSpans(Row *row) {
  memset(row->covered, 0, sizeof row->covered);
}

static void writeMarks(const LineOutput *output, Span marks) {
  output->write(output->context, marks, ROLE_MARKS);
}

// A bar ends a cell, even in a link's URL.
static void writeEscaped(const LineOutput *output, Span text, Role role) {
  for (int32_t bar; (bar = spanFind(text, SPAN("|"))) >= 0; text = spanFrom(text, bar + 1)) {
    if (bar > 0) output->write(output->context, spanSlice(text, 0, bar), role);
    output->write(output->context, role == ROLE_TARGET ? SPAN("%7C") : SPAN("\\|"), role);
  }
  if (text.length > 0) output->write(output->context, text, role);
}

void rowWriteCells(const Row *row, const uint8_t *entries, const LineOutput *output, bool isMarked) {
  if (isMarked) writeMarks(output, SPAN("| "));
  bool owesSpace = false;
  for (int32_t at = 0, column = 0; at < row->length;) {
    Entry entry = entryAt(entries, at);
    at += HEAD_BYTES + entry.text.length;
    if (entry.tag == CELL_END) {
      if (++column < row->columns) writeMarks(output, isMarked ? SPAN(" | ") : SPAN("\t"));
    } else if (entry.tag != BLOCK_END) {
      if (owesSpace) writeMarks(output, SPAN(" "));
      if (isMarked)
        writeEscaped(output, entry.text, (Role)entry.tag);
      else
        output->write(output->context, entry.text, (Role)entry.tag);
    }
    owesSpace = entry.tag == BLOCK_END;
  }
  if (isMarked) writeMarks(output, SPAN(" |"));
}

void rowWriteBlocks(const Row *row, const uint8_t *entries, const LineOutput *output, void (*endBlock)(void *context)) {
  for (int32_t at = 0; at < row->length;) {
    Entry entry = entryAt(entries, at);
    at += HEAD_BYTES + entry.text.length;
    if (entry.tag == BLOCK_END)
      endBlock(output->context);
    else if (entry.tag != CELL_END)
      output->write(output->context, entry.text, (Role)entry.tag);
  }
}
