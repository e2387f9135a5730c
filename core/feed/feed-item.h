// The item of a feed that is being read. Several elements or members can fill each of its fields. The one with the
// lowest rank wins, unless it is empty.
#pragma once
#include "../markup/markup-reading.h"
#include "../markup/markup-tree.h"
#include "../text/text-flat.h"

// As in modules/read/feeds/item.ts.
typedef enum {
  FIELD_TITLE,
  FIELD_LINK,
  FIELD_PUBLISHED,
  FIELD_SUMMARY,
  FIELD_AUTHOR,
  FIELD_ENCLOSURE,
  FIELD_COUNT
} Field;
// How a field's content is written. With none of these it is plain text.
enum {
  FORMAT_HTML = 1 << 0,
  // It is text with character references, until something shows that it is HTML.
  FORMAT_UNKNOWN = 1 << 1,
  FORMAT_BASE64 = 1 << 2,
};

enum {
  // In characters.
  MAX_ITEM_TITLE = 300,
  MAX_DATE = 64,
  MAX_SUMMARY = 500,
  MAX_AUTHOR = 100,
  FIELDS_BYTES = (MAX_ITEM_TITLE + MAX_DATE + MAX_SUMMARY + MAX_AUTHOR) * UTF8_MAX_BYTES + 2 * MAX_URL_BYTES,
  // Hardly an attribute matters to flat text, so a tag needs little room.
  FRAGMENT_BYTES = LEAST_TOKEN_ROOM + 224,
};

// Turns the content of one element or member into a line.
typedef struct {
  Tree tree;
  FlatText flat;
  uint16_t length;
  uint8_t field, rank, format;
  // Of base64: the bits of the next byte, and the bytes of the next character.
  uint8_t bitCount, characterLength;
  uint16_t bits;
  uint8_t character[UTF8_MAX_BYTES];
} FieldText;

// It starts as zeros.
typedef struct {
  struct {
    bool isFilled;
    uint8_t rank;
    uint16_t length;
  } fields[FIELD_COUNT];
  FieldText text;
  uint8_t room[FRAGMENT_BYTES];
  uint8_t bytes[FIELDS_BYTES];
} Item;

// Starts a field's content, unless the field has something better. Then the next three must not be called.
bool itemOpen(Item *item, Field field, int32_t rank, uint32_t format);
// Takes whole characters. It returns false once the field is full.
bool itemAdd(Item *item, Span content);
// Takes a tag of the feed's own XML, which stands in the content.
void itemAddTag(Item *item, Span name, bool isEndTag);
void itemClose(Item *item);

// Fills a field with a reference as it is.
void itemSetUrl(Item *item, Field field, int32_t rank, Span reference);

Span itemText(const Item *item, Field field);
// The field's bytes stay where they are until it is filled again.
void itemClear(Item *item, Field field);
