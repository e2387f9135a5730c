// A case is a byte for the size of the pieces and the fuel, and then the documents.
#include "../../../core/jq/jq-outline.h"
#include "../../../core/base/base-scan.h"
#include "support/stage.h"

static int32_t outline(Feed feed, int32_t fuel, Buffer *lines) {
  Buffer block = newBuffer(JQ_OUTLINE_BYTES);
  int32_t status;
  bool isEnded;
  jqOutlineStart(block);
  do {
    isEnded = isLastPiece(&feed);
    status = jqOutlineStep(block, nextPiece(&feed), isEnded, fuel);
    finishStep(&feed, block, lines);
    if (status == JQ_STATUS_GIVES) moveBlock(&block);
    CHECK(status != STEP_INPUT || !isEnded);
  } while (status != STEP_DONE && status != JQ_STATUS_NOT_JSON);
  free(block.bytes);
  return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 1) return 0;
  Input text = {data + 1, (int32_t)size - 1};
  Buffer whole = {0}, split = {0};
  int32_t status = outline((Feed){text, text.length, 0}, INT32_MAX, &whole);
  int32_t splitStatus = outline((Feed){text, data[0] + 1, 0}, 1 + data[0] % 8 * 400, &split);
  CHECK(status == splitStatus);
  if (status == STEP_DONE) CHECK(haveSameBytes(whole, split) && scanUtf8End(asInput(whole), 0) == whole.length);
  free(whole.bytes);
  free(split.bytes);
  return 0;
}
