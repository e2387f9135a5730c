// A case is a byte that chooses the charset and a cell, one for the room, and then some text. The text serves as a row of
// the tables too: those are our own, but no row may lead outside itself.
#include "../../../core/base/base-scan.h"
#include "../../../core/charset/charset-decoders.h"
#include "../../../core/charset/charset-row.h"
#include "support/fuzz.h"

enum { ROW_CELLS = 32, MAX_TABLES_BYTES = 1 << 17 };

// TABLES, in the environment, is the file.
static Input loadTables(void) {
  static uint8_t bytes[MAX_TABLES_BYTES];
  static int32_t length;
  if (length == 0) {
    FILE *file = fopen(getenv("TABLES"), "rb");
    CHECK(file);
    length = (int32_t)fread(bytes, 1, sizeof bytes, file);
    fclose(file);
  }
  return (Input){bytes, length};
}

// Converts the text as it comes, `step` bytes at a time, into `room` bytes at a time.
static Buffer convert(Encoding encoding, Input text, int32_t step, int32_t room) {
  Buffer all = {newBuffer(3 * text.length + 1).bytes, 0}, target = newBuffer(room);
  for (int32_t at = 0, end = 0; at < text.length;) {
    end = smaller(end + step, text.length);
    Buffer source = copyOf(text.bytes + at, end - at);
    int32_t counts = charsetConvert(loadTables(), encoding, asInput(source), target, end == text.length);
    int32_t written = counts >> SCAN_COUNT_BITS, read = counts - (written << SCAN_COUNT_BITS);
    CHECK(read <= source.length && (read > 0 || end < text.length));
    memcpy(all.bytes + all.length, target.bytes, (size_t)written);
    all.length += written;
    at += read;
    free(source.bytes);
  }
  free(target.bytes);
  return all;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2) return 0;
  Buffer text = copyOf(data + 2, (int32_t)size - 2);
  int32_t code = charsetRowAt(asInput(text), data[0] % ROW_CELLS);
  CHECK(text.length || !code);
  Encoding encoding = data[0] % (ENCODING_EUC_KR + 1);
  Buffer whole = convert(encoding, asInput(text), text.length, 3 * text.length + 1);
  Buffer pieces = convert(encoding, asInput(text), 1 + data[1] % 4, 4 + data[1]);
  CHECK(scanUtf8End(asInput(whole), 0) == whole.length);
  CHECK(pieces.length == whole.length && !memcmp(pieces.bytes, whole.bytes, (size_t)whole.length));
  free(whole.bytes);
  free(pieces.bytes);
  free(text.bytes);
  return 0;
}
