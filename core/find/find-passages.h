// Finds the passages of a text that hold the most of some words. The text streams past once, so the page starts over
// whenever a passage holds more of them than any before.
#pragma once
#include "find-listing.h"
#include "find-words.h"

enum {
  // A passage has this many lines on each side of a word, without the blank ones.
  CONTEXT_LINES = 4,
  // As far as a passage can reach back.
  WINDOW_BYTES = 4096,
};

// The last place of a word: where it ends, which is 0 if it has none, and where a passage around it would start.
typedef struct {
  int32_t end, from;
} Hit;

// Script reads the first two members.
typedef struct {
  // The bytes that have been read, and the most words that any passage among them holds.
  int32_t position, mostWords;
  // The character that is being read, and how many of its bytes are yet to come.
  int32_t code, missingBytes;
  int32_t lineStart;
  // Of the latest lines that are not blank, the oldest first.
  int32_t lineStarts[CONTEXT_LINES + 1];
  // Of the event or contact that is being read.
  int32_t recordStart;
  // The listing has been offered all that it is to have of the text before here.
  int32_t listed;
  // Outside a record, the open passage ends at this position or after so many lines.
  int32_t passageEnd, linesLeft;
  bool isInPassage, isInRecord, lineHasText, owesSpace, owesBreak;
  Hit hits[MAX_WORDS];
  Recent recent;
} Search;

typedef struct {
  Listing listing;
  Search search;
  Words words;
  // The latest bytes, in a ring.
  uint8_t window[WINDOW_BYTES];
} Finder;

// Forgets the text so far.
void findRestart(Finder *finder);
// The most instructions that a byte of text takes.
int32_t findWork(const Finder *finder);

// What script calls. A block holds a Finder, and starts as zeros. `page` has the listing's capacity.

int32_t findBytes(void);
// `words` has a line feed after each.
int32_t findStart(Buffer block, Input words);
// Takes UTF-8, split anywhere. Gives 0 once no more text can change the page.
int32_t findWrite(Buffer block, Input text, Buffers page);
int32_t findEnd(Buffer block, Buffers page);
