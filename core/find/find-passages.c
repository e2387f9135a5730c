#include "find-passages.h"
#include "../base/utf8.h"

enum {
  // The most on each side of a word, for long lines.
  CONTEXT_BYTES = 400,
  // Words that are further apart than this, or than CONTEXT_LINES, are not in one passage.
  NEAR_BYTES = 1024,
  // The rest of a longer record is read as plain lines.
  MAX_RECORD_BYTES = 16384,
  // An offset has 31 bits. As in modules/read/pages/found-page.ts.
  MAX_TEXT_BYTES = 2000000000,
  NO_BREAK_SPACE = 0xa0,
  INSTRUCTIONS_PER_BYTE = 150,
};

// What iCalendar and vCard put after BEGIN: and END:. Each of these is one passage.
static const char *const RECORDS[] = {"vevent", "vtodo", "vjournal", "vcard"};

static uint8_t byteAt(const Finder *finder, int32_t position) {
  return finder->window[(uint32_t)position % WINDOW_BYTES];
}

// Moves `at` past `text` if the line goes on with that, in any case. The line's end stops a comparison.
static bool skipText(const Finder *finder, int32_t *at, const char *text) {
  int32_t end = *at;
  while (*text && asciiLower(byteAt(finder, end)) == *text) end++, text++;
  if (!*text) *at = end;
  return !*text;
}

// Whether the line that has just ended is `keyword` and a record's name.
static bool isRecordLine(const Finder *finder, const char *keyword) {
  int32_t at = finder->search.lineStart;
  if (finder->search.position - at > WINDOW_BYTES || !skipText(finder, &at, keyword)) return false;
  for (int32_t record = 0; record < COUNT_OF(RECORDS); record++) {
    if (skipText(finder, &at, RECORDS[record])) return byteAt(finder, at) <= ' ';
  }
  return false;
}

static void listUpToHere(Finder *finder, Buffers page) {
  Search *search = &finder->search;
  for (int32_t at = search->listed; at < search->position; at++)
    listingAdd(&finder->listing, page, at, byteAt(finder, at), at == 0 || byteAt(finder, at - 1) == '\n');
  search->listed = search->position;
}

static void noteHits(Finder *finder, uint32_t found) {
  Search *search = &finder->search;
  for (int32_t word = 0; word < finder->words.count; word++) {
    if (!(found >> word & 1)) continue;
    int32_t from = larger(search->lineStarts[0], search->position - finder->words.lengths[word] - CONTEXT_BYTES);
    search->hits[word] = (Hit){search->position, search->isInRecord ? search->recordStart : from};
  }
}

// Opens a passage around the words that are near, or extends the open one, unless another has more of them.
static void weighHits(Finder *finder) {
  Search *search = &finder->search;
  int32_t near =
      search->isInRecord ? search->recordStart : larger(search->lineStarts[0], search->position - NEAR_BYTES);
  int32_t count = 0, from = search->position;
  for (const Hit *hit = search->hits; hit < search->hits + finder->words.count; hit++) {
    if (hit->end <= near) continue;
    count++;
    from = smaller(from, hit->from);
  }
  if (count < search->mostWords) return;
  if (count > search->mostWords) {
    listingClear(&finder->listing);
    search->listed = 0;
    search->mostWords = count;
  }
  // The window has to hold the byte before the passage too.
  search->listed = larger(search->listed, larger(from, search->position - WINDOW_BYTES + 1));
  search->isInPassage = true;
  search->passageEnd = search->position + CONTEXT_BYTES;
  search->linesLeft = CONTEXT_LINES + 1;
}

// For the words, any run of white space is one space.
static void takeVisible(Finder *finder, int32_t code) {
  Search *search = &finder->search;
  if (!search->lineHasText) {
    memmove(search->lineStarts, search->lineStarts + 1, CONTEXT_LINES * sizeof(int32_t));
    search->lineStarts[CONTEXT_LINES] = search->lineStart;
    search->lineHasText = true;
  }
  if (search->owesSpace || search->owesBreak) wordsNext(&finder->words, &search->recent, ' ');
  search->owesSpace = search->owesBreak = false;
  uint32_t found = wordsNext(&finder->words, &search->recent, code);
  if (!found) return;
  noteHits(finder, found);
  weighHits(finder);
}

static void takeSpace(Search *search, int32_t code) {
  // A record's long lines are folded, even inside a word: a line break and one space stand for nothing.
  bool isFold = search->isInRecord && search->position == search->lineStart + 1;
  if (code == '\r' || code == '\n')
    search->owesBreak = true;
  else if (isFold)
    search->owesBreak = false;
  else
    search->owesSpace = true;
}

static void endLine(Finder *finder) {
  Search *search = &finder->search;
  if (search->lineHasText && search->linesLeft > 0) search->linesLeft--;
  if (isRecordLine(finder, "begin:")) {
    search->isInRecord = true;
    search->recordStart = search->lineStart;
  } else if (search->isInRecord && isRecordLine(finder, "end:")) {
    search->isInRecord = false;
    search->linesLeft = 0;
  }
  search->lineStart = search->position;
  search->lineHasText = false;
}

static void takeCharacter(Finder *finder, int32_t code, Buffers page) {
  Search *search = &finder->search;
  if (search->position - search->recordStart > MAX_RECORD_BYTES) search->isInRecord = false;
  if (code <= ' ' || code == NO_BREAK_SPACE)
    takeSpace(search, code);
  else
    takeVisible(finder, code);
  if (code == '\n') endLine(finder);
  if (!search->isInPassage) return;
  listUpToHere(finder, page);
  search->isInPassage = search->isInRecord || (search->linesLeft > 0 && search->position < search->passageEnd);
}

static bool wantsMore(const Finder *finder) {
  if (finder->search.position == MAX_TEXT_BYTES) return false;
  return !finder->listing.isFull || finder->search.mostWords < finder->words.count;
}

void findRestart(Finder *finder) {
  listingClear(&finder->listing);
  memset(&finder->search, 0, sizeof finder->search);
}

int32_t findWork(const Finder *finder) {
  return INSTRUCTIONS_PER_BYTE + wordsWork(&finder->words);
}

int32_t findBytes(void) {
  return sizeof(Finder);
}

int32_t findStart(Buffer block, Input words) {
  wordsStart(&((Finder *)block.bytes)->words, words);
  return 0;
}

int32_t findWrite(Buffer block, Input text, Buffers page) {
  Finder *finder = (Finder *)block.bytes;
  Search *search = &finder->search;
  for (int32_t at = 0; at < text.length && wantsMore(finder); at++) {
    uint8_t byte = text.bytes[at];
    finder->window[(uint32_t)search->position++ % WINDOW_BYTES] = byte;
    if (utf8IsContinuation(byte) && search->missingBytes > 0) {
      search->missingBytes--;
      search->code = search->code << 6 | (byte & 0x3f);
    } else {
      search->missingBytes = utf8LeadLength(byte) - 1;
      search->code = search->missingBytes ? byte & 0x3f >> search->missingBytes : byte;
    }
    if (search->missingBytes == 0) takeCharacter(finder, search->code, page);
  }
  return wantsMore(finder);
}

int32_t findEnd(Buffer block, Buffers page) {
  Finder *finder = (Finder *)block.bytes;
  listingEnd(&finder->listing, page, finder->search.position);
  return 0;
}
