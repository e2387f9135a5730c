// A case is a cell, and then a row. The tables are our own, but no row may lead outside itself.
#include "../../../core/charset/charset-row.h"
#include "support/fuzz.h"

enum { ROW_CELLS = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 1) return 0;
  Buffer row = copyOf(data + 1, (int32_t)size - 1);
  int32_t code = charsetRowAt(asInput(row), data[0] % ROW_CELLS);
  CHECK(row.length || !code);
  free(row.bytes);
  return 0;
}
