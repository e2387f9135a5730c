// A case is four bytes that choose a mode and a language, a piece's size, the fuel and the page, and then a document. If the mode is a
// selector, the document's first line is the selector, as its compiler writes it. The document is read twice, whole and
// in pieces with the block moved at each entry, and the answers have to be the same.
#include "../../../core/base/base-scan.h"
#include "../../../core/markup/markup-reader.h"
#include "support/fuzz.h"

enum { SETTINGS_BYTES = 4, MODE_COUNT = MODE_SITEMAP + 1, PAGE_BLOCKS = 3, REPEAT_MARK = 0xff, REPEATS = 40 };

typedef struct {
  Mode mode;
  Language language;
  Span document, selector;
  int32_t offset, capacity;
} Case;

static void checkText(Span text) {
  CHECK(scanUtf8End(text, 0) == text.length);
}

static uint32_t digestOf(uint32_t digest, Span text) {
  for (int32_t at = 0; at < text.length; at++) digest = digest * 31 + text.bytes[at];
  return digest * 31 + (uint32_t)text.length;
}

// Plays the script's part, with answers that depend on the gift alone.
static uint32_t serve(Buffer block, int32_t part, uint32_t digest) {
  const Step *step = (const Step *)block.bytes;
  CHECK(isWithin(step->givenAt, step->givenLength, block.length));
  Span gift = {block.bytes + step->givenAt, step->givenLength};
  checkText(gift);
  digest = digestOf(digest + (uint32_t)part, gift);
  if (part >= PART_REFERENCE && part <= PART_BASE) {
    markupAnswer(block, part, gift.length % 3 ? SPAN("http://b.test:81/c/(d)") : SPAN(""), gift.length % 7 == 0);
  }
  return digest;
}

static uint32_t digestOfPage(uint32_t digest, const Reader *reader, const Buffer *page) {
  CHECK(isWithin(0, reader->size, reader->capacity));
  Buffer text = newBuffer(reader->size);
  for (int32_t at = 0; at < text.length; at++) text.bytes[at] = page[at / PAGE_BLOCK_BYTES].bytes[at % PAGE_BLOCK_BYTES];
  if (reader->offset == 0 && !reader->isFull) checkText(asInput(text));
  digest = digestOf(digest + (uint32_t)reader->isFull, asInput(text));
  free(text.bytes);
  return digest;
}

static uint32_t readCase(const Case *it, int32_t pieceBytes, int32_t fuel, bool moves) {
  Buffer block = newBuffer(markupBytes(it->mode)), page[PAGE_BLOCKS];
  for (int32_t index = 0; index < PAGE_BLOCKS; index++) {
    page[index] = newBuffer(larger(0, smaller(PAGE_BLOCK_BYTES, it->capacity - index * PAGE_BLOCK_BYTES)));
  }
  ((Reader *)block.bytes)->offset = it->offset;
  ((Reader *)block.bytes)->capacity = it->capacity;
  markupStart(block, it->mode, it->language, SPAN("https://a.test/b/c"));
  uint32_t digest = 0;
  for (int32_t at = 0, status = STEP_INPUT; status != STEP_DONE;) {
    Buffer piece = copyOf(it->document.bytes + at, smaller(pieceBytes, it->document.length - at));
    bool isEnded = at + piece.length == it->document.length;
    status = markupStep(block, asInput(piece), isEnded, fuel, (Buffers){page, PAGE_BLOCKS}, it->selector, (Buffer){0});
    int32_t taken = ((const Step *)block.bytes)->taken;
    CHECK(status == STEP_INPUT ? taken == piece.length && !isEnded : taken <= piece.length);
    at += taken;
    if (status >= STEP_OWN) digest = serve(block, status - STEP_OWN, digest);
    free(piece.bytes);
    if (!moves) continue;
    Buffer moved = copyOf(block.bytes, block.length);
    free(block.bytes);
    block = moved;
  }
  digest = digestOfPage(digest, (const Reader *)block.bytes, page);
  for (int32_t index = 0; index < PAGE_BLOCKS; index++) free(page[index].bytes);
  free(block.bytes);
  return digest;
}

// A reader is given only UTF-8. What stands between two REPEAT_MARKs is repeated, so that a short case reaches the bounds.
static Buffer toDocument(Span text) {
  Buffer document = newBuffer(text.length * REPEATS + 1);
  int32_t length = 0, start = -1;
  for (int32_t at = 0, size; at < text.length; at += larger(size, 1)) {
    size = utf8ValidLength(text.bytes + at, text.length - at);
    memcpy(document.bytes + length, text.bytes + at, (size_t)size);
    length += size;
    if (text.bytes[at] != REPEAT_MARK) continue;
    for (int32_t end = length; start >= 0 && length < start + (end - start) * REPEATS; length++) {
      document.bytes[length] = document.bytes[length - (end - start)];
    }
    start = start < 0 ? length : -1;
  }
  return (Buffer){document.bytes, length};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < SETTINGS_BYTES) return 0;
  Span text = {data + SETTINGS_BYTES, (int32_t)size - SETTINGS_BYTES};
  Case it = {.mode = data[0] % MODE_COUNT, .offset = data[3] & 1 ? data[3] : 0};
  // The modes that lay a page out are never given XML.
  it.language = data[0] / MODE_COUNT % (it.mode <= MODE_ARTICLE ? LANGUAGE_XML : LANGUAGE_PLAIN);
  it.capacity = data[3] & 2 ? data[3] * 9 : PAGE_BLOCKS * PAGE_BLOCK_BYTES;
  int32_t lineLength = it.mode == MODE_SELECTOR ? spanFind(text, SPAN("\n")) + 1 : 0;
  Buffer selector = copyOf(text.bytes, lineLength), document = toDocument(spanFrom(text, lineLength));
  if (lineLength > 0) selector.bytes[lineLength - 1] = 0;
  it.selector = asInput(selector);
  it.document = asInput(document);
  int32_t pieceBytes = 1 + data[1] + document.length / 256;
  CHECK(readCase(&it, document.length, INT32_MAX, false) == readCase(&it, pieceBytes, 1 + data[2] * 400, true));
  free(selector.bytes);
  free(document.bytes);
  return 0;
}
