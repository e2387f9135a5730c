#include "mask-spelling.h"

enum {
  NONE = SPELLING_NONE,
  // The most bytes that a spelling may take, as `reachOf` in modules/credentials/scan.ts has it.
  REACH_SLACK = 128,
  REACH_PER_BYTE = 16,
  // Escapes of escapes. Each level of JSON in a JSON string doubles its backslashes, so this is five levels.
  MAX_LAYERS = 40,
  // How often an escape's own character may have been escaped again, as in `%2525`.
  MAX_REPEATS = 3,
  // What UTF-16 and UTF-32 put between characters of ASCII.
  MAX_ZEROS = 3,
  MAX_ENTITY_BYTES = 18,
};

static const char BASE64_DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static const char ESCAPES[] = {'%', '&', '\\'};

static bool isAlphanumeric(int32_t code) {
  return isAsciiDigit(code) || isAsciiLetter(code);
}

static int32_t nextByte(SpellingReader *reader) {
  for (int32_t zeros = 0; zeros < MAX_ZEROS && reader->at < reader->end && !reader->bytes[reader->at]; zeros++) {
    reader->at++;
  }
  return reader->at < reader->end ? reader->bytes[reader->at++] : NONE;
}

static int32_t readHex(SpellingReader *reader, int32_t count) {
  int32_t value = 0;
  while (count--) {
    int32_t digit = hexValue(nextByte(reader));
    if (digit < 0) return NONE;
    value = value << 4 | digit;
  }
  return value;
}

static int32_t numberedEntity(const char *digits) {
  int32_t radix = *digits == 'x' ? 16 : 10, value = 0;
  if (radix == 16) digits++;
  if (!*digits) return NONE;
  for (; *digits; digits++) {
    int32_t digit = hexValue(*digits);
    if (digit < 0 || digit >= radix || value >= SPELLING_ANY_PUNCTUATION) return NONE;
    value = value * radix + digit;
  }
  return value < SPELLING_ANY_PUNCTUATION ? value : NONE;
}

static int32_t readEntity(SpellingReader *reader) {
  char name[MAX_ENTITY_BYTES + 1];
  int32_t length = 0;
  for (int32_t code; (code = nextByte(reader)) != ';'; name[length++] = (char)asciiLower(code)) {
    if (length == MAX_ENTITY_BYTES || !(isAlphanumeric(code) || (code == '#' && !length))) return NONE;
  }
  name[length] = 0;
  if (name[0] == '#') return numberedEntity(name + 1);
  if (length == 3 && !memcmp(name, "amp", 3)) return '&';
  if (length == 2 && !memcmp(name, "lt", 2)) return '<';
  if (length == 2 && !memcmp(name, "gt", 2)) return '>';
  return length ? SPELLING_ANY_PUNCTUATION : NONE;
}

static int32_t readBackslashed(SpellingReader *reader) {
  int32_t code = nextByte(reader), at = reader->at;
  int32_t value = asciiLower(code) == 'u' ? readHex(reader, 4) : asciiLower(code) == 'x' ? readHex(reader, 2) : NONE;
  if (value != NONE) return value;
  reader->at = at;
  return reader->isBase64 && (code == 'n' || code == 'r') ? '\n' : code;
}

// Reads the rest of the escape that `opening` starts. Reads nothing if that is none.
static int32_t unescape(SpellingReader *reader, int32_t opening) {
  int32_t at = reader->at;
  int32_t code = opening == '%' ? readHex(reader, 2) : opening == '&' ? readEntity(reader) : readBackslashed(reader);
  if (code == NONE) reader->at = at;
  return code;
}

int32_t spellingNext(SpellingReader *reader, int32_t wanted) {
  int32_t code = nextByte(reader);
  for (int32_t layer = 0; layer < MAX_LAYERS && code != wanted && spellingOpensEscape(code); layer++) {
    int32_t inner = unescape(reader, code);
    if (inner == NONE) break;
    code = inner;
  }
  return code;
}

// Filler is what a reader would drop: a tag, an entity such as `&shy;`, or a line break in base64.
static bool skipFiller(SpellingReader *reader, int32_t code) {
  if (code == '\n' || code == '\r') return reader->isBase64;
  if (code != '<') return code == 0 || code == SPELLING_ANY_PUNCTUATION;
  do code = spellingNext(reader, NONE);
  while (code != '>' && code != '<' && code != '\n' && code != NONE);
  return code == '>';
}

static bool take(SpellingReader *reader, int32_t wanted, bool isFirst) {
  for (;;) {
    int32_t code = spellingNext(reader, wanted);
    if (spellingFold(code) == spellingFold(wanted)) return true;
    if (code == SPELLING_ANY_PUNCTUATION && !isAlphanumeric(wanted)) return true;
    if (isFirst || !skipFiller(reader, code)) return false;
  }
}

static void takeRepeats(SpellingReader *reader, int32_t escape, int32_t repeats) {
  while (repeats--) {
    int32_t at = reader->at;
    if (unescape(reader, escape) == escape) continue;
    reader->at = at;
    return;
  }
}

int32_t secretFormAt(const SecretForm *form, int32_t index) {
  const uint8_t *bytes = form->secret.bytes;
  if (!form->isBase64) return bytes[index];
  int32_t bit = form->skippedBits + 6 * index, at = bit >> 3;
  int32_t pair = bytes[at] << 8 | (at + 1 < form->secret.length ? bytes[at + 1] : 0);
  return BASE64_DIGITS[pair >> (10 - (bit & 7)) & 63];
}

// Reads `form` with each `escape` in it escaped again up to `repeats` times. Gives where it ends, or 0.
static int32_t attempt(SpellingReader *reader, int32_t start, const SecretForm *form, int32_t escape, int32_t repeats) {
  int32_t length = form->isBase64 ? (8 * form->secret.length - form->skippedBits) / 6 : form->secret.length;
  reader->at = start;
  for (int32_t index = 0; index < length; index++) {
    int32_t wanted = secretFormAt(form, index);
    if (!take(reader, wanted, index == 0)) return 0;
    reader->isAmbiguous |= spellingOpensEscape(wanted);
    if (wanted == escape) takeRepeats(reader, escape, repeats);
  }
  return reader->at;
}

int32_t spellingEnd(Input text, int32_t start, const SecretForm *form) {
  int32_t reach = smaller(text.length - start, REACH_SLACK + REACH_PER_BYTE * form->secret.length);
  SpellingReader reader = {.bytes = text.bytes, .end = start + reach, .isBase64 = form->isBase64};
  int32_t end = attempt(&reader, start, form, NONE, 0);
  for (int32_t repeats = 1; reader.isAmbiguous && repeats <= MAX_REPEATS; repeats++) {
    for (int32_t index = 0; index < COUNT_OF(ESCAPES); index++) {
      end = larger(end, attempt(&reader, start, form, ESCAPES[index], repeats));
    }
  }
  return end;
}
