#include "csv-reader.h"
#include "../jq/jq-numbers.h"
#include "../jq/jq-strings.h"
#include "../json/json-escapes.h"
#include "csv-dialect.h"

typedef enum { SAMPLING, IN_HEADER, IN_ROWS, OVERFLOWED } Phase;

// No move writes more than this.
enum { MOVE_BYTES = 48 };
// That of the FNV hash.
#define HASH_FACTOR 16777619u
enum { MOVE_WORK = 70, COPY_WORK = 8, DIALECT_WORK_PER_BYTE = 250 };

static const char TOTAL_WORDS[] = "totals\0total\0subtotal\0grand total\0summe\0sum\0gesamt\0";

static void note(CsvReader *reader, CsvNote kind) {
  if (!reader->notes[kind]) reader->notes[kind] = reader->line;
}

// The header goes to the template, and rows to the output.
static void put(CsvReader *reader, uint8_t byte) {
  if (reader->phase == IN_ROWS)
    reader->output[reader->step.givenLength++] = byte;
  else if (reader->templateLength < CSV_TEMPLATE_BYTES)
    reader->template[reader->templateLength++] = byte;
  else
    reader->phase = OVERFLOWED;
}

static void putBytes(CsvReader *reader, const uint8_t *bytes, int32_t length) {
  for (int32_t at = 0; at < length; at++) put(reader, bytes[at]);
}

static void putText(CsvReader *reader, const char *text) {
  while (*text) put(reader, (uint8_t)*text++);
}

static void putEscaped(CsvReader *reader, uint8_t byte) {
  uint8_t escape[JSON_MAX_ESCAPE_BYTES];
  if (byte >= ' ' && byte != '"' && byte != '\\')
    put(reader, byte);
  else
    putBytes(reader, escape, jsonEscape(byte, escape));
}

static void putColumnNumber(CsvReader *reader) {
  uint8_t digits[JQ_MAX_INTEGER_BYTES];
  put(reader, '_');
  putBytes(reader, digits, jqSpellInteger(reader->opened, digits));
}

// Whether the name at the template's end is that of an earlier column.
static bool isNameTaken(CsvReader *reader) {
  const uint8_t *template = reader->template, *name = template + reader->templateAt;
  int32_t length = reader->templateLength - reader->templateAt;
  stepSpend(&reader->step, 2 * COPY_WORK * reader->templateLength);
  // Three bytes stand before each name, and three between it and its zero.
  for (int32_t at = 0, start = 3; at < reader->templateAt; at++) {
    if (template[at]) continue;
    if (at - 3 - start == length && !memcmp(template + start, name, (size_t)length)) return true;
    start = at + 4;
  }
  return false;
}

// A name that is empty or taken gets its column's number, so that no cell is lost.
static void endName(CsvReader *reader) {
  bool isEmpty = reader->templateLength == reader->templateAt;
  if (isEmpty) putText(reader, "column");
  for (; reader->phase == IN_HEADER && (isEmpty || isNameTaken(reader)); isEmpty = false) {
    putColumnNumber(reader);
    note(reader, CSV_NOTE_RENAMED_COLUMN);
  }
  putBytes(reader, (const uint8_t *)"\":\"", 4);
}

static void openName(CsvReader *reader) {
  if (reader->opened) endName(reader);
  putText(reader, reader->opened++ ? "\",\"" : ",{\"");
  reader->templateAt = reader->templateLength;
}

// Copies a piece of the template, which may not reach the next value yet.
static void openMember(CsvReader *reader) {
  if (reader->opened >= reader->width) {
    note(reader, CSV_NOTE_LONG_ROW);
    reader->opened = reader->wanted;
    putText(reader, "\",\"column");
    putColumnNumber(reader);
    putText(reader, "\":\"");
    return;
  }
  // The first row has no comma before it.
  if (!reader->rows && !reader->templateAt) reader->templateAt = 1;
  const uint8_t *from = reader->template + reader->templateAt;
  uint8_t *to = reader->output + reader->step.givenLength;
  int32_t count = 0;
  for (; count < MOVE_BYTES && from[count]; count++) to[count] = from[count];
  stepSpend(&reader->step, COPY_WORK * count);
  reader->step.givenLength += count;
  reader->opened += !from[count];
  reader->templateAt += count + !from[count];
}

// Such as 1.234, which is over a thousand where decimals follow a comma. Commas separate no cells there.
static bool hasThousandsPoint(const CsvReader *reader) {
  const uint8_t *text = reader->cellStart;
  int32_t first = *text == '-', point = reader->cellLength - 4;
  if (!reader->isNumber || point <= first || point > first + 3 || text[first] == '0') return false;
  for (int32_t at = first; at < reader->cellLength; at++) {
    if (at == point ? text[at] != '.' : !isAsciiDigit(text[at])) return false;
  }
  return true;
}

static bool namesTotal(const CsvReader *reader) {
  int32_t end = 0;
  return jqFindWord(TOTAL_WORDS, reader->cellStart, reader->cellLength, &end) >= 0 &&
         (end == reader->cellLength || reader->cellStart[end] == ' ' || reader->cellStart[end] == ':');
}

static void endCell(CsvReader *reader) {
  if (reader->cells.hasStrayQuote) note(reader, CSV_NOTE_STRAY_QUOTE);
  if (reader->cellLength && reader->phase == IN_HEADER) {
    if (reader->isNumber) note(reader, CSV_NOTE_NUMBER_IN_HEADER);
  } else if (reader->cellLength) {
    reader->rowHasNumber |= reader->isNumber;
    if (reader->cells.separator != ',' && hasThousandsPoint(reader)) note(reader, CSV_NOTE_THOUSANDS_POINT);
    if (reader->isFirstWithText && !reader->isNumber) {
      stepSpend(&reader->step, 10 * MOVE_WORK);
      if (namesTotal(reader)) note(reader, CSV_NOTE_TOTAL);
    }
  }
  reader->cellLength = 0;
  reader->column++;
}

static void endRow(CsvReader *reader) {
  if (reader->opened && reader->phase == IN_HEADER) {
    endName(reader);
    if (reader->phase == OVERFLOWED) return;
    reader->phase = IN_ROWS;
    reader->width = reader->opened;
    reader->headerHash = reader->rowHash;
    // The line break shows a filter that this is no line of NDJSON, whose end it would have to wait for.
    putText(reader, "[\n");
  } else if (reader->opened) {
    if (reader->column < reader->width) note(reader, CSV_NOTE_SHORT_ROW);
    if (reader->rowHash == reader->headerHash) note(reader, CSV_NOTE_REPEATED_HEADER);
    if (!reader->rows && !reader->rowHasNumber) reader->wordsOnlyLine = reader->line;
    if (++reader->rows == 2 && reader->rowHasNumber) reader->notes[CSV_NOTE_UNITS] = reader->wordsOnlyLine;
    putText(reader, "\"}");
  }
  reader->column = reader->opened = reader->wanted = reader->rowHash = 0;
  reader->templateAt = 0;
  reader->isEndingRow = reader->rowHasNumber = false;
  reader->line = reader->cells.lineBreaks + 1;
}

static void putCharacter(CsvReader *reader, uint8_t byte) {
  bool isFirst = !reader->cellLength;
  reader->isNumber = (isFirst || reader->isNumber) && csvIsNumeric(byte, isFirst);
  reader->rowHash = (reader->rowHash ^ byte) * HASH_FACTOR;
  if (reader->cellLength < CSV_CELL_START_BYTES) reader->cellStart[reader->cellLength++] = byte;
  putEscaped(reader, byte);
}

static void takeEvent(CsvReader *reader, CsvEvent event) {
  if (event == CSV_TEXT) {
    reader->holdsByte = true;
    reader->wanted = reader->column + 1;
    if (!reader->cellLength) reader->isFirstWithText = !reader->opened;
  } else if (event != CSV_NOTHING)
    endCell(reader);
  if (event != CSV_ROW_END) return;
  reader->isEndingRow = true;
  if (reader->opened && reader->opened < reader->width) reader->wanted = reader->width;
}

// Writes a little of what is owed for the last byte that was read, or gives false if nothing is.
static bool writeOwed(CsvReader *reader) {
  if (reader->opened < reader->wanted)
    (reader->phase == IN_HEADER ? openName : openMember)(reader);
  else if (reader->holdsByte && reader->cells.spaces) {
    reader->cells.spaces--;
    putCharacter(reader, ' ');
  } else if (reader->holdsByte) {
    reader->holdsByte = false;
    putCharacter(reader, reader->cells.byte);
  } else if (reader->isEndingRow)
    endRow(reader);
  else
    return false;
  return true;
}

static int32_t convert(CsvReader *reader, Input input, bool isEnded) {
  Step *step = &reader->step;
  stepGive(step, reader->output, 0);
  for (; stepHasFuel(step); stepSpend(step, MOVE_WORK)) {
    if (reader->phase == OVERFLOWED) return CSV_HEADER_TOO_LONG;
    if (step->givenLength > CSV_OUTPUT_BYTES - MOVE_BYTES) return STEP_ROOM;
    if (writeOwed(reader)) continue;
    bool isInSample = reader->sampleAt < reader->sampled;
    if (isInSample || step->taken < input.length) {
      uint8_t byte = isInSample ? reader->sample[reader->sampleAt++] : input.bytes[step->taken++];
      takeEvent(reader, csvTakeByte(&reader->cells, byte));
    } else if (!isEnded)
      return STEP_INPUT;
    else if (reader->cells.place == CSV_QUOTED)
      return step->givenLength ? STEP_ROOM : CSV_UNCLOSED_QUOTE;
    else if (reader->hasEnded) {
      if (reader->phase == IN_HEADER) return CSV_EMPTY;
      put(reader, ']');
      return STEP_DONE;
    } else {
      reader->hasEnded = true;
      takeEvent(reader, CSV_ROW_END);
    }
  }
  return STEP_FUEL;
}

// False until the sample is full or the text has ended. A long run of comments is dropped on the way.
static bool fillSample(CsvReader *reader, Input input, bool isEnded) {
  Step *step = &reader->step;
  for (;;) {
    int32_t count = smaller(input.length - step->taken, CSV_SAMPLE_BYTES - reader->sampled);
    if (count) memcpy(reader->sample + reader->sampled, input.bytes + step->taken, (size_t)count);
    step->taken += count;
    reader->sampled += count;
    if (reader->sampled < CSV_SAMPLE_BYTES && !isEnded) return false;
    int32_t skipped = csvSkipComments(reader->sample, reader->sampled, &reader->cells.lineBreaks);
    stepSpend(step, COPY_WORK * reader->sampled);
    if (!skipped) return true;
    reader->sampled -= skipped;
    memmove(reader->sample, reader->sample + skipped, (size_t)reader->sampled);
  }
}

int32_t csvBlockBytes(void) {
  return sizeof(CsvReader);
}

int32_t csvStep(Buffer block, Input input, int32_t isEnded, int32_t fuel) {
  CsvReader *reader = (CsvReader *)block.bytes;
  stepBegin(&reader->step, fuel);
  if (reader->phase == SAMPLING) {
    if (!fillSample(reader, input, isEnded)) return STEP_INPUT;
    CsvDialect dialect = csvFindDialect(reader->sample, reader->sampled, reader->sampled < CSV_SAMPLE_BYTES);
    stepSpend(&reader->step, DIALECT_WORK_PER_BYTE * reader->sampled);
    if (!reader->isLabelled && !dialect.isEvident) {
      stepGive(&reader->step, reader->sample, reader->sampled);
      return CSV_NO_TABLE;
    }
    bool hasComments = reader->cells.lineBreaks;
    reader->phase = IN_HEADER;
    reader->sampleAt = dialect.headerStart;
    reader->cells.separator = dialect.separator;
    reader->cells.lineBreaks += (uint32_t)dialect.lineBreaks;
    reader->line = reader->cells.lineBreaks + 1;
    if (hasComments || dialect.hasTitle) note(reader, CSV_NOTE_TITLE);
    if (dialect.isAmbiguous) note(reader, CSV_NOTE_AMBIGUOUS_SEPARATOR);
  }
  return convert(reader, input, isEnded);
}
