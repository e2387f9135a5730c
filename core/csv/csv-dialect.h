// Works out from a table's first bytes what separates its cells, and which row is its header.
#pragma once
#include "../base/bytes.h"

typedef struct {
  // The byte at which the header begins, and the line breaks before it.
  int32_t headerStart;
  int32_t lineBreaks;
  uint8_t separator;
  // Rows with text stand above the header.
  bool hasTitle;
  // Another separator fits as many rows.
  bool isAmbiguous;
  // The sample is plainly a table, even if nothing says that it is one.
  bool isEvident;
} CsvDialect;

// `isWhole` says that nothing follows the sample.
CsvDialect csvFindDialect(const uint8_t *sample, int32_t length, bool isWhole);

// Passes over the `#` comments at the start, but for the last, which may be the header. Returns where that begins.
int32_t csvSkipComments(const uint8_t *sample, int32_t length, uint32_t *lineBreaks);
