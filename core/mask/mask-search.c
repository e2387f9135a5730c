#include "mask-search.h"
#include "mask-spelling.h"

enum {
  SECRETS_PER_BLOCK = 8,
  MIN_SECRET_BYTES = 8,
  // A secret as it is, and in base64 at three alignments.
  FORMS_PER_SECRET = 4,
  // So many first characters are looked up before a form is compared.
  OPENING_LENGTH = 3,
  KEY_MASK = 127,
};

// A bit for each form of a block's secrets.
typedef uint32_t FormSet;

typedef struct {
  const uint8_t *bytes;
  // Where each secret starts, and where one more would.
  int32_t starts[SECRETS_PER_BLOCK + 1];
  FormSet forms;
} Secrets;

// For each of the first characters, the forms that may have it there. Few places of a text pass all three tables.
typedef FormSet Openings[OPENING_LENGTH][KEY_MASK + 1];

static void readSecrets(Secrets *secrets, Input block) {
  *secrets = (Secrets){.bytes = block.bytes, .starts = {1}};
  for (int32_t at = 1, count = 0; at < block.length && count < SECRETS_PER_BLOCK; at++) {
    if (block.bytes[at] != '\n') continue;
    if (at - secrets->starts[count] >= MIN_SECRET_BYTES) {
      secrets->forms |= ((1u << FORMS_PER_SECRET) - 1) << count * FORMS_PER_SECRET;
    }
    secrets->starts[++count] = at + 1;
  }
}

static SecretForm formOf(const Secrets *secrets, int32_t index) {
  const int32_t *start = &secrets->starts[index / FORMS_PER_SECRET];
  int32_t alignment = index % FORMS_PER_SECRET;
  return (SecretForm){{secrets->bytes + start[0], start[1] - start[0] - 1}, alignment > 0, 2 * (alignment - 1)};
}

// As `maskSpellingAt`, among `forms`.
static int32_t longestSpelling(Input text, int32_t start, const Secrets *secrets, FormSet forms) {
  int32_t longest = 0;
  for (int32_t index = 0; forms; index++, forms >>= 1) {
    if (!(forms & 1)) continue;
    SecretForm form = formOf(secrets, index);
    int32_t length = spellingEnd(text, start, &form) - start;
    if (length > longest >> 1) longest = length << 1 | form.isBase64;
  }
  return longest;
}

// Adds every character that folds to `code`.
static void addKey(FormSet *table, int32_t code, FormSet bit) {
  table[code & KEY_MASK] |= bit;
  if (isAsciiLetter(code)) table[code - ('a' - 'A')] |= bit;
  if (code == '/') table['_'] |= bit;
  if (code != '+') return;
  table['-'] |= bit;
  table[' '] |= bit;
}

static void addOpening(Openings openings, const SecretForm *form, FormSet bit) {
  // An escape may stand for any character, so no form is ruled out where one starts.
  for (const char *escape = "%&\\"; *escape; escape++) openings[0][(int32_t)*escape] |= bit;
  bool isKnown = true;
  for (int32_t index = 0; index < OPENING_LENGTH; index++) {
    int32_t code = spellingFold(secretFormAt(form, index));
    // An escape's own character may be read together with what follows it.
    isKnown &= !spellingOpensEscape(code);
    if (isKnown) addKey(openings[index], code, bit);
    for (int32_t key = 0; !isKnown && key <= KEY_MASK; key++) openings[index][key] |= bit;
  }
}

// Filler hides the next character.
static inline bool mayBeFiller(int32_t code) {
  return code <= '\r' || code == '<' || code == SPELLING_ANY_PUNCTUATION;
}

static FormSet candidatesAt(Openings openings, Input text, int32_t start) {
  SpellingReader reader = {.bytes = text.bytes, .at = start, .end = text.length};
  FormSet forms = ~0u;
  for (int32_t index = 0; index < OPENING_LENGTH && forms; index++) {
    int32_t code = spellingNext(&reader, SPELLING_NONE);
    if (index && mayBeFiller(code)) break;
    forms &= openings[index][code == SPELLING_ANY_PUNCTUATION ? '&' : code & KEY_MASK];
    reader.isBase64 = true;
  }
  return forms;
}

// The next place that its first bytes, read as they stand, do not rule out.
static int32_t skipPlain(Openings openings, Input text, int32_t from, int32_t to) {
  const uint8_t *at = text.bytes + from, *end = text.bytes + larger(from, smaller(to, text.length - OPENING_LENGTH));
  for (; at < end; at++) {
    FormSet forms = openings[0][*at & KEY_MASK];
    if (!forms) continue;
    if (spellingOpensEscape(at[0]) || spellingOpensEscape(at[1]) || mayBeFiller(at[1])) break;
    forms &= openings[1][at[1] & KEY_MASK];
    if (forms && (spellingOpensEscape(at[2]) || mayBeFiller(at[2]) || (forms & openings[2][at[2] & KEY_MASK]))) break;
  }
  return (int32_t)(at - text.bytes);
}

int32_t maskFind(Input text, int32_t from, int32_t to, Input block) {
  Secrets secrets;
  Openings openings = {{0}};
  readSecrets(&secrets, block);
  for (int32_t index = 0; index < SECRETS_PER_BLOCK * FORMS_PER_SECRET; index++) {
    if (!(secrets.forms >> index & 1)) continue;
    SecretForm form = formOf(&secrets, index);
    addOpening(openings, &form, 1u << index);
  }
  to = smaller(to, text.length);
  for (int32_t start = larger(from, 0); start < to && (start = skipPlain(openings, text, start, to)) < to; start++) {
    if (text.bytes[start] && longestSpelling(text, start, &secrets, candidatesAt(openings, text, start))) return start;
  }
  return -1;
}

int32_t maskSpellingAt(Input text, int32_t start, Input block) {
  Secrets secrets;
  readSecrets(&secrets, block);
  return isWithin(start, 1, text.length) ? longestSpelling(text, start, &secrets, secrets.forms) : 0;
}

int32_t maskJsonState(Input text, int32_t state) {
  enum { IN_TEXT, IN_JSON, IN_STRING, IN_ESCAPE };
  for (const uint8_t *at = text.bytes, *end = at + text.length; at < end; at++) {
    if (state == IN_TEXT)
      state = *at == '{' || *at == '[' ? IN_JSON : IN_TEXT;
    else if (*at == '"' && state != IN_ESCAPE)
      state = state == IN_JSON ? IN_STRING : IN_JSON;
    else if (state != IN_JSON)
      state = *at == '\n' ? IN_JSON : *at == '\\' && state == IN_STRING ? IN_ESCAPE : IN_STRING;
  }
  return state;
}
