#include "jq-outline.h"
#include "jq-numbers.h"
#include "jq-strings.h"

// Elements differ, so the first few of each array are merged. The rest are only counted.
#define SAMPLED_ELEMENTS 8
#define MAX_LISTED_KEYS 100
#define MAX_SAMPLE_CHARS 40
#define MAX_PATH_BYTES 200
#define MAX_LEVELS 12
// How much is remembered of the lines under one array, so as not to repeat them. The shortest is ".[]: null\n".
#define MAX_SEEN_BYTES 4096
#define MAX_SEEN_LINES (MAX_SEEN_BYTES / 10 + 1)
#define MAX_LINE_BYTES (MAX_PATH_BYTES + JQ_MAX_NUMBER_CHARS + 24)
#define OUTPUT_BYTES 1200
#define LINE_WORK 3000

typedef struct {
  bool isArray;
  uint8_t pathLength;
  uint8_t listed;
} Container;

typedef struct {
  JqTokens tokens;
  uint32_t documents;
  int32_t depth, openArrays;
  Container open[MAX_LEVELS + 1];
  int32_t pathLength; // Of the value that comes next.
  uint8_t path[MAX_PATH_BYTES + 16];
  int32_t seenBytes, seenCount;
  uint64_t seen[MAX_SEEN_LINES]; // The hash of each line's path and type.
  int32_t length;
  uint8_t output[OUTPUT_BYTES];
} Outline;

_Static_assert(sizeof(Outline) <= JQ_OUTLINE_BYTES, "the block holds the outline");

static void putBytes(Outline *outline, const uint8_t *bytes, int32_t length) {
  memcpy(outline->output + outline->length, bytes, length);
  outline->length += length;
}

static void put(Outline *outline, const char *text) {
  while (*text) outline->output[outline->length++] = *text++;
}

static void putCount(Outline *outline, uint32_t count) {
  uint32_t power = 1;
  while (count / power >= 10) power *= 10;
  for (; power; power /= 10) outline->output[outline->length++] = '0' + count / power % 10;
}

// FNV-1a.
static uint64_t hashOf(const uint8_t *bytes, int32_t length) {
  uint64_t hash = 0xcbf29ce484222325;
  for (int32_t at = 0; at < length; at++) hash = (hash ^ bytes[at]) * 0x100000001b3;
  return hash;
}

static bool hasSeenEnough(const Outline *outline) {
  return outline->seenBytes >= MAX_SEEN_BYTES;
}

// Begins the line for a value of this type at the path. False if there has been such a line.
static bool beginLine(Outline *outline, const char *type) {
  int32_t start = outline->length;
  stepSpend(&outline->tokens.step, LINE_WORK);
  putBytes(outline, outline->path, outline->pathLength);
  put(outline, outline->pathLength ? ": " : ".: ");
  put(outline, type);
  if (!outline->openArrays) return true;
  uint64_t hash = hashOf(outline->output + start, outline->length - start);
  for (int32_t at = 0; at < outline->seenCount; at++) {
    if (outline->seen[at] != hash) continue;
    outline->length = start;
    return false;
  }
  if (hasSeenEnough(outline)) return true;
  outline->seen[outline->seenCount++] = hash;
  outline->seenBytes += outline->length - start + 1;
  return true;
}

// Gives the count of bytes. What does not fit is left in `text`.
static int32_t quoteText(JsonToken *text, uint8_t *target, int32_t room) {
  text->isPartial = false;
  return jsonWrite(&(JsonWriter){0}, text, target, room);
}

static void putSample(Outline *outline, JsonToken token) {
  if (token.kind == JSON_NULL || (token.kind == JSON_NUMBER && token.length > JQ_MAX_NUMBER_CHARS)) return;
  put(outline, " ");
  if (token.kind != JSON_STRING) {
    putBytes(outline, token.bytes, token.length);
    return;
  }
  int32_t length = token.length;
  bool isCut = (token.length = jqSkipChars(token.bytes, length, MAX_SAMPLE_CHARS)) < length;
  outline->length += quoteText(&token, outline->output + outline->length, OUTPUT_BYTES - outline->length);
  if (isCut) put(outline, "...");
}

static void takeScalar(Outline *outline, JsonKind kind) {
  const char *type = kind == JSON_STRING   ? "string"
                     : kind == JSON_NUMBER ? "number"
                     : kind == JSON_NULL   ? "null"
                                           : "boolean";
  if (beginLine(outline, type)) {
    putSample(outline, jqTokensLast(&outline->tokens, kind));
    put(outline, "\n");
  }
  jqTokensDropValue(&outline->tokens, kind);
}

static void endContainer(Outline *outline) {
  Container ended = outline->open[--outline->depth];
  int32_t count = outline->tokens.deep.reader.count;
  outline->pathLength = ended.pathLength;
  if (ended.isArray && !--outline->openArrays) outline->seenBytes = outline->seenCount = 0;
  bool isAllListed = !ended.isArray && count && count <= ended.listed;
  if (isAllListed || !beginLine(outline, ended.isArray ? "array" : "object")) return;
  put(outline, " of ");
  putCount(outline, count);
  if (!ended.isArray && count) {
    put(outline, " keys, ");
    putCount(outline, ended.listed);
  }
  put(outline, ended.isArray ? "\n" : count ? " listed\n" : " keys\n");
}

static bool isIdentifier(JsonToken name) {
  for (int32_t at = 0; at < name.length; at++) {
    uint8_t byte = name.bytes[at];
    if (!isAsciiLetter(byte) && byte != '_' && !(at && isAsciiDigit(byte))) return false;
  }
  return name.length;
}

// Sets the path to that of a child: of the member `name`, or without one, of any element. False if it is too long.
static bool descend(Outline *outline, Container *parent, JsonToken *name) {
  uint8_t *path = outline->path;
  int32_t length = parent->pathLength;
  bool isDotted = name && isIdentifier(*name);
  if (name && (name->isPartial || length + name->length > MAX_PATH_BYTES)) return false;
  if (isDotted || !length) path[length++] = '.';
  if (isDotted) {
    memcpy(path + length, name->bytes, name->length);
    length += name->length;
  } else {
    path[length++] = '[';
    if (name) length += quoteText(name, path + length, sizeof(outline->path) - 1 - length);
    path[length++] = ']';
  }
  if (length > MAX_PATH_BYTES) return false;
  outline->pathLength = length;
  parent->listed++;
  return true;
}

static void skipIfListed(Outline *outline) {
  const Container *innermost = &outline->open[outline->depth - 1];
  int32_t most = !innermost->isArray ? MAX_LISTED_KEYS : hasSeenEnough(outline) ? 1 : SAMPLED_ELEMENTS;
  bool isTooLong = innermost->isArray && innermost->pathLength > MAX_PATH_BYTES - 2;
  if (innermost->listed >= most || isTooLong || outline->depth > MAX_LEVELS) jqTokensCountRest(&outline->tokens);
}

static void take(Outline *outline, JsonKind kind) {
  Container *parent = outline->depth ? &outline->open[outline->depth - 1] : NULL;
  if (kind == JSON_NAME) {
    JsonToken name = jqTokensLast(&outline->tokens, kind);
    if (!descend(outline, parent, &name)) jqTokensDropMember(&outline->tokens);
    return;
  }
  if (kind == JSON_END)
    endContainer(outline);
  else if (!parent && outline->documents++)
    jqTokensDropValue(&outline->tokens, kind);
  else {
    if (parent && parent->isArray) descend(outline, parent, NULL);
    if (kind > JSON_END)
      takeScalar(outline, kind);
    else
      outline->open[outline->depth++] = (Container){kind == JSON_ARRAY, outline->pathLength, 0};
    outline->openArrays += kind == JSON_ARRAY;
  }
  if (outline->depth) skipIfListed(outline);
}

// Only once, though the end of the input may be met again.
static void countDocuments(Outline *outline) {
  put(outline, "That is the first of ");
  putCount(outline, outline->documents);
  put(outline, " documents. A filter runs on each.\n");
  outline->documents = 1;
}

int32_t jqOutlineStart(Buffer block) {
  memset(block.bytes, 0, sizeof(Outline));
  jqTokensStart(&((Outline *)block.bytes)->tokens);
  return 0;
}

// The lines so far are given before a fault is reported, as they may fill the page.
int32_t jqOutlineStep(Buffer block, Input input, bool isEnded, int32_t fuel) {
  Outline *outline = (Outline *)block.bytes;
  JqTokens *tokens = &outline->tokens;
  stepBegin(&tokens->step, fuel);
  JsonKind kind = tokens->fault;
  outline->length = 0;
  while (kind < JSON_MORE && stepHasFuel(&tokens->step) && outline->length <= OUTPUT_BYTES - MAX_LINE_BYTES) {
    kind = jqTokensNext(tokens, input, isEnded);
    if (kind < JSON_MORE) take(outline, kind);
  }
  if (kind > JSON_DONE) tokens->fault = kind;
  if (kind == JSON_DONE && outline->documents > 1) countDocuments(outline);
  if (outline->length) {
    stepGive(&tokens->step, outline->output, outline->length);
    return JQ_STATUS_GIVES;
  }
  if (kind < JSON_MORE) return STEP_FUEL;
  if (kind != JSON_DONE) return jqTokensStatus(tokens, kind, input);
  return outline->documents ? STEP_DONE : jqTokensStatus(tokens, JSON_EMPTY, input);
}
