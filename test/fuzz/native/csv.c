// Reads a table whole, and again in pieces with little fuel. Both have to give the same JSON, status and notes, and
// that JSON has to be an array of objects, in which every key of a row that fits its header is distinct.
//
// The first byte says whether it is labelled, and how long the pieces are. The second gives the fuel, and if it is
// 0xff, the rest is repeated beyond the sample.
#include "../../../core/csv/csv-reader.h"
#include "../../../core/json/json-reader.h"
#include "support/fuzz.h"

enum { MAX_JSON_BYTES = 1 << 14, MAX_KEYS = CSV_TEMPLATE_BYTES };

typedef struct {
  int32_t status, length;
  uint32_t notes[CSV_NOTE_COUNT];
  uint8_t json[MAX_JSON_BYTES + CSV_SAMPLE_BYTES];
} Outcome;

static void readTable(Outcome *outcome, Input text, bool isLabelled, int32_t pieceBytes, int32_t fuel) {
  Buffer block = newBuffer(csvBlockBytes());
  CsvReader *reader = (CsvReader *)block.bytes;
  reader->isLabelled = isLabelled;
  outcome->length = 0;
  int32_t at = 0;
  do {
    int32_t length = smaller(pieceBytes, text.length - at);
    outcome->status = csvStep(block, (Input){text.bytes + at, length}, at + length == text.length, fuel);
    Step step = reader->step;
    CHECK(isWithin(0, step.taken, length) && isWithin(step.givenAt, step.givenLength, block.length));
    CHECK(outcome->status != STEP_INPUT || step.taken == length);
    CHECK(step.givenLength <= (outcome->status == CSV_NO_TABLE ? CSV_SAMPLE_BYTES : CSV_OUTPUT_BYTES));
    memcpy(outcome->json + outcome->length, block.bytes + step.givenAt, (size_t)step.givenLength);
    outcome->length += step.givenLength;
    at += step.taken;
  } while (outcome->status < STEP_DONE && outcome->length < MAX_JSON_BYTES);
  memcpy(outcome->notes, reader->notes, sizeof outcome->notes);
  free(block.bytes);
}

static void checkRows(Outcome *outcome) {
  DeepJsonReader deep = {.reader = {.mostDepth = 2, .filled = outcome->length, .isEnded = true}};
  JsonReader *reader = &deep.reader;
  static Input keys[MAX_KEYS];
  int32_t keyCount = 0, rows = 0;
  CHECK(jsonNext(reader, outcome->json) == JSON_ARRAY);
  for (JsonKind kind; (kind = jsonNext(reader, outcome->json)) != JSON_DONE;) {
    CHECK(kind == JSON_OBJECT || kind == JSON_NAME || kind == JSON_STRING || kind == JSON_END);
    rows += kind == JSON_OBJECT;
    if (kind != JSON_NAME || rows > 1 || outcome->notes[CSV_NOTE_LONG_ROW]) continue;
    Input key = {outcome->json + reader->start, reader->end - reader->start};
    for (int32_t at = 0; at < keyCount; at++)
      CHECK(keys[at].length != key.length || memcmp(keys[at].bytes, key.bytes, (size_t)key.length));
    keys[keyCount++] = key;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 3) return 0;
  int32_t length = (int32_t)size - 2;
  Buffer text = newBuffer(data[1] < 0xff ? length : CSV_TEMPLATE_BYTES);
  for (int32_t at = 0; at < text.length; at++) text.bytes[at] = data[2 + at % length];
  static Outcome whole, split;
  readTable(&whole, (Input){text.bytes, text.length}, data[0] & 1, text.length, INT32_MAX);
  readTable(&split, (Input){text.bytes, text.length}, data[0] & 1, 1 + data[0] / 2, 1 + 8 * data[1]);
  free(text.bytes);
  CHECK(!memcmp(whole.json, split.json, (size_t)smaller(whole.length, split.length)));
  if (larger(whole.length, split.length) >= MAX_JSON_BYTES) return 0;
  CHECK(whole.status == split.status && whole.length == split.length);
  CHECK(!memcmp(whole.notes, split.notes, sizeof whole.notes));
  if (whole.status == STEP_DONE) checkRows(&whole);
  return 0;
}
