#include "feed-item.h"

// By Field. A URL is never cut: one that passes its limit is left out.
static const uint16_t LIMITS[] = {MAX_ITEM_TITLE, MAX_URL_BYTES, MAX_DATE, MAX_SUMMARY, MAX_AUTHOR, MAX_URL_BYTES};

static bool isUrl(Field field) {
  return field == FIELD_LINK || field == FIELD_ENCLOSURE;
}

static int32_t capacityOf(Field field) {
  return isUrl(field) ? MAX_URL_BYTES : LIMITS[field] * UTF8_MAX_BYTES;
}

static int32_t startOf(Field field) {
  int32_t start = 0;
  for (Field before = 0; before < field; before++) start += capacityOf(before);
  return start;
}

static bool accepts(const Item *item, Field field, int32_t rank) {
  return !item->fields[field].isFilled || rank < item->fields[field].rank;
}

static void fill(Item *item, Field field, int32_t rank, int32_t length) {
  item->fields[field].isFilled = true;
  item->fields[field].rank = (uint8_t)rank;
  item->fields[field].length = (uint16_t)length;
}

// An empty text writes nothing, so what the field has is not lost by it.
static Answer flatten(Item *item, const Event *event) {
  FieldText *text = &item->text;
  FlatBuffer buffer = {item->bytes + startOf(text->field), &text->length, capacityOf(text->field)};
  return flatTextTake(&text->flat, event, buffer);
}

static void addWords(Item *item, Span words) {
  flatten(item, &(Event){.type = EVENT_TEXT, .text = words});
}

// Has `x<y and so on` been taken for a tag? An attribute of a real one nearly always has a value.
static bool looksLikeWords(Span source) {
  return !spanHas(source, "=");
}

// In a title, `Vec<T>` too is more likely words than markup.
static bool isWordsInBrackets(const Item *item, const Event *event) {
  if (event->type != EVENT_OPEN || event->kind & KIND_VOID) return false;
  bool isKnown = event->element != ELEMENT_UNKNOWN && !(event->kind & KIND_MATH);
  if (!isKnown && item->text.field == FIELD_TITLE) return true;
  return (!isKnown || event->name.length == 1) && spanTrimEnd(event->source).length > tagName(event->source).length &&
         looksLikeWords(event->source);
}

static Buffer roomOf(Item *item) {
  return (Buffer){item->room, FRAGMENT_BYTES};
}

static void parse(Item *item, Span content, bool isEnded) {
  FieldText *text = &item->text;
  for (Event event; !text->flat.isCut;) {
    if (!treeEvent(&text->tree, roomOf(item), &content, isEnded, &event)) {
      if (content.length == 0) return;
      continue;
    }
    Span unfinished = event.type == EVENT_END ? tokenizerUnfinishedTag(&text->tree.tokenizer, roomOf(item)) : NO_SPAN;
    if (isWordsInBrackets(item, &event) || (unfinished.bytes && looksLikeWords(unfinished))) {
      addWords(item, SPAN("<"));
      addWords(item, unfinished.bytes ? unfinished : event.source);
      if (!unfinished.bytes) addWords(item, SPAN(">"));
    }
    treePass(&text->tree, flatten(item, &event) == ANSWER_DECLINED);
    if (event.type == EVENT_END) return;
  }
}

static bool looksLikeHtml(Field field, Span content) {
  // A title that has no more than the last few is more likely about markup than written in it.
  static const char *const SIGNS[] = {"</", "/>", "<br>", "=\"", "<a href", "<img ", "<p>", "<li>", "<!--"};
  enum { SIGNS_IN_TITLES = 6 };
  if (!spanHas(content, "<")) return false;
  for (int32_t index = 0; index < (field == FIELD_TITLE ? SIGNS_IN_TITLES : COUNT_OF(SIGNS)); index++) {
    if (spanHas(content, SIGNS[index])) return true;
  }
  return false;
}

static int32_t base64Value(uint8_t digit) {
  if (isAsciiLetter(digit)) return digit >= 'a' ? digit - 'a' + 26 : digit - 'A';
  return isAsciiDigit(digit) ? digit - '0' + 52 : digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

// What base64 holds need not be UTF-8.
static void parseCharacter(Item *item) {
  FieldText *text = &item->text;
  int32_t code;
  utf8Decode(text->character, text->characterLength, &code);
  text->characterLength = 0;
  parse(item, (Span){text->character, utf8Encode(code, text->character)}, false);
}

static void addDigit(Item *item, int32_t value) {
  FieldText *text = &item->text;
  text->bits = (uint16_t)((text->bits & 0xff) << 6 | value);
  if ((text->bitCount += 6) < 8) return;
  uint8_t byte = (uint8_t)(text->bits >> (text->bitCount -= 8));
  if (text->characterLength > 0 && !utf8IsContinuation(byte)) parseCharacter(item);
  text->character[text->characterLength++] = byte;
  if (text->characterLength == utf8LeadLength(text->character[0])) parseCharacter(item);
}

bool itemOpen(Item *item, Field field, int32_t rank, uint32_t format) {
  if (!accepts(item, field, rank)) return false;
  FieldText *text = &item->text;
  memset(text, 0, sizeof *text);
  text->field = (uint8_t)field;
  text->rank = (uint8_t)rank;
  text->format = (uint8_t)format;
  text->tree.tokenizer.language = format & FORMAT_HTML ? LANGUAGE_HTML : LANGUAGE_PLAIN;
  text->tree.tokenizer.textForm = format & (FORMAT_HTML | FORMAT_UNKNOWN) ? TEXT_DECODED : TEXT_UNDECODED;
  flatTextStart(&text->flat, LIMITS[field]);
  return true;
}

bool itemAdd(Item *item, Span content) {
  Tokenizer *tokenizer = &item->text.tree.tokenizer;
  if (item->text.format & FORMAT_UNKNOWN && tokenizer->language == LANGUAGE_PLAIN &&
      looksLikeHtml(item->text.field, content))
    tokenizer->language = LANGUAGE_HTML;
  if (!(item->text.format & FORMAT_BASE64))
    parse(item, content, false);
  else {
    for (int32_t at = 0; at < content.length && !item->text.flat.isCut; at++) {
      if (base64Value(content.bytes[at]) >= 0) addDigit(item, base64Value(content.bytes[at]));
    }
  }
  return !item->text.flat.isCut;
}

// The tag is written out again for the field's own parser, which takes it for one even after text that was plain.
void itemAddTag(Item *item, Span name, bool isEndTag) {
  if (!(item->text.format & (FORMAT_HTML | FORMAT_UNKNOWN))) {
    itemAdd(item, SPAN(" "));
    return;
  }
  item->text.tree.tokenizer.language = LANGUAGE_HTML;
  itemAdd(item, isEndTag ? SPAN("</") : SPAN("<"));
  itemAdd(item, name);
  itemAdd(item, SPAN(">"));
}

void itemClose(Item *item) {
  const FieldText *text = &item->text;
  parse(item, SPAN(""), true);
  if (text->length > 0) fill(item, text->field, text->rank, text->flat.isCut && isUrl(text->field) ? 0 : text->length);
}

void itemSetUrl(Item *item, Field field, int32_t rank, Span reference) {
  if (!accepts(item, field, rank)) return;
  fill(item, field, rank, reference.length > MAX_URL_BYTES ? 0 : reference.length);
  memcpy(item->bytes + startOf(field), reference.bytes, item->fields[field].length);
}

Span itemText(const Item *item, Field field) {
  return (Span){item->bytes + startOf(field), item->fields[field].length};
}

void itemClear(Item *item, Field field) {
  item->fields[field].isFilled = false;
  item->fields[field].length = 0;
}
