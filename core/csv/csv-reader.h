// Turns CSV or TSV of any length into JSON: an array with an object for each row, whose keys are the header's names and
// whose values are strings. modules/read/jq/table.ts drives it.
#pragma once
#include "../base/step.h"
#include "csv-cells.h"

enum { CSV_SAMPLE_BYTES = 2048, CSV_TEMPLATE_BYTES = 4096, CSV_OUTPUT_BYTES = 1024, CSV_CELL_START_BYTES = 12 };

enum {
  // Nothing says that the text is a table, and it does not look like one. The step gives all that has been taken.
  CSV_NO_TABLE = STEP_OWN,
  // These end the reading.
  CSV_EMPTY,
  CSV_HEADER_TOO_LONG,
  CSV_UNCLOSED_QUOTE,
};

// What may have been misread, or may mislead.
typedef enum {
  CSV_NOTE_LONG_ROW,
  CSV_NOTE_STRAY_QUOTE,
  CSV_NOTE_TOTAL,
  CSV_NOTE_SHORT_ROW,
  CSV_NOTE_REPEATED_HEADER,
  CSV_NOTE_UNITS,
  CSV_NOTE_TITLE,
  CSV_NOTE_NUMBER_IN_HEADER,
  CSV_NOTE_AMBIGUOUS_SEPARATOR,
  CSV_NOTE_THOUSANDS_POINT,
  CSV_NOTE_RENAMED_COLUMN,
  CSV_NOTE_COUNT,
} CsvNote;

// It begins as zeros. Script sets `isLabelled`, and reads the members up to `template`.
typedef struct {
  Step step;
  int32_t isLabelled;
  uint32_t line;                  // Where the present row begins.
  uint32_t notes[CSV_NOTE_COUNT]; // For each, the first line that it holds for, or zero.
  int32_t templateLength;
  // The JSON of a row but for its end, with a zero byte for each value: `,{"a":"\0","b":"\0`.
  uint8_t template[CSV_TEMPLATE_BYTES];

  int32_t phase;
  int32_t sampled, sampleAt; // The bytes in the sample, and the next to read once the dialect is known.
  CsvCells cells;
  uint32_t width; // The columns that the header names.

  // A row, and each of its members, is written only when text comes for it. So rows without any are left out.
  uint32_t column;         // Of the cell that is being read.
  uint32_t opened, wanted; // How many members of this row have been begun, and have to be before more is read.
  int32_t templateAt;      // In the header, where the last name begins; in a row, what is copied next.
  bool holdsByte, isEndingRow, hasEnded;

  // Enough of the cell and the row to tell what they are.
  bool isNumber, isFirstWithText, rowHasNumber;
  uint8_t cellLength, cellStart[CSV_CELL_START_BYTES];
  uint32_t rowHash, headerHash;
  uint32_t rows, wordsOnlyLine; // That is the first row's line, if it has no number.

  uint8_t sample[CSV_SAMPLE_BYTES];
  uint8_t output[CSV_OUTPUT_BYTES];
} CsvReader;

int32_t csvBlockBytes(void);
int32_t csvStep(Buffer block, Input input, int32_t isEnded, int32_t fuel);
