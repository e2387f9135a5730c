// A case is a byte that picks the filter, one for the size of the pieces and the fuel, one for the size of the heap,
// the page's offset and the patience, and then the documents. FILTERS, in the environment, has a line for each compiled filter: its plan,
// whether it gives many outputs, and its image in hexadecimal.
#include "../../../core/jq/jq-compiler.h"
#include "../../../core/jq/jq-errors.h"
#include "../../../core/jq/jq-reader.h"
#include "support/stage.h"

enum { MOST_FILTERS = 256, LEAST_FREE_BYTES = 1024, ROOM = 200, TURN_FUEL = 100000, MOST_WORK = 3000000 };

typedef struct {
  int plan, givesMany;
  Buffer image;
} Filter;

typedef struct {
  int32_t offset, patience;
} Page;

static Filter filters[MOST_FILTERS];
static int32_t filterCount;

static void readFilters(const char *line) {
  for (int skipped; *line; line++) {
    Filter *filter = &filters[filterCount++];
    CHECK(filterCount <= MOST_FILTERS && sscanf(line, "%d %d %n", &filter->plan, &filter->givesMany, &skipped) == 2);
    line += skipped;
    filter->image = newBuffer((int32_t)strcspn(line, "\n") / 2);
    for (int32_t at = 0; at < filter->image.length; at++, line += 2) {
      filter->image.bytes[at] = (uint8_t)(hexValue(line[0]) << 4 | hexValue(line[1]));
    }
  }
}

static void showFailure(Buffer heap) {
  Buffer text = newBuffer(JQ_MAX_EXCERPT_BYTES);
  Jq failed = *(Jq *)heap.bytes;
  jqNameBuiltin(heap, text);
  for (int at = 0; at < 2; at++) {
    if (failed.subjects[at]) jqShowValue(heap, failed.subjects[at], text);
  }
  free(text.bytes);
}

static bool isFailure(int32_t status) {
  return status == JQ_STATUS_NOT_JSON || status == JQ_STATUS_FAILED;
}

// Gives the last status. A run that takes long is given up, as a deadline would end it.
static int32_t run(const Filter *filter, Feed feed, int32_t fuel, int32_t freeBytes, Page page, Buffer *answer) {
  Buffer block = newBuffer(JQ_READER_BYTES), heap = newBuffer(filter->image.length * 9 / 8 + freeBytes);
  memcpy(heap.bytes, filter->image.bytes, (size_t)filter->image.length);
  jqStart(block, heap, filter->plan, filter->givesMany, page.offset, page.patience, page.patience);
  int32_t status = STEP_FUEL;
  for (int32_t work = 0; work < MOST_WORK; work += fuel - ((Step *)block.bytes)->fuel) {
    status = jqStep(block, nextPiece(&feed), isLastPiece(&feed), fuel, heap, ROOM);
    int32_t before = answer->length;
    finishStep(&feed, block, answer);
    if (status != JQ_STATUS_GIVES) answer->length = status == JQ_STATUS_STARTS_OVER ? 0 : before;
    const Jq *jq = (const Jq *)heap.bytes;
    CHECK(jq->floor <= jq->top && jq->top <= jq->stack && jq->stack <= jq->end);
    if (status == STEP_DONE || status == JQ_STATUS_TRAILED || isFailure(status)) break;
    if (status != STEP_INPUT && work % 8 == 0) moveBlock(work % 16 ? &block : &heap);
  }
  // The filter itself never changes.
  int32_t wordsAt = offsetof(Jq, words);
  CHECK(!memcmp(heap.bytes + wordsAt, filter->image.bytes + wordsAt, (size_t)(filter->image.length - wordsAt)));
  if (status == JQ_STATUS_FAILED) showFailure(heap);
  free(block.bytes);
  free(heap.bytes);
  return status;
}

// The answer may not depend on the pieces, on the pauses or on when garbage is collected.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!filterCount) readFilters(getenv("FILTERS"));
  if (size < 3) return 0;
  const Filter *filter = &filters[data[0] % filterCount];
  Input text = {data + 3, (int32_t)size - 3};
  // How far a reader with some patience gets depends on the pieces.
  Page page = {data[2] % 4, data[2] & 4 ? data[2] / 8 : -1};
  int32_t tight = LEAST_FREE_BYTES + data[2] * 8;
  Buffer whole = {0}, split = {0};
  int32_t status = run(filter, (Feed){text, text.length, 0}, TURN_FUEL, 16 * 1024, page, &whole);
  int32_t splitStatus = run(filter, (Feed){text, data[1] + 1, 0}, 1 + data[1] % 8 * 700, tight, page, &split);
  if (splitStatus == STEP_DONE && page.patience < 0) CHECK(status == STEP_DONE ? haveSameBytes(whole, split) : !isFailure(status));
  free(whole.bytes);
  free(split.bytes);
  return 0;
}
