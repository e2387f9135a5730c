// Character references, such as `&amp;` and `&#8212;`.
#pragma once
#include "markup-span.h"

enum {
  // The longest name, with its `&` and `;`.
  MAX_ENTITY_BYTES = 33,
  // A few stand for two characters.
  MAX_MEANING_BYTES = 2 * UTF8_MAX_BYTES,
};

// What a reference stands for. It is never longer than the reference.
typedef struct {
  uint8_t bytes[MAX_MEANING_BYTES];
  int32_t length;
} Meaning;

// Where a reference stands decides which of them need no semicolon. Only the legacy names of HTML ever do.
typedef enum {
  // Such a name may be the start of a word, as in `&copy2024`.
  PLACE_TEXT,
  // It has to stand alone, because `&copyright` is part of a query.
  PLACE_ATTRIBUTE,
  // Every name needs its semicolon.
  PLACE_XML,
} EntityPlace;

// Reads the reference that `text` starts with, at its `&`, and gives its length. It gives 0 if there is none.
int32_t entitiesRead(Span text, EntityPlace place, Meaning *meaning);

// Decodes text where it lies, and gives its new length.
int32_t entitiesDecode(Buffer text, EntityPlace place);

// Every name with a semicolon, or a colon if it is a legacy one, and its characters. They are in the order of the
// names' bytes, each between spaces.
extern const Span ENTITY_TABLE;
