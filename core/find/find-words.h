// Spots words in a stream of characters, whatever their case.
#pragma once
#include "../base/bytes.h"

// As in modules/read/pages/found-page.ts.
enum { MAX_WORDS = 16, MAX_LETTERS = 128 };

// Both cases are looked up once, for the words, so that the text's own characters need no table.
typedef struct {
  int32_t code, otherCase;
} Letter;

typedef struct {
  int32_t count;
  // Where each word ends among the letters, and its length in bytes.
  uint16_t ends[MAX_WORDS], lengths[MAX_WORDS];
  Letter letters[MAX_LETTERS];
} Words;

// The text's latest characters, in a ring. It starts as zeros.
typedef struct {
  uint32_t count;
  int32_t codes[MAX_LETTERS];
} Recent;

// `list` has a line feed after each word. What passes the limits is left out.
void wordsStart(Words *words, Input list);
// Takes the next character, and gives a bit for each word that ends with it.
uint32_t wordsNext(const Words *words, Recent *recent, int32_t code);
// The most instructions that this takes.
int32_t wordsWork(const Words *words);
