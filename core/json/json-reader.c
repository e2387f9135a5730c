#include "json-reader.h"
#include "json-escapes.h"

typedef enum {
  // Between tokens: what has to come next.
  EXPECT_VALUE,
  EXPECT_FIRST_VALUE,
  EXPECT_NAME,
  EXPECT_FIRST_NAME,
  EXPECT_COLON,
  AFTER_VALUE,
  // Inside a name or string.
  IN_TEXT,
  IN_ESCAPE,
  IN_HEX_DIGITS,
  // Inside a literal or number, which cannot end here.
  IN_LITERAL,
  AFTER_MINUS,
  AFTER_POINT,
  AFTER_E,
  AFTER_EXPONENT_SIGN,
  // The same, where it can.
  AFTER_LITERAL,
  AFTER_ZERO,
  IN_WHOLE_PART,
  IN_FRACTION,
  IN_EXPONENT,
} State;

// What the functions below give when a byte has completed no token.
#define READ_ON JSON_MORE

static uint32_t *levelsOf(JsonReader *reader) {
  return (uint32_t *)(reader + 1);
}

static bool isSpace(uint8_t byte) {
  return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

const char *jsonLiteral(JsonKind kind) {
  return kind == JSON_TRUE ? "true" : kind == JSON_FALSE ? "false" : "null";
}

static JsonKind enter(JsonReader *reader, State state) {
  reader->state = state;
  return READ_ON;
}

static State stateAfterValue(const JsonReader *reader) {
  return reader->depth || !reader->takesMany ? AFTER_VALUE : EXPECT_VALUE;
}

// The token's first byte has just been read.
static void beginToken(JsonReader *reader, JsonKind kind, State state) {
  reader->kind = kind;
  reader->state = state;
  reader->tokenAt = reader->before + reader->at - 1;
  reader->start = reader->at - (state != IN_TEXT);
  reader->isPlain = true;
  reader->progress = 1;
}

static JsonKind endToken(JsonReader *reader, int32_t end) {
  reader->end = end;
  reader->state = reader->kind == JSON_NAME ? EXPECT_COLON : stateAfterValue(reader);
  return reader->kind;
}

static JsonKind openContainer(JsonReader *reader, bool isArray) {
  if (reader->depth == reader->mostDepth) return JSON_TOO_DEEP;
  levelsOf(reader)[reader->depth++] = isArray;
  beginToken(reader, isArray ? JSON_ARRAY : JSON_OBJECT, isArray ? EXPECT_FIRST_VALUE : EXPECT_FIRST_NAME);
  reader->end = reader->at;
  return reader->kind;
}

static JsonKind closeContainer(JsonReader *reader, uint8_t byte) {
  uint32_t level = levelsOf(reader)[reader->depth - 1];
  if (byte != (jsonIsArray(level) ? ']' : '}')) return JSON_UNEXPECTED;
  reader->count = reader->state == AFTER_VALUE ? level / 2 + 1 : 0;
  if (--reader->depth < reader->skipped) reader->skipped = 0;
  beginToken(reader, JSON_END, AFTER_VALUE);
  return endToken(reader, reader->at);
}

static JsonKind beginValue(JsonReader *reader, uint8_t byte) {
  if (byte == '"')
    beginToken(reader, JSON_STRING, IN_TEXT);
  else if (isAsciiDigit(byte))
    beginToken(reader, JSON_NUMBER, byte == '0' ? AFTER_ZERO : IN_WHOLE_PART);
  else if (byte == '-')
    beginToken(reader, JSON_NUMBER, AFTER_MINUS);
  else if (byte == '[' || byte == '{')
    return openContainer(reader, byte == '[');
  else if (byte == 't')
    beginToken(reader, JSON_TRUE, IN_LITERAL);
  else if (byte == 'f')
    beginToken(reader, JSON_FALSE, IN_LITERAL);
  else if (byte == 'n')
    beginToken(reader, JSON_NULL, IN_LITERAL);
  else
    return reader->state == EXPECT_FIRST_VALUE ? closeContainer(reader, byte) : JSON_UNEXPECTED;
  return READ_ON;
}

static JsonKind readBetweenTokens(JsonReader *reader, uint8_t byte) {
  State state = reader->state;
  if (byte == '\n' || byte == '\r') {
    reader->spansLines |= reader->depth > 0;
    return READ_ON;
  }
  if (state <= EXPECT_FIRST_VALUE) return beginValue(reader, byte);
  if (state == EXPECT_COLON) return byte == ':' ? enter(reader, EXPECT_VALUE) : JSON_UNEXPECTED;
  if (state != AFTER_VALUE && byte == '"') {
    beginToken(reader, JSON_NAME, IN_TEXT);
    return READ_ON;
  }
  if (state == EXPECT_NAME || !reader->depth) return JSON_UNEXPECTED;
  if (state != AFTER_VALUE || byte != ',') return closeContainer(reader, byte);
  uint32_t level = levelsOf(reader)[reader->depth - 1] += 2;
  return enter(reader, jsonIsArray(level) ? EXPECT_VALUE : EXPECT_NAME);
}

static JsonKind readInText(JsonReader *reader, uint8_t byte) {
  if (reader->state == IN_TEXT) {
    if (byte == '"') return endToken(reader, reader->at - 1);
    reader->isPlain = false;
    return byte < ' ' ? JSON_UNEXPECTED : enter(reader, byte == '\\' ? IN_ESCAPE : IN_TEXT);
  }
  if (reader->state == IN_HEX_DIGITS) {
    return hexValue(byte) < 0 ? JSON_UNEXPECTED : enter(reader, ++reader->progress < 4 ? IN_HEX_DIGITS : IN_TEXT);
  }
  reader->progress = 0;
  if (byte == 'u') return enter(reader, IN_HEX_DIGITS);
  return jsonEscapedByte(byte) ? enter(reader, IN_TEXT) : JSON_UNEXPECTED;
}

static JsonKind readDigit(JsonReader *reader, uint8_t byte) {
  switch (reader->state) {
    case AFTER_MINUS: return enter(reader, byte == '0' ? AFTER_ZERO : IN_WHOLE_PART);
    case AFTER_POINT: return enter(reader, IN_FRACTION);
    case AFTER_E:
    case AFTER_EXPONENT_SIGN: return enter(reader, IN_EXPONENT);
    default: return reader->state >= IN_WHOLE_PART ? READ_ON : JSON_UNEXPECTED;
  }
}

static JsonKind readInWord(JsonReader *reader, uint8_t byte) {
  State state = reader->state;
  if (state == IN_LITERAL) {
    const char *rest = jsonLiteral(reader->kind) + reader->progress++;
    return byte == rest[0] ? enter(reader, rest[1] ? IN_LITERAL : AFTER_LITERAL) : JSON_UNEXPECTED;
  }
  if (isAsciiDigit(byte)) return readDigit(reader, byte);
  if (byte == '.' && (state == AFTER_ZERO || state == IN_WHOLE_PART)) return enter(reader, AFTER_POINT);
  if (asciiLower(byte) == 'e' && state >= AFTER_ZERO && state <= IN_FRACTION) return enter(reader, AFTER_E);
  if ((byte == '+' || byte == '-') && state == AFTER_E) return enter(reader, AFTER_EXPONENT_SIGN);
  if (state < AFTER_LITERAL || !(byte == ',' || byte == ']' || byte == '}' || isSpace(byte))) return JSON_UNEXPECTED;
  // Only the byte after a word ends it, and that byte is read again.
  return endToken(reader, --reader->at);
}

// Passes over the bytes that change nothing in this state, which are most of a document.
static const uint8_t *skipRun(State state, const uint8_t *next, const uint8_t *end) {
  if (state == IN_TEXT) {
    while (next < end && (int8_t)*next >= ' ' && *next != '"' && *next != '\\') next++;
  } else if (state <= AFTER_VALUE) {
    while (next < end && (*next == ' ' || *next == '\t')) next++;
  } else if (state >= IN_WHOLE_PART) {
    while (next < end && isAsciiDigit(*next)) next++;
  }
  return next;
}

static JsonKind endInput(JsonReader *reader) {
  if (reader->depth) return JSON_CUT_SHORT;
  if (reader->state == stateAfterValue(reader)) return JSON_DONE;
  if (reader->state == EXPECT_VALUE) return JSON_EMPTY;
  return reader->state >= AFTER_LITERAL ? endToken(reader, reader->at) : JSON_CUT_SHORT;
}

// Moves an unfinished token to the start of the window, or gives a piece of it if it is long.
static JsonKind makeRoom(JsonReader *reader, uint8_t *window) {
  int32_t from = reader->state >= IN_TEXT && !reader->skipped ? reader->start : reader->filled;
  int32_t kept = reader->filled - from;
  if (kept > JSON_WHOLE_BYTES) {
    reader->isPartial = true;
    reader->end = from + jsonDecodableLength(window + from, kept);
    return reader->kind;
  }
  if (from) memmove(window, window + from, kept);
  reader->before += from;
  reader->start = 0;
  reader->at = reader->filled = kept;
  return JSON_MORE;
}

JsonKind jsonNext(JsonReader *reader, uint8_t *window) {
  if (reader->isPartial) reader->start = reader->end;
  reader->isPartial = false;
  const uint8_t *end = window + reader->filled;
  for (const uint8_t *next; (next = skipRun(reader->state, window + reader->at, end)) < end;) {
    reader->at = (int32_t)(next + 1 - window);
    JsonKind found = reader->state < IN_TEXT      ? readBetweenTokens(reader, *next)
                     : reader->state < IN_LITERAL ? readInText(reader, *next)
                                                  : readInWord(reader, *next);
    if (found > JSON_DONE || (found != READ_ON && !reader->skipped)) return found;
  }
  reader->at = reader->filled;
  return reader->isEnded ? endInput(reader) : makeRoom(reader, window);
}
