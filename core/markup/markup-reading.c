#include "../find/find-passages.h"
#include "markup-reader.h"

enum { INSTRUCTIONS_PER_WRITE = 60, INSTRUCTIONS_PER_WRITTEN_BYTE = 4 };

void readingSpend(Reading *reading, int32_t instructions) {
  stepSpend(&reading->reader->step, instructions);
}

static bool search(Reading *reading, Span text) {
  readingSpend(reading, INSTRUCTIONS_PER_WRITE + text.length * findWork((const Finder *)reading->finder.bytes));
  return findWrite(reading->finder, text, reading->page);
}

bool readingWrite(Reading *reading, Span text) {
  if (reading->finder.length > 0) return search(reading, text);
  Reader *reader = reading->reader;
  int32_t at = smaller(reader->toSkip, text.length);
  reader->toSkip -= at;
  readingSpend(reading, INSTRUCTIONS_PER_WRITE + (text.length - at) * INSTRUCTIONS_PER_WRITTEN_BYTE);
  while (at < text.length && reader->size < reader->capacity) {
    int32_t start = reader->size % PAGE_BLOCK_BYTES;
    int32_t count = smaller(text.length - at, smaller(PAGE_BLOCK_BYTES - start, reader->capacity - reader->size));
    memcpy(reading->page.items[reader->size / PAGE_BLOCK_BYTES].bytes + start, text.bytes + at, count);
    reader->size += count;
    at += count;
  }
  reader->isFull |= at < text.length;
  return !reader->isFull;
}

void readingRestart(Reading *reading) {
  Reader *reader = reading->reader;
  reader->toSkip = reader->offset;
  reader->size = reader->isFull = 0;
  if (reading->finder.length > 0) findRestart((Finder *)reading->finder.bytes);
}

void readingGive(Reading *reading, int32_t part, Span text) {
  Reader *reader = reading->reader;
  if (reader->giftCount == QUEUED_GIFTS) return;
  uint16_t at = text.length > 0 ? (uint16_t)(text.bytes - (const uint8_t *)reader) : 0;
  reader->gifts[reader->giftCount++] = (Gift){at, (uint16_t)text.length, (uint8_t)part};
}

bool readingWants(const Reading *reading, int32_t part) {
  return !(reading->reader->unwanted >> part & 1);
}

void readingHint(Reading *reading, Hint hint) {
  if (reading->reader->hints >> hint & 1) return;
  reading->reader->hints |= 1u << hint;
  readingGive(reading, PART_HINT + hint, NO_SPAN);
}

void readingSetTextForm(Reading *reading, TextForm form) {
  reading->reader->tree.tokenizer.textForm = (uint8_t)form;
}
