#include "markup-tag.h"

// The states of HTML's tokenizer inside a tag.
enum {
  IN_TAG_NAME,
  AFTER_LONG_TAG_NAME,
  BEFORE_NAME,
  // Or in the white space after a name, where its `=` may still come.
  IN_NAME,
  BEFORE_VALUE,
  IN_QUOTED_VALUE,
  IN_BARE_VALUE
};

enum {
  // A longer name is cut.
  MAX_NAME_BYTES = 64,
  // Up to this size a tag is kept as it was written. After that, a run of white space is kept as one byte.
  VERBATIM_BYTES = 1024,
  // A value this long can lose a quarter of its bytes at a time, up to a limit. As many are left after the cut.
  LEAST_CUT_VALUE_BYTES = 192,
  MAX_CUT_BYTES = 384,
};

static bool isQuote(uint8_t byte) {
  return byte == '"' || byte == '\'';
}

void tagBegin(TagReader *tag, int32_t size) {
  *tag = (TagReader){.size = (uint16_t)size, .state = IN_TAG_NAME};
}

static void cutMiddle(TagReader *tag, Buffer room, Span value) {
  int32_t count = smaller(value.length / 4, MAX_CUT_BYTES), end = (int32_t)(value.bytes - room.bytes) + value.length;
  int32_t from = utf8Boundary(room.bytes, end - 2 * count), to = utf8Boundary(room.bytes, end - count);
  memcpy(room.bytes + from, ELLIPSIS.bytes, ELLIPSIS.length);
  from += ELLIPSIS.length;
  memmove(room.bytes + from, room.bytes + to, tag->size - to);
  tag->size -= (uint16_t)(to - from);
  tag->lost |= LOST_MIDDLE;
}

static void makeRoom(TagReader *tag, Buffer room) {
  Span longest = NO_SPAN, last = {room.bytes + tag->size, 0};
  for (AttributeCursor cursor = attributesOf((Span){room.bytes, tag->size}); attributesNext(&cursor);) {
    if (cursor.value.length > longest.length) longest = cursor.value;
    last = cursor.name;
  }
  if (longest.length >= LEAST_CUT_VALUE_BYTES)
    cutMiddle(tag, room, longest);
  else {
    tag->size = (uint16_t)(last.bytes - room.bytes);
    tag->lost |= LOST_ATTRIBUTES;
  }
}

static bool isKeeping(const TagReader *tag) {
  return !(tag->lost & LOST_ATTRIBUTES);
}

static void keep(TagReader *tag, Buffer room, uint8_t byte) {
  if (isKeeping(tag)) room.bytes[tag->size++] = byte;
}

static void readSpace(TagReader *tag, Buffer room, uint8_t byte) {
  if (tag->state <= AFTER_LONG_TAG_NAME || tag->state == IN_BARE_VALUE) tag->state = BEFORE_NAME;
  if (tag->size < VERBATIM_BYTES || room.bytes[tag->size - 1] > ' ') keep(tag, room, byte);
}

static void readOther(TagReader *tag, Buffer room, uint8_t byte) {
  if (tag->state == BEFORE_VALUE) {
    tag->quote = byte;
    tag->state = isQuote(byte) ? IN_QUOTED_VALUE : IN_BARE_VALUE;
  } else if (tag->state != IN_BARE_VALUE) {
    if (byte == '/')
      tag->state = BEFORE_NAME;
    else if (tag->state > AFTER_LONG_TAG_NAME)
      tag->state = byte == '=' && tag->state != BEFORE_NAME ? BEFORE_VALUE : IN_NAME;
    else if (tag->size >= MAX_NAME_BYTES && !utf8IsContinuation(byte))
      tag->state = AFTER_LONG_TAG_NAME;
  }
  if (tag->state != AFTER_LONG_TAG_NAME) keep(tag, room, byte);
}

// Most of a tag's bytes are in quotes, and pass through this loop alone.
static const uint8_t *readQuoted(TagReader *tag, Buffer room, const uint8_t *at, const uint8_t *end) {
  const uint8_t *start = at, quote = tag->quote;
  if (isKeeping(tag)) end = at + smaller((int32_t)(end - at), room.length - tag->size);
  while (at < end && *at != quote) at++;
  if (at < end) {
    tag->state = BEFORE_NAME;
    at++;
  }
  if (isKeeping(tag)) {
    memcpy(room.bytes + tag->size, start, at - start);
    tag->size += (uint16_t)(at - start);
  }
  return at;
}

// The same for the letters of a name.
static const uint8_t *readLetters(TagReader *tag, Buffer room, const uint8_t *at, const uint8_t *end) {
  uint8_t *to = room.bytes + tag->size;
  end = at + smaller((int32_t)(end - at), room.length - tag->size);
  while (at < end && isAsciiLetter(*at)) *to++ = *at++;
  tag->size = (uint16_t)(to - room.bytes);
  return at;
}

bool tagRead(TagReader *tag, Buffer room, Span *input) {
  const uint8_t *at = input->bytes, *end = at + input->length;
  bool isComplete = false;
  if (tag->isFull) makeRoom(tag, room);
  tag->isFull = false;
  while (at < end && !isComplete && !tag->isFull) {
    if (*at == '>' && tag->state != IN_QUOTED_VALUE)
      isComplete = true;
    else if (tag->size == room.length && isKeeping(tag))
      tag->isFull = true;
    else if (tag->state == IN_QUOTED_VALUE)
      at = readQuoted(tag, room, at, end);
    else if (*at <= ' ')
      readSpace(tag, room, *at++);
    else {
      readOther(tag, room, *at++);
      if (tag->state == IN_NAME && isKeeping(tag)) at = readLetters(tag, room, at, end);
    }
  }
  at += isComplete;
  *input = (Span){at, (int32_t)(end - at)};
  return isComplete;
}

Span tagName(Span source) {
  return (Span){source.bytes, source.length - attributesOf(source).rest.length};
}

bool tagClosesItself(Span source) {
  if (source.bytes[source.length - 1] != '/') return false;
  // The slash in `<a href=/docs/>` belongs to the value.
  uint8_t before = source.bytes[source.length - 2];
  return before <= ' ' || isQuote(before) || tagName(source).length == source.length - 1;
}
