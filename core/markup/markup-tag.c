#include "markup-tag.h"

// The states of HTML's tokenizer inside a tag.
enum { IN_TAG_NAME, BEFORE_NAME, IN_NAME, AFTER_NAME, BEFORE_VALUE, IN_QUOTED_VALUE, IN_BARE_VALUE };

enum {
  // So much of a tag's name is kept, for a selector to write.
  MAX_SPELLED_NAME_BYTES = 64,
  // Up to this size a tag is kept as it was written. After that, a run of white space is kept as one byte.
  VERBATIM_BYTES = 1024,
};

static bool isQuote(uint8_t byte) {
  return byte == '"' || byte == '\'';
}

void tagBegin(TagReader *tag, int32_t size) {
  *tag = (TagReader){.size = (uint16_t)size, .state = IN_TAG_NAME};
}

static void drop(TagReader *tag, Buffer room, int32_t start, int32_t length) {
  AttributeCursor cursor = {.rest = {room.bytes + start, length}};
  tag->dropped |= DROPPED_ATTRIBUTE;
  if (attributesNext(&cursor) && spanIndexIn(cursor.name, "href url") >= 0) tag->dropped |= DROPPED_URL;
  memmove(room.bytes + start, room.bytes + start + length, tag->size - start - length);
  tag->size -= length;
}

static void makeRoom(TagReader *tag, Buffer room) {
  tag->isDropping = tag->size - tag->start >= tag->longestLength;
  if (tag->isDropping)
    drop(tag, room, tag->start, tag->size - tag->start);
  else {
    drop(tag, room, tag->longestStart, tag->longestLength);
    tag->start -= tag->longestLength;
    tag->longestLength = 0;
  }
}

static void keep(TagReader *tag, Buffer room, uint8_t byte) {
  if (tag->size == room.length && !tag->isDropping) makeRoom(tag, room);
  if (!tag->isDropping) room.bytes[tag->size++] = byte;
}

// An attribute includes the space before it. A slash counts as one, because at the end it closes the element.
static void startAttribute(TagReader *tag, Buffer room, uint8_t byte) {
  int32_t start = tag->size - (room.bytes[tag->size - 1] <= ' ');
  if (tag->start > 0 && start - tag->start > tag->longestLength) {
    tag->longestStart = tag->start;
    tag->longestLength = (uint16_t)(start - tag->start);
  }
  bool lacksSpace = tag->isDropping && start == tag->size;
  tag->start = (uint16_t)start;
  tag->isDropping = false;
  tag->state = byte == '/' ? BEFORE_NAME : IN_NAME;
  if (lacksSpace) keep(tag, room, ' ');
}

static void readSpace(TagReader *tag, Buffer room, uint8_t byte) {
  if (tag->state == IN_NAME)
    tag->state = AFTER_NAME;
  else if (tag->state == IN_TAG_NAME || tag->state == IN_BARE_VALUE)
    tag->state = BEFORE_NAME;
  if (tag->size < VERBATIM_BYTES || room.bytes[tag->size - 1] > ' ') keep(tag, room, byte);
}

static void readOther(TagReader *tag, Buffer room, uint8_t byte) {
  switch (tag->state) {
    case IN_TAG_NAME:
      if (byte == '/')
        startAttribute(tag, room, byte);
      else if (tag->size >= MAX_SPELLED_NAME_BYTES) {
        tag->size = (uint16_t)utf8Boundary(room.bytes, tag->size);
        tag->isDropping = true;
      }
      break;
    case BEFORE_NAME: startAttribute(tag, room, byte); break;
    case IN_NAME:
    case AFTER_NAME:
      if (byte == '=')
        tag->state = BEFORE_VALUE;
      else if (byte == '/' || tag->state == AFTER_NAME)
        startAttribute(tag, room, byte);
      break;
    case BEFORE_VALUE:
      tag->quote = byte;
      tag->state = isQuote(byte) ? IN_QUOTED_VALUE : IN_BARE_VALUE;
      break;
  }
  keep(tag, room, byte);
}

// Most of a tag's bytes are in quotes, and pass through this loop alone.
static const uint8_t *readQuoted(TagReader *tag, Buffer room, const uint8_t *at, const uint8_t *end) {
  const uint8_t *start = at, quote = tag->quote;
  if (!tag->isDropping) end = at + smaller((int32_t)(end - at), room.length - tag->size);
  while (at < end && *at != quote) at++;
  if (!tag->isDropping) {
    memcpy(room.bytes + tag->size, start, at - start);
    tag->size += (uint16_t)(at - start);
  }
  if (at > start) return at;
  if (*at == quote) tag->state = BEFORE_NAME;
  keep(tag, room, *at);
  return at + 1;
}

// The same for the letters of a name.
static const uint8_t *readLetters(TagReader *tag, Buffer room, const uint8_t *at, const uint8_t *end) {
  uint8_t *to = room.bytes + tag->size;
  end = at + smaller((int32_t)(end - at), room.length - tag->size);
  while (at<end && * at> '>') *to++ = *at++;
  tag->size = (uint16_t)(to - room.bytes);
  return at;
}

bool tagRead(TagReader *tag, Buffer room, Span *input) {
  const uint8_t *at = input->bytes, *end = at + input->length;
  bool isComplete = false;
  while (at < end && !isComplete) {
    if (tag->state == IN_QUOTED_VALUE) {
      at = readQuoted(tag, room, at, end);
      continue;
    }
    uint8_t byte = *at++;
    if (byte == '>')
      isComplete = true;
    else if (byte <= ' ')
      readSpace(tag, room, byte);
    else
      readOther(tag, room, byte);
    if (!isComplete && tag->state == IN_NAME && !tag->isDropping) at = readLetters(tag, room, at, end);
  }
  *input = (Span){at, (int32_t)(end - at)};
  return isComplete;
}

Span tagName(Span source) {
  int32_t length = 0, most = smaller(source.length, MAX_NAME_BYTES);
  while (length < most && source.bytes[length] > ' ' && source.bytes[length] < 0x7f && source.bytes[length] != '/')
    length++;
  return (Span){source.bytes, length};
}

bool tagClosesItself(Span source) {
  if (source.bytes[source.length - 1] != '/') return false;
  // The slash in `<a href=/docs/>` belongs to the value.
  uint8_t before = source.bytes[source.length - 2];
  return before <= ' ' || isQuote(before) || tagName(source).length == source.length - 1;
}
