#include "base-declaration.h"

typedef enum {
  // Only here can an XML declaration stand.
  AT_START,
  AFTER_FIRST_BRACKET,
  IN_TEXT,
  IN_TAG_NAME,
  IN_TAG,
  AFTER_KEY,
  AFTER_EQUALS,
  IN_LABEL,
  FOUND,
} State;

static bool isInLabel(int32_t code) {
  return isAsciiLetter(code) || isAsciiDigit(code) || code == '_' || code == '.' || code == ':' || code == '-';
}

static bool isQuote(int32_t code) {
  return code == '"' || code == '\'';
}

static State takeInTagName(Declaration *search, int32_t code) {
  const char *name = search->isXml ? "?xml" : "meta";
  if (name[search->matched] && code == name[search->matched]) {
    search->matched++;
    return IN_TAG_NAME;
  }
  bool isWhole = !name[search->matched] && code <= ' ';
  search->matched = 0;
  search->isXml &= isWhole;
  return isWhole ? IN_TAG : code == '<' ? IN_TAG_NAME : IN_TEXT;
}

static State takeInTag(Declaration *search, int32_t code) {
  const char *key = search->isXml ? "encoding" : "charset";
  search->matched = code == key[search->matched] ? search->matched + 1 : code == key[0];
  if (code == '>') search->isXml = false;
  if (key[search->matched]) return code == '>' ? IN_TEXT : IN_TAG;
  search->matched = 0;
  return AFTER_KEY;
}

static State takeInLabel(Declaration *search, int32_t code) {
  if (isInLabel(code) && search->matched < MAX_LABEL_BYTES) {
    search->label[search->matched++] = (uint8_t)code;
    return IN_LABEL;
  }
  if (search->matched > 0 && (code <= ' ' || isQuote(code) || code == ';' || code == '/' || code == '>')) return FOUND;
  search->matched = 0;
  return takeInTag(search, code);
}

static State take(Declaration *search, int32_t code) {
  switch ((State)search->state) {
    case AT_START: return code <= ' ' ? AT_START : code == '<' ? AFTER_FIRST_BRACKET : IN_TEXT;
    case AFTER_FIRST_BRACKET: search->isXml = code == '?'; return takeInTagName(search, code);
    case IN_TEXT: return code == '<' ? IN_TAG_NAME : IN_TEXT;
    case IN_TAG_NAME: return takeInTagName(search, code);
    case IN_TAG: return takeInTag(search, code);
    case AFTER_KEY: return code <= ' ' ? AFTER_KEY : code == '=' ? AFTER_EQUALS : takeInTag(search, code);
    case AFTER_EQUALS: return code <= ' ' || isQuote(code) ? AFTER_EQUALS : takeInLabel(search, code);
    case IN_LABEL: return takeInLabel(search, code);
    default: return FOUND;
  }
}

int32_t declarationFind(Buffer block, Input input) {
  if (block.length < (int32_t)sizeof(Declaration)) return 0;
  Declaration *search = (Declaration *)block.bytes;
  for (int32_t at = 0; at < input.length && search->state != FOUND; at++) {
    if (search->state == IN_TEXT) {
      while (at < input.length - 1 && input.bytes[at] != '<') at++;
    }
    search->state = (uint8_t)take(search, asciiLower(input.bytes[at]));
  }
  return search->state == FOUND ? search->matched : 0;
}
