#include "markup-tokenizer.h"

// What is being read.
enum {
  IN_TEXT,
  // The content of an element such as `script`, in which only its own end tag is a tag.
  IN_RAW_TEXT,
  IN_CDATA,
  // After a `<`, which is kept as text until it turns out to be markup.
  AFTER_BRACKET,
  AFTER_RAW_BRACKET,
  IN_COMMENT,
  // `<!DOCTYPE`, `<?xml` and the like.
  IN_DECLARATION,
  IN_START_TAG,
  IN_END_TAG,
};

// Where a script is. An end tag after `<!--` and `<script` belongs to that inner script.
enum { IN_SCRIPT, IN_SCRIPT_COMMENT, IN_INNER_SCRIPT };

enum {
  // Text is given once there is so much. One more byte of input can add two.
  FULL_TEXT_BYTES = MAX_TEXT_BYTES - 1,
  LONGEST_RAW_END = sizeof "</textarea" - 1,
  LEAD_OF_C1 = 0xc2,
};

static bool cameLast(const Tokenizer *tokenizer, const char mark[static 3]) {
  return (tokenizer->recent & 0xffffff) == (uint32_t)(mark[0] << 16 | mark[1] << 8 | mark[2]);
}

static uint8_t takeByte(Tokenizer *tokenizer, Span *input) {
  uint8_t byte = input->bytes[0];
  *input = spanFrom(*input, 1);
  tokenizer->recent = tokenizer->recent << 8 | byte;
  return byte;
}

// Makes a token of the first `length` bytes of text, and lets go of the first `spent`.
static TokenType giveText(Tokenizer *tokenizer, Buffer room, int32_t length, int32_t spent, bool isLiteral) {
  tokenizer->spent = (uint16_t)spent;
  if (length == 0 || tokenizer->ignoresText) return TOKEN_NONE;
  EntityPlace place = tokenizer->language == LANGUAGE_XML ? PLACE_XML : PLACE_TEXT;
  if (!isLiteral && tokenizer->textForm == TEXT_DECODED) length = entitiesDecode((Buffer){room.bytes, length}, place);
  tokenizer->length = (uint16_t)length;
  return TOKEN_TEXT;
}

// Long text is not cut in a character, a reference, a style's colour or the end of a CDATA section.
static TokenType giveLongText(Tokenizer *tokenizer, Buffer room) {
  int32_t from = FULL_TEXT_BYTES - 2 * MAX_ENTITY_BYTES;
  Span tail = {room.bytes + from, tokenizer->size - from};
  bool isStyle = tokenizer->state == IN_RAW_TEXT && tokenizer->element == ELEMENT_STYLE;
  int32_t mark = spanFind(tail, isStyle ? SPAN(";") : SPAN("&"));
  if (mark < 0 && isStyle) mark = spanFind(tail, SPAN("#"));
  int32_t end = utf8Boundary(room.bytes, FULL_TEXT_BYTES - SPAN("]]").length);
  if (mark >= 0) end = smaller(end, from + mark);
  return giveText(tokenizer, room, end, end, tokenizer->state == IN_CDATA);
}

// Takes one byte into the text, where a line break is one line feed and other controls are spaces.
static void takeIntoText(Tokenizer *tokenizer, Buffer room, Span *input) {
  uint8_t before = (uint8_t)tokenizer->recent, byte = takeByte(tokenizer, input);
  if (byte == '\n' && before == '\r') return;
  if (before == LEAD_OF_C1 && byte >= 0x80 && byte < 0xa0 && tokenizer->size > 0) {
    int32_t meant = spanMeaningOfC1(byte);
    tokenizer->size += (uint16_t)(utf8Encode(meant ? meant : ' ', room.bytes + tokenizer->size - 1) - 1);
    return;
  }
  bool isControl = (byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7f;
  room.bytes[tokenizer->size++] = byte == '\r' ? '\n' : isControl ? ' ' : byte;
}

// Most text passes through one of these two loops, which stop at the first byte that may mean something.
static void takeOrdinaryText(Tokenizer *tokenizer, Buffer room, Span *input) {
  const uint8_t *at = input->bytes, *end = at + input->length;
  if (tokenizer->ignoresText) {
    tokenizer->size = 0;
    while (at < end && *at != '<') at++;
  } else {
    uint8_t *to = room.bytes + tokenizer->size;
    const uint8_t *stop = at + smaller(input->length, FULL_TEXT_BYTES - tokenizer->size);
    while (at < stop && *at >= ' ' && *at != '<' && *at != 0x7f && *at != LEAD_OF_C1) *to++ = *at++;
    tokenizer->size = (uint16_t)(to - room.bytes);
  }
  if (at > input->bytes) tokenizer->recent = 0;
  *input = (Span){at, (int32_t)(end - at)};
}

static TokenType readText(Tokenizer *tokenizer, Buffer room, Span *input) {
  if (tokenizer->size >= FULL_TEXT_BYTES) return giveLongText(tokenizer, room);
  if (tokenizer->scriptState == IN_SCRIPT && (uint8_t)tokenizer->recent != LEAD_OF_C1) {
    takeOrdinaryText(tokenizer, room, input);
    if (input->length == 0 || tokenizer->size >= FULL_TEXT_BYTES) return TOKEN_NONE;
  }
  if (input->bytes[0] == '<' && tokenizer->language != LANGUAGE_PLAIN) {
    tokenizer->bracket = tokenizer->size;
    tokenizer->state = tokenizer->state == IN_TEXT ? AFTER_BRACKET : AFTER_RAW_BRACKET;
  }
  takeIntoText(tokenizer, room, input);
  if (cameLast(tokenizer, "-->")) tokenizer->scriptState = IN_SCRIPT;
  return TOKEN_NONE;
}

static TokenType readCdata(Tokenizer *tokenizer, Buffer room, Span *input) {
  while (input->length > 0) {
    if (tokenizer->size >= FULL_TEXT_BYTES) return giveLongText(tokenizer, room);
    takeIntoText(tokenizer, room, input);
    if (!cameLast(tokenizer, "]]>")) continue;
    tokenizer->state = IN_TEXT;
    int32_t markLength = tokenizer->textForm == TEXT_AS_SENT ? 0 : SPAN("]]>").length;
    return giveText(tokenizer, room, tokenizer->size - markLength, tokenizer->size, true);
  }
  return TOKEN_NONE;
}

// The text ends at the bracket. The last `kept` bytes in the room are the start of a tag's name.
static TokenType beginMarkup(Tokenizer *tokenizer, Buffer room, uint8_t state, int32_t kept) {
  tokenizer->state = state;
  if (state == IN_CDATA && tokenizer->textForm == TEXT_AS_SENT) return TOKEN_NONE;
  if (state == IN_START_TAG || state == IN_END_TAG) tagBegin(&tokenizer->tag, kept);
  return giveText(tokenizer, room, tokenizer->bracket, tokenizer->size - kept, false);
}

static Span fromBracket(const Tokenizer *tokenizer, Buffer room) {
  return (Span){room.bytes + tokenizer->bracket, tokenizer->size - tokenizer->bracket};
}

static bool continues(Span opening, uint8_t next, Span mark) {
  return opening.length < mark.length && next == mark.bytes[opening.length] &&
         memcmp(opening.bytes, mark.bytes, opening.length) == 0;
}

static bool beginsName(const Tokenizer *tokenizer, uint8_t byte) {
  // A name in XML may be in any script.
  return isAsciiLetter(byte) || (tokenizer->language == LANGUAGE_XML && (byte == '_' || byte > LEAD_OF_C1));
}

static TokenType readAfterBracket(Tokenizer *tokenizer, Buffer room, Span *input) {
  Span opening = fromBracket(tokenizer, room), comment = SPAN("<!--"), cdata = SPAN("<![CDATA[");
  uint8_t next = input->bytes[0];
  if (opening.length == 1) {
    if (beginsName(tokenizer, next)) return beginMarkup(tokenizer, room, IN_START_TAG, 0);
    if (next == '/' || next == '!' || next == '?')
      takeIntoText(tokenizer, room, input);
    else
      tokenizer->state = IN_TEXT;
    return TOKEN_NONE;
  }
  if (opening.bytes[1] == '/' && beginsName(tokenizer, next)) return beginMarkup(tokenizer, room, IN_END_TAG, 0);
  if (spanEquals(opening, comment)) return beginMarkup(tokenizer, room, IN_COMMENT, 0);
  if (spanEquals(opening, cdata)) return beginMarkup(tokenizer, room, IN_CDATA, 0);
  if (!continues(opening, next, comment) &&
      !(tokenizer->language != LANGUAGE_HTML && continues(opening, next, cdata))) {
    return beginMarkup(tokenizer, room, IN_DECLARATION, 0);
  }
  takeIntoText(tokenizer, room, input);
  return TOKEN_NONE;
}

static TokenType readAfterRawBracket(Tokenizer *tokenizer, Buffer room, Span *input) {
  Span opening = fromBracket(tokenizer, room), comment = SPAN("<!--");
  uint8_t next = input->bytes[0];
  bool isComment = spanEquals(opening, comment);
  bool mayBeName = isAsciiLetter(next) ? opening.length < LONGEST_RAW_END : next == '/' && opening.length == 1;
  if (!isComment && (mayBeName || continues(opening, next, comment))) {
    takeIntoText(tokenizer, room, input);
    return TOKEN_NONE;
  }
  tokenizer->state = IN_RAW_TEXT;
  uint8_t *script = &tokenizer->scriptState;
  if (isComment && tokenizer->element == ELEMENT_SCRIPT && *script == IN_SCRIPT) *script = IN_SCRIPT_COMMENT;

  bool isEndTag = spanStarts(opening, "</");
  Span name = spanFrom(opening, isEndTag ? 2 : 1);
  bool endsName = next == '>' || next == '/' || spanFind(SPAN(" \t\n\f\r"), (Span){&next, 1}) >= 0;
  if (!endsName || !spanIs(name, (const char *)elementName(tokenizer->element).bytes)) return TOKEN_NONE;
  if (isEndTag && *script != IN_INNER_SCRIPT) {
    *script = IN_SCRIPT;
    return beginMarkup(tokenizer, room, IN_END_TAG, name.length);
  }
  if (*script != IN_SCRIPT) *script = isEndTag ? IN_SCRIPT_COMMENT : IN_INNER_SCRIPT;
  return TOKEN_NONE;
}

// The dashes that begin a comment may end it too.
static void skipSection(Tokenizer *tokenizer, Span *input) {
  while (input->length > 0 && tokenizer->state != IN_TEXT) {
    bool mayEnd = tokenizer->state == IN_DECLARATION || cameLast(tokenizer, "--!");
    if (takeByte(tokenizer, input) == '>' && (mayEnd || cameLast(tokenizer, "-->"))) tokenizer->state = IN_TEXT;
  }
}

static TokenType giveTag(Tokenizer *tokenizer, Buffer room) {
  Span source = {room.bytes, tokenizer->tag.size}, name = tagName(source);
  name.length = utf8Boundary(name.bytes, smaller(name.length, NAME_BYTES));
  for (int32_t at = 0; at < name.length; at++) tokenizer->name[at] = (uint8_t)asciiLower(name.bytes[at]);
  tokenizer->nameLength = (uint8_t)name.length;
  tokenizer->length = tokenizer->tag.size;
  tokenizer->size = 0;
  tokenizer->recent = 0;
  bool isXml = tokenizer->language == LANGUAGE_XML, isStart = tokenizer->state == IN_START_TAG;
  tokenizer->element = (uint8_t)elementNamed(isXml ? spanFrom(name, spanFind(name, SPAN(":")) + 1) : name);
  tokenizer->kind = isXml ? 0 : elementKind(tokenizer->element);
  if (isStart && tagClosesItself(source)) tokenizer->kind = (tokenizer->kind | KIND_VOID) & ~(Kind)KIND_RAW;
  tokenizer->state = isStart && tokenizer->kind & KIND_RAW ? IN_RAW_TEXT : IN_TEXT;
  return isStart ? TOKEN_START_TAG : TOKEN_END_TAG;
}

static TokenType readSome(Tokenizer *tokenizer, Buffer room, Span *input) {
  switch (tokenizer->state) {
    case IN_TEXT:
    case IN_RAW_TEXT: return readText(tokenizer, room, input);
    case IN_CDATA: return readCdata(tokenizer, room, input);
    case AFTER_BRACKET: return readAfterBracket(tokenizer, room, input);
    case AFTER_RAW_BRACKET: return readAfterRawBracket(tokenizer, room, input);
    case IN_START_TAG:
    case IN_END_TAG: return tagRead(&tokenizer->tag, room, input) ? giveTag(tokenizer, room) : TOKEN_NONE;
    default: skipSection(tokenizer, input); return TOKEN_NONE;
  }
}

// Gives the text that is left. Markup that is unfinished is dropped.
static TokenType finish(Tokenizer *tokenizer, Buffer room) {
  if (tokenizer->state == AFTER_BRACKET && tokenizer->size > tokenizer->bracket + 1)
    tokenizer->size = tokenizer->bracket;
  if (tokenizer->size == 0 || tokenizer->state > AFTER_RAW_BRACKET) return TOKEN_END;
  if (tokenizer->state == AFTER_BRACKET) tokenizer->state = IN_TEXT;
  if (tokenizer->size > MAX_TEXT_BYTES) return giveLongText(tokenizer, room);
  return giveText(tokenizer, room, utf8Boundary(room.bytes, tokenizer->size), tokenizer->size,
                  tokenizer->state == IN_CDATA);
}

Span tokenizerUnfinishedTag(const Tokenizer *tokenizer, Buffer room) {
  return tokenizer->state == IN_START_TAG ? (Span){room.bytes, tokenizer->tag.size} : NO_SPAN;
}

TokenType tokenizerNext(Tokenizer *tokenizer, Buffer room, Span *input, bool isEnded) {
  TokenType type = TOKEN_NONE;
  while (type == TOKEN_NONE && (input->length > 0 || isEnded)) {
    if (tokenizer->spent > 0) {
      tokenizer->size -= tokenizer->spent;
      if (tokenizer->size > 0) memmove(room.bytes, room.bytes + tokenizer->spent, tokenizer->size);
      tokenizer->spent = 0;
    }
    type = input->length > 0 ? readSome(tokenizer, room, input) : finish(tokenizer, room);
    if (tokenizer->tag.isFull) break;
  }
  tokenizer->type = (uint8_t)type;
  return type;
}
