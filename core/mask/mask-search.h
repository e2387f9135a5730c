// Finds secrets in a text. modules/credentials/scan.ts says what each function gives.
#pragma once
#include "../base/bytes.h"

int32_t maskFind(Input text, int32_t from, int32_t to, Input secrets);
int32_t maskSpellingAt(Input text, int32_t start, Input secrets);
int32_t maskJsonState(Input text, int32_t state);
