// A case is a byte that says where to start and how much room there is, and then the text.
#include "../../../core/base/base-base64.h"
#include "../../../core/base/base-declaration.h"
#include "../../../core/base/base-scan.h"
#include "../../../core/base/base-string.h"
#include "../../../core/base/utf8.h"
#include "support/fuzz.h"

static void checkFind(Input text, const char *wanted, int32_t from) {
  const uint8_t *found = memmem(text.bytes + from, (size_t)(text.length - from), wanted, strlen(wanted));
  CHECK(scanFind(text, wanted, from) == (found ? found - text.bytes : -1));
}

// What passes as UTF-8 has to be spelled as it would be written, and what follows has to be malformed.
static void checkUtf8(Input text, int32_t from) {
  int32_t at = from, asciiEnd = scanAsciiEnd(text, from), end = scanUtf8End(text, from);
  for (; at < asciiEnd; at++) CHECK(text.bytes[at] < 0x80);
  CHECK(at == text.length || text.bytes[at] >= 0x80);
  while (at < end) {
    uint8_t again[UTF8_MAX_BYTES];
    int32_t code, length = utf8Decode(text.bytes + at, text.length - at, &code);
    CHECK(code <= LAST_CODE_POINT && (code < 0xd800 || code > 0xdfff));
    CHECK(utf8Encode(code, again) == length && !memcmp(again, text.bytes + at, (size_t)length));
    CHECK(utf8Boundary(text.bytes + at, length - 1) == 0 && utf8Boundary(text.bytes + at, length) == length);
    at += length;
  }
  CHECK(scanSoundEnd(text, from) <= end);
  CHECK(at == end && (at == text.length || !utf8ValidLength(text.bytes + at, text.length - at)));
}

// The same label has to be found wherever the text is split.
static void checkDeclaration(Input text, int32_t split) {
  Buffer whole = newBuffer(sizeof(Declaration)), halves = newBuffer(sizeof(Declaration));
  int32_t length = declarationFind(whole, text);
  declarationFind(halves, (Input){text.bytes, split});
  CHECK(declarationFind(halves, (Input){text.bytes + split, text.length - split}) == length);
  CHECK(length <= MAX_LABEL_BYTES && !memcmp(whole.bytes, halves.bytes, (size_t)length));
  free(whole.bytes);
  free(halves.bytes);
}

// UPPER_HALF, in the environment, is the table.
static void checkWiden(Input text, int32_t room) {
  Buffer target = newBuffer(room);
  int32_t counts = scanWiden(text, getenv("UPPER_HALF"), target);
  int32_t written = counts >> SCAN_COUNT_BITS, read = counts - (written << SCAN_COUNT_BITS);
  CHECK(read == text.length || (read < text.length && room - written < 3));
  CHECK(scanUtf8End((Input){target.bytes, written}, 0) == written);
  free(target.bytes);
}

// Well-formed bytes have to come back from a string as they were.
static void checkRoundTrip(Input text) {
  int32_t length = engineStringLength(text);
  if (length < 0) return;
  Buffer string = newBuffer(length + 1), again = newBuffer(text.length);
  engineStringFromUtf8(text, (char *)string.bytes);
  CHECK(strlen((char *)string.bytes) == (size_t)length);
  CHECK(engineStringToUtf8((char *)string.bytes, again.bytes) == text.length);
  CHECK(scanSameLength(text, asInput(again)) == text.length);
  free(string.bytes);
  free(again.bytes);
}

// Any string has to take the room that was counted for it.
static void checkStringRoom(Input text) {
  char *string = strndup((const char *)text.bytes, (size_t)text.length);
  Buffer target = newBuffer(engineStringToUtf8(string, NULL));
  CHECK(engineStringToUtf8(string, target.bytes) == target.length);
  free(string);
  free(target.bytes);
}

// Bytes have to come back from base64 as they were, and any text has to decode within itself.
static void checkBase64(Input text) {
  Buffer room = newBuffer((text.length + 2) / 3 * 4), any = copyOf(text.bytes, text.length);
  memcpy(room.bytes, text.bytes, (size_t)text.length);
  CHECK(base64Encode(room, room.length / 4 * 3 + 1) == -1);
  CHECK(base64Encode(room, text.length) == room.length);
  CHECK(base64Decode(room) == text.length && !memcmp(room.bytes, text.bytes, (size_t)text.length));
  CHECK(base64Decode(any) <= text.length * 3 / 4);
  free(room.bytes);
  free(any.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 1) return 0;
  Buffer copy = copyOf(data + 1, (int32_t)size - 1);
  Input text = asInput(copy);
  int32_t from = data[0] % (text.length + 1), lineEnd = scanLineEnd(text, from);
  CHECK(lineEnd == -1 || (lineEnd >= from && (text.bytes[lineEnd] == '\n' || text.bytes[lineEnd] == '\r')));
  checkFind(text, "\n", from);
  checkFind(text, "\xc3\xa2\xe2\x82\xac", from);
  checkUtf8(text, from);
  checkDeclaration(text, from);
  checkWiden(text, data[0] / 4);
  checkRoundTrip(text);
  checkStringRoom(text);
  checkBase64(text);
  free(copy.bytes);
  return 0;
}
