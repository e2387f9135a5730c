// A case is a byte for the size of the pieces, a byte of options, and then the text.
#include "../../../core/json/json-reader.h"
#include "../../../core/json/json-escapes.h"
#include "../../../core/json/json-writer.h"
#include "support/fuzz.h"

enum { MOST_DEPTH = 8, WINDOW_BYTES = JSON_WHOLE_BYTES + 16, MOST_GROWTH = 6 };

typedef struct {
  JsonKind end;
  uint32_t position;
  Buffer json;
} Outcome;

static void append(Outcome *outcome, JsonWriter *writer, JsonToken token) {
  do outcome->json.length += jsonWrite(writer, &token, outcome->json.bytes + outcome->json.length, JSON_LEAST_ROOM + 3);
  while (token.length);
}

// Reads the text in pieces, and writes it again. The container in which token number `skipAt` lies is skipped.
static Outcome rewrite(Input text, int32_t pieceBytes, bool takesMany, int32_t skipAt) {
  Buffer state = newBuffer(sizeof(JsonReader) + MOST_DEPTH * sizeof(uint32_t)), window = newBuffer(WINDOW_BYTES);
  JsonReader *reader = (JsonReader *)state.bytes;
  *reader = (JsonReader){.mostDepth = MOST_DEPTH, .takesMany = takesMany};
  JsonWriter writer = {0};
  Outcome outcome = {.json = {malloc((size_t)(MOST_GROWTH * text.length + 2 * JSON_LEAST_ROOM)), 0}};
  int32_t taken = 0, whole = 0;
  while ((outcome.end = jsonNext(reader, window.bytes)) < JSON_DONE) {
    if (outcome.end == JSON_MORE) {
      int32_t count = smaller(smaller(pieceBytes, text.length - taken), WINDOW_BYTES - reader->filled);
      CHECK(reader->filled < WINDOW_BYTES);
      memcpy(window.bytes + reader->filled, text.bytes + taken, (size_t)count);
      reader->filled += count;
      taken += count;
      reader->isEnded = !count;
      continue;
    }
    Buffer token = copyOf(window.bytes + reader->start, reader->end - reader->start);
    int32_t length = jsonUnescape(token);
    CHECK(length == token.length || !reader->isPlain);
    append(&outcome, &writer, (JsonToken){outcome.end, token.bytes, length, reader->isPartial});
    free(token.bytes);
    if (reader->isPartial) continue;
    whole = outcome.json.length;
    if (!--skipAt) reader->skipped = reader->depth;
  }
  outcome.json.length = whole;
  outcome.position = reader->before + reader->at;
  free(state.bytes);
  free(window.bytes);
  return outcome;
}

static bool haveSameJson(Outcome a, Outcome b) {
  return a.json.length == b.json.length && !memcmp(a.json.bytes, b.json.bytes, (size_t)a.json.length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2) return 0;
  Input text = {data + 2, (int32_t)size - 2};
  bool takesMany = data[1] & 1;
  Outcome whole = rewrite(text, WINDOW_BYTES, takesMany, 0), split = rewrite(text, data[0] + 1, takesMany, 0);
  Outcome skipping = rewrite(text, data[0] + 1, takesMany, data[1] / 2);
  CHECK(whole.end == split.end && whole.position == split.position && haveSameJson(whole, split));
  CHECK(whole.end == skipping.end && whole.position == skipping.position);
  if (whole.end == JSON_DONE && !takesMany) {
    Outcome again = rewrite(asInput(whole.json), WINDOW_BYTES, false, 0);
    CHECK(again.end == JSON_DONE && haveSameJson(whole, again));
    free(again.json.bytes);
  }
  free(whole.json.bytes);
  free(split.json.bytes);
  free(skipping.json.bytes);
  return 0;
}
