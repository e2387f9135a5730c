#include "base-scan.h"
#include "utf8.h"

enum { UPPER_HALF_CHARACTERS = 128 };

#ifdef __GNUC__
typedef uint32_t __attribute__((may_alias)) Word;
#else
typedef uint32_t Word;
#endif

static const Word HIGH_BITS = 0x80808080u;

int32_t scanFind(Input input, const char *text, int32_t from) {
  const uint8_t *wanted = (const uint8_t *)text, first = wanted[0];
  if (!first) return from;
  for (int32_t at = larger(from, 0); at < input.length; at++) {
    if (input.bytes[at] != first) continue;
    int32_t matched = 1;
    while (wanted[matched] && at + matched < input.length && input.bytes[at + matched] == wanted[matched]) matched++;
    if (!wanted[matched]) return at;
  }
  return -1;
}

int32_t scanLineEnd(Input input, int32_t from) {
  for (int32_t at = larger(from, 0); at < input.length; at++) {
    if (input.bytes[at] == '\n' || input.bytes[at] == '\r') return at;
  }
  return -1;
}

int32_t scanAsciiEnd(Input input, int32_t from) {
  if (from >= input.length) return from;
  const uint8_t *at = input.bytes + larger(from, 0), *end = input.bytes + input.length;
  while (at < end && *at < 0x80 && (uintptr_t)at % sizeof(Word)) at++;
  while (end - at >= (int)sizeof(Word) && *at < 0x80 && !(*(const Word *)at & HIGH_BITS)) at += sizeof(Word);
  while (at < end && *at < 0x80) at++;
  return (int32_t)(at - input.bytes);
}

// Whether the text starts as `é`, `’` or `д` do when their UTF-8 was once read as windows-1252.
static bool isEncodedTwice(const uint8_t *text, int32_t length) {
  int32_t codes[3] = {0};
  for (int32_t index = 0, at = 0; index < COUNT_OF(codes) && at < length; index++)
    at += utf8Decode(text + at, length - at, &codes[index]);
  int32_t second = codes[1], third = codes[2];
  if (codes[0] == u'Ã') return second >= u'¡' && second <= u'¿';
  if (codes[0] == u'Ð') return second >= u'°' && second <= u'¿' && (third == u'Ð' || third == u'Ñ');
  return codes[0] == u'â' && second == u'€' &&
         (third == u'™' || third == u'œ' || third == 0x9d || third == u'“' || third == u'”');
}

static int32_t validEnd(Input input, int32_t from, bool stopsAtGarble) {
  int32_t at = larger(from, 0);
  for (int32_t length = 1; length && at < input.length; at += length) {
    const uint8_t *next = input.bytes + at;
    length = *next < 0x80 ? scanAsciiEnd(input, at) - at : utf8ValidLength(next, input.length - at);
    // All garble starts with a letter of Latin-1, and goes on outside ASCII.
    bool mayBeGarble = stopsAtGarble && *next == 0xc3 && at + 2 < input.length && next[2] >= 0x80;
    if (mayBeGarble && isEncodedTwice(next, input.length - at)) break;
  }
  return at;
}

int32_t scanUtf8End(Input input, int32_t from) {
  return validEnd(input, from, false);
}

int32_t scanSoundEnd(Input input, int32_t from) {
  return validEnd(input, from, true);
}

int32_t scanSameLength(Input input, Input other) {
  int32_t same = 0, count = smaller(input.length, other.length);
  while (same < count && input.bytes[same] == other.bytes[same]) same++;
  return same;
}

int32_t scanCopy(Input source, Buffer target) {
  int32_t count = smaller(source.length, target.length);
  memmove(target.bytes, source.bytes, (size_t)count);
  return count;
}

// Notes where each character of `text` starts, and where the last ends. Those that it lacks are empty.
static void findStarts(const uint8_t *text, uint16_t *starts) {
  for (int32_t index = 0, at = 0; index <= UPPER_HALF_CHARACTERS; index++) {
    starts[index] = (uint16_t)at;
    while (text[at] && utf8IsContinuation(text[++at])) continue;
  }
}

int32_t scanWiden(Input source, const char *upperHalf, Buffer target) {
  const uint8_t *table = (const uint8_t *)upperHalf;
  uint16_t starts[UPPER_HALF_CHARACTERS + 1];
  findStarts(table, starts);
  int32_t room = smaller(target.length, (1 << SCAN_COUNT_BITS) - 1), read = 0, written = 0;
  for (; read < source.length; read++) {
    int32_t index = source.bytes[read] - 0x80;
    const uint8_t *character = index < 0 ? source.bytes + read : table + starts[index];
    int32_t count = index < 0 ? 1 : starts[index + 1] - starts[index];
    if (written + count > room) break;
    while (count--) target.bytes[written++] = *character++;
  }
  return written << SCAN_COUNT_BITS | read;
}
