#include "charset-tables.h"
#include "charset-row.h"

enum { ROW_CELLS = 32 };
#define ROWS(pointers) (((pointers) + ROW_CELLS - 1) / ROW_CELLS)

enum {
  JIS0212_ROW = ROWS(60 * 188),
  GBK_ROW = JIS0212_ROW + ROWS(94 * 94),
  BIG5_ROW = GBK_ROW + ROWS(126 * 190),
  EUC_KR_ROW = BIG5_ROW + ROWS(126 * 157),
  // The last row has pairs of a pointer and its code point, from which GB18030's four-byte sequences count on.
  RANGES_ROW = EUC_KR_ROW + ROWS(126 * 190),
  INDEX_WORDS = RANGES_ROW + 1,
};

static const uint16_t FIRST_ROWS[TABLE_COUNT + 1] = {0, JIS0212_ROW, GBK_ROW, BIG5_ROW, EUC_KR_ROW, RANGES_ROW};

// Zeros follow the file's end.
static int32_t wordAt(Input file, int32_t at) {
  return isWithin(2 * at, 2, file.length) ? file.bytes[2 * at] | file.bytes[2 * at + 1] << 8 : 0;
}

static int32_t startOf(Input file, int32_t row) {
  return INDEX_WORDS + (row > 0 ? wordAt(file, row - 1) : 0);
}

int32_t charsetLookUp(Input file, CharsetTable table, int32_t pointer) {
  int32_t row = FIRST_ROWS[table] + pointer / ROW_CELLS;
  if (pointer < 0 || row >= FIRST_ROWS[table + 1]) return 0;
  int32_t from = 2 * startOf(file, row), count = 2 * startOf(file, row + 1) - from;
  return isWithin(from, count, file.length) ? charsetRowAt((Input){file.bytes + from, count}, pointer % ROW_CELLS) : 0;
}

int32_t charsetLookUpRange(Input file, int32_t pointer) {
  int32_t at = startOf(file, RANGES_ROW), end = startOf(file, RANGES_ROW + 1);
  while (at + 2 < end && wordAt(file, at + 2) <= pointer) at += 2;
  return wordAt(file, at + 1) + pointer - wordAt(file, at);
}
