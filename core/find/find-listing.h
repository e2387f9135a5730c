// The page of a search: passages of the text, each under a line with its offset.
#pragma once
#include "../base/bytes.h"

// Script sets the first two members, and reads the next three.
typedef struct {
  // The text before `offset` is left out.
  int32_t offset, capacity;
  int32_t size, isFull;
  // Once it is full, the first byte of the text that it lacks.
  int32_t nextOffset;
  // Where the last passage starts in the page and in the text, and where it ends in the text.
  int32_t passageAt, passageFrom, passageEnd;
} Listing;

void listingClear(Listing *listing);
// Adds the text's byte at `position`. After a gap, it starts a passage.
void listingAdd(Listing *listing, Buffers page, int32_t position, uint8_t byte, bool startsLine);
// `length` is as much of the text as has been seen.
void listingEnd(Listing *listing, Buffers page, int32_t length);
