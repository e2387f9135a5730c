// A view of bytes, and what the readers ask of one. A span is never kept in a block, because the block may move.
#pragma once
#include "../base/bytes.h"
#include "../base/utf8.h"

// Its `bytes` are NULL if it is absent, as opposed to empty.
typedef Input Span;

#define SPAN(literal) ((Span){(const uint8_t *)(literal), (int32_t)sizeof(literal) - 1})
#define NO_SPAN ((Span){NULL, 0})

static inline Span spanSlice(Span span, int32_t from, int32_t to) {
  return (Span){span.bytes + from, to - from};
}
static inline Span spanFrom(Span span, int32_t from) {
  return spanSlice(span, from, span.length);
}

// A string that ends in NUL.
Span spanOf(const char *string);
bool spanEquals(Span span, Span other);
// The same, ignoring the case of ASCII letters.
bool spanIsAlike(Span span, Span other);
// Where `part` first stands, or -1.
int32_t spanFind(Span span, Span part);

// These compare with a string in lower case, and ignore the case of ASCII letters. They are false for an absent span.
bool spanIs(Span span, const char *lower);
bool spanStarts(Span span, const char *lower);
bool spanEnds(Span span, const char *lower);
bool spanHas(Span span, const char *lower);
// Below, at or above zero, as the span sorts before, with or after the string.
int32_t spanCompare(Span span, const char *lower);
// Which of `words`, which have one space between them, the span is; or -1.
int32_t spanIndexIn(Span span, const char *words);

// For telling names apart where there is no room to keep them. It ignores the case of ASCII letters.
uint32_t spanHash(Span span);

// The length of the first character if it is white space, as JavaScript has it; else 0.
int32_t spanLeadingSpace(Span span);
Span spanTrimStart(Span span);
Span spanTrimEnd(Span span);
Span spanTrim(Span span);

int32_t spanCharacters(Span span);
// The first `limit` characters.
Span spanClip(Span span, int32_t limit);
#define ELLIPSIS SPAN("…")
// Ends a text that has been cut with an ellipsis, in the place of its last word or character, and gives its new length.
int32_t spanMarkCut(Buffer text, int32_t capacity);
// Text has a C1 control where windows-1252 was once taken for Latin-1. This is the character that was meant, or 0.
int32_t spanMeaningOfC1(int32_t code);
// Writes the start of a text as one line of at most `limit` characters, with each run of white space and controls made
// one space. One that is cut ends in an ellipsis. It gives NO_SPAN if the room is too small.
Span spanExcerptInto(Span span, int32_t limit, Buffer room);
// The same, where `to` has room for any `limit` characters.
static inline Span spanExcerpt(Span span, int32_t limit, uint8_t *to) {
  return spanExcerptInto(span, limit, (Buffer){to, limit * UTF8_MAX_BYTES});
}
