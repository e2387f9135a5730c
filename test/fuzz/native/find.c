// A case is the page's capacity, the length of a piece and a count of repeats, then the words, a zero and the text.
#include "../../../core/base/utf8.h"
#include "../../../core/find/find-passages.h"
#include "support/fuzz.h"

enum { SETTINGS_BYTES = 3, CAPACITY_STEP = 8, MOST_REPEATS = 16, MOST_PAGES = 4, LEAST_USEFUL_CAPACITY = 32 };

typedef struct {
  Listing listing;
  int32_t mostWords;
  Buffer page;
} Outcome;

static Outcome search(Input words, Input text, int32_t offset, int32_t capacity, int32_t pieceBytes) {
  Buffer block = newBuffer(findBytes()), page = newBuffer(capacity);
  Finder *finder = (Finder *)block.bytes;
  finder->listing = (Listing){.offset = offset, .capacity = capacity};
  findStart(block, words);
  for (int32_t at = 0; at < text.length; at += pieceBytes) {
    if (!findWrite(block, (Input){text.bytes + at, smaller(pieceBytes, text.length - at)}, (Buffers){&page, 1})) break;
  }
  findEnd(block, (Buffers){&page, 1});
  Outcome outcome = {finder->listing, finder->search.mostWords, page};
  CHECK(outcome.listing.size <= capacity);
  free(block.bytes);
  return outcome;
}

static bool isUtf8(const uint8_t *bytes, int32_t length) {
  for (int32_t at = 0, step; at < length; at += step) {
    if (!(step = utf8ValidLength(bytes + at, length - at))) return false;
  }
  return true;
}

// The first word, if it is of visible ASCII, is found wherever a plain search finds it.
static void checkFound(Input words, Input text, int32_t mostWords) {
  int32_t length = 0;
  while (length < words.length && words.bytes[length] > ' ' && words.bytes[length] < 0x80) length++;
  if (length == 0 || length == words.length || length > MAX_LETTERS || words.bytes[length] != '\n') return;
  if (memmem(text.bytes, (size_t)text.length, words.bytes, (size_t)length)) CHECK(mostWords > 0);
}

// The last passage of a page is the text at its offset.
static void checkPassage(Outcome outcome, Input text) {
  Listing listing = outcome.listing;
  if (listing.size == 0 || listing.passageEnd <= listing.passageFrom || listing.size <= listing.passageAt + 3) return;
  CHECK(listing.passageFrom >= listing.offset && listing.passageEnd <= text.length);
  if (listing.isFull && listing.passageAt > 0) return;
  CHECK(memmem(outcome.page.bytes + listing.passageAt, (size_t)(listing.size - listing.passageAt),
               text.bytes + listing.passageFrom, (size_t)(listing.passageEnd - listing.passageFrom)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *zero = size > SETTINGS_BYTES ? memchr(data + SETTINGS_BYTES, 0, size - SETTINGS_BYTES) : NULL;
  if (!zero) return 0;
  Input words = {data + SETTINGS_BYTES, (int32_t)(zero - data) - SETTINGS_BYTES};
  int32_t capacity = data[0] * CAPACITY_STEP + 1, length = (int32_t)(data + size - zero) - 1;
  Buffer repeated = newBuffer(length * (data[2] % MOST_REPEATS + 1));
  for (int32_t at = 0; at < repeated.length; at += length) memcpy(repeated.bytes + at, zero + 1, (size_t)length);
  Input text = asInput(repeated);
  bool isText = isUtf8(text.bytes, text.length), goesOn = true;

  for (int32_t count = 0, offset = 0; goesOn && count < MOST_PAGES; count++) {
    Outcome whole = search(words, text, offset, capacity, text.length + 1);
    Outcome split = search(words, text, offset, capacity, data[1] + 1);
    CHECK(!memcmp(&whole.listing, &split.listing, sizeof(Listing)));
    CHECK(!memcmp(whole.page.bytes, split.page.bytes, (size_t)whole.listing.size));
    if (isText) {
      CHECK(isUtf8(whole.page.bytes, whole.listing.size));
      checkFound(words, text, whole.mostWords);
      checkPassage(whole, text);
    }
    goesOn = whole.listing.isFull && capacity >= LEAST_USEFUL_CAPACITY;
    CHECK(!goesOn || whole.listing.nextOffset > offset);
    offset = whole.listing.nextOffset;
    free(whole.page.bytes);
    free(split.page.bytes);
  }
  free(repeated.bytes);
  return 0;
}
