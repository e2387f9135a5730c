#include "find-listing.h"
#include "../base/utf8.h"

// Marks where a line is cut. Room for one is always kept.
static const char ELLIPSIS[] = "…";
enum { ELLIPSIS_BYTES = sizeof ELLIPSIS - 1, MAX_DIGITS = 10 };

static uint8_t *byteAt(Buffers page, int32_t at) {
  return page.items[at / PAGE_BLOCK_BYTES].bytes + at % PAGE_BLOCK_BYTES;
}

// The size counts on past the capacity, so that a whole heading can be tried and taken back.
static void put(Listing *listing, Buffers page, uint8_t byte) {
  if (listing->size < listing->capacity) *byteAt(page, listing->size) = byte;
  listing->size++;
}

static void putText(Listing *listing, Buffers page, const char *text) {
  while (*text) put(listing, page, (uint8_t)*text++);
}

static void putNumber(Listing *listing, Buffers page, int32_t number) {
  char digits[MAX_DIGITS + 1] = {0}, *first = digits + MAX_DIGITS;
  do *--first = (char)('0' + number % 10);
  while (number /= 10);
  putText(listing, page, first);
}

static bool endsInLine(const Listing *listing, Buffers page) {
  return listing->size > 0 && *byteAt(page, listing->size - 1) != '\n';
}

static void startPassage(Listing *listing, Buffers page, int32_t position, bool startsLine) {
  listing->passageAt = listing->size;
  listing->passageFrom = position;
  if (endsInLine(listing, page)) {
    putText(listing, page, ELLIPSIS);
    put(listing, page, '\n');
  }
  if (listing->size > 0) put(listing, page, '\n');
  putText(listing, page, "[offset ");
  putNumber(listing, page, position);
  putText(listing, page, "]\n");
  if (!startsLine) putText(listing, page, ELLIPSIS);
}

// A passage that does not fit moves to the next page whole, unless it has this one to itself.
static void overflow(Listing *listing, int32_t position) {
  bool isCut = listing->passageAt == 0 && position > listing->passageFrom;
  if (!isCut) listing->size = listing->passageAt;
  listing->nextOffset = isCut ? position : listing->passageFrom;
  listing->isFull = true;
}

void listingClear(Listing *listing) {
  *listing = (Listing){.offset = listing->offset, .capacity = listing->capacity};
}

void listingAdd(Listing *listing, Buffers page, int32_t position, uint8_t byte, bool startsLine) {
  if (listing->isFull || position < listing->offset) return;
  if (listing->size == 0 || position != listing->passageEnd) {
    if (utf8IsContinuation(byte)) return;
    startPassage(listing, page, position, startsLine);
  }
  int32_t needed = utf8IsContinuation(byte) ? 1 : utf8LeadLength(byte);
  if (listing->size + needed + ELLIPSIS_BYTES > listing->capacity) {
    overflow(listing, position);
    return;
  }
  put(listing, page, byte);
  listing->passageEnd = position + 1;
}

void listingEnd(Listing *listing, Buffers page, int32_t length) {
  if (endsInLine(listing, page) && (listing->isFull || listing->passageEnd < length)) putText(listing, page, ELLIPSIS);
}
