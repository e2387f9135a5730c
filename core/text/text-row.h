// A table row, held back while it may still turn out to be either data or a page's layout.
#pragma once
#include "text-line.h"

enum { ROW_BYTES = 4096, MAX_COLUMNS = 64 };

typedef struct {
  bool isOpen;
  bool hasText;
  // Text has come since the last cell ended.
  bool hasLooseText;
  uint8_t columns;
  // Of the open cell.
  uint8_t columnSpan;
  // For each column, how many more rows a cell from above takes up.
  uint8_t covered[MAX_COLUMNS];
  // How much of its buffer the entries take, and where the last one starts.
  uint16_t length, lastEntry;
} Row;

// The functions that add to a row take the buffer of its entries, and return false when the row is too big to be held.

void rowOpen(Row *row);
bool rowAdd(Row *row, Buffer entries, Span text, Role role);
bool rowEndBlock(Row *row, Buffer entries);
// A span below 1 is 1, except that a row span of 0 means all the rows that follow.
bool rowOpenCell(Row *row, Buffer entries, int32_t columnSpan, int32_t rowSpan);
bool rowEndCell(Row *row, Buffer entries);
// Called at the end of every row, held or not.
void rowClose(Row *row, Buffer entries);
// No cell spans from one table, or group of rows, into another.
void rowForgetSpans(Row *row);

// With bars round its cells if it is marked, and else with tabs between them.
void rowWriteCells(const Row *row, const uint8_t *entries, const LineOutput *output, bool isMarked);
// Writes its blocks one after another. The last may be unfinished.
void rowWriteBlocks(const Row *row, const uint8_t *entries, const LineOutput *output, void (*endBlock)(void *context));
