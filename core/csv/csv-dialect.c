#include "csv-dialect.h"

#include "csv-cells.h"

#define MAX_SAMPLE_ROWS 32

// In the order of preference: commas stand inside cells most often.
static const uint8_t SEPARATORS[] = {'\t', ';', ','};

typedef struct {
  uint16_t start;
  uint16_t lineBreaks;
  uint16_t cells;
  // The cells that have text.
  uint16_t filled;
  bool hasNumber;
  bool beginsEmpty;
} Row;

// The first rows that have text, as one separator cuts them.
typedef struct {
  Row rows[MAX_SAMPLE_ROWS];
  int32_t count;
  // The usual number of cells, how many rows have it, and the most that have text in one of those.
  int32_t width;
  int32_t matching;
  int32_t filled;
  bool hasStrayQuote;
} Sample;

static void cutRows(Sample *sample, const uint8_t *bytes, int32_t at, int32_t length, bool isWhole, uint8_t separator) {
  CsvCells cells = {.separator = separator};
  Row row = {.start = (uint16_t)at};
  bool hasText = false, isNumber = false;
  sample->count = 0;
  for (; at <= length && sample->count < MAX_SAMPLE_ROWS; at++) {
    // A row that the sample cuts off says little, and counts only where there is little else.
    if (at == length && !isWhole && sample->count > 1) break;
    CsvEvent event = at < length ? csvTakeByte(&cells, bytes[at]) : CSV_ROW_END;
    if (event == CSV_TEXT) {
      isNumber = (isNumber || !hasText) && csvIsNumeric(cells.byte, !hasText);
      hasText = true;
    } else if (event != CSV_NOTHING) {
      if (!row.cells++) row.beginsEmpty = !hasText;
      row.filled += hasText;
      row.hasNumber |= isNumber;
      hasText = isNumber = false;
    }
    if (event != CSV_ROW_END) continue;
    if (row.filled) sample->rows[sample->count++] = row;
    bool isTwoBytes = at + 1 < length && bytes[at] == '\r' && bytes[at + 1] == '\n';
    row = (Row){.start = (uint16_t)(at + 1 + isTwoBytes), .lineBreaks = (uint16_t)cells.lineBreaks};
  }
  sample->hasStrayQuote = cells.hasStrayQuote;
}

// Wide rows weigh more, so that a few rows of data outweigh a longer list of details above them.
static void findWidth(Sample *sample) {
  int32_t best = 0;
  sample->width = sample->matching = sample->filled = 0;
  for (const Row *row = sample->rows, *end = row + sample->count; row < end; row++) {
    int32_t matching = 0, filled = 0;
    for (const Row *other = row; other < end; other++) {
      if (other->cells != row->cells) continue;
      matching++;
      if (other->filled > filled) filled = other->filled;
    }
    int32_t weight = row->cells * (matching - 1);
    if (weight < best || (weight == best && row->cells < sample->width)) continue;
    best = weight;
    sample->width = row->cells;
    sample->matching = matching;
    sample->filled = filled;
  }
}

static bool isMostlyFilled(const Sample *sample, const Row *row) {
  return 2 * row->filled > sample->filled;
}

// `row` is not the last.
static bool isHeader(const Sample *sample, const Row *row) {
  const Row *next = row + 1;
  bool isWide = row->cells >= sample->width;
  if (!isMostlyFilled(sample, row)) {
    // A header that lacks many names still stands right above data.
    return isWide && (row->filled > 1 || row->beginsEmpty) && isMostlyFilled(sample, next) && next->hasNumber;
  }
  // A title or a detail with a separator in it is narrower than a full row of words that follows.
  while (next + 1 < sample->rows + sample->count && next->cells < sample->width) next++;
  return isWide || next->filled < sample->filled || next->hasNumber;
}

static int32_t lineEnd(const uint8_t *bytes, int32_t at, int32_t length) {
  while (at < length && bytes[at] != '\n' && bytes[at] != '\r') at++;
  if (at + 1 < length && bytes[at] == '\r' && bytes[at + 1] == '\n') at++;
  return at < length ? at + 1 : length;
}

// What a first line such as `sep=;` names, or zero.
static uint8_t declaredSeparator(const uint8_t *bytes, int32_t length) {
  int32_t at = length && bytes[0] == '"';
  if (at + 5 > length || bytes[at + 3] != '=') return 0;
  bool isNamed = asciiLower(bytes[at]) == 's' && asciiLower(bytes[at + 1]) == 'e' && asciiLower(bytes[at + 2]) == 'p';
  uint8_t separator = bytes[at + 4];
  return isNamed && (separator == '\t' || (separator >= ' ' && separator < 0x7f)) ? separator : 0;
}

CsvDialect csvFindDialect(const uint8_t *bytes, int32_t length, bool isWhole) {
  Sample sample;
  uint8_t declared = declaredSeparator(bytes, length);
  int32_t start = declared ? lineEnd(bytes, 0, length) : 0;
  CsvDialect dialect = {.separator = declared ? declared : CSV_NO_SEPARATOR, .headerStart = start};
  for (int32_t index = 0, best = 0, widest = 1; !declared && index < COUNT_OF(SEPARATORS); index++) {
    cutRows(&sample, bytes, start, length, isWhole, SEPARATORS[index]);
    findWidth(&sample);
    if (sample.width < 2 || sample.matching < best) continue;
    dialect.isAmbiguous = sample.matching == best && best > 1;
    if (sample.matching == best && (best > 1 || sample.width <= widest)) continue;
    best = sample.matching;
    widest = sample.width;
    dialect.separator = SEPARATORS[index];
  }
  cutRows(&sample, bytes, start, length, isWhole, dialect.separator);
  findWidth(&sample);
  dialect.lineBreaks = declared != 0;
  dialect.isEvident = declared || (sample.filled > 1 && sample.matching > 1 && 2 * sample.matching >= sample.count &&
                                   !sample.hasStrayQuote);
  if (!sample.count) return dialect;
  const Row *header = sample.rows;
  while (header + 1 < sample.rows + sample.count && !isHeader(&sample, header)) header++;
  dialect.headerStart = header->start;
  dialect.lineBreaks += header->lineBreaks;
  dialect.hasTitle = header > sample.rows;
  return dialect;
}

// A header or a row may begin with `#` too, as in `#,name` and `#12,open`.
static bool isComment(const uint8_t *bytes, int32_t at, int32_t length) {
  return at + 1 < length && bytes[at] == '#' && (bytes[at + 1] <= ' ' || bytes[at + 1] == '#') && bytes[at + 1] != '\t';
}

int32_t csvSkipComments(const uint8_t *bytes, int32_t length, uint32_t *lineBreaks) {
  int32_t at = 0;
  while (isComment(bytes, at, length)) {
    int32_t next = lineEnd(bytes, at, length);
    if (!isComment(bytes, next, length)) break;
    at = next;
    ++*lineBreaks;
  }
  return at;
}
