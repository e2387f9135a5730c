// Loops over bytes, for script. modules/base/text/scan.ts says what each gives.
#pragma once
#include "bytes.h"

// `scanWiden` gives two counts in one number.
enum { SCAN_COUNT_BITS = 15 };

int32_t scanFind(Input input, const char *text, int32_t from);
int32_t scanLineEnd(Input input, int32_t from);
int32_t scanAsciiEnd(Input input, int32_t from);
int32_t scanUtf8End(Input input, int32_t from);
int32_t scanSoundEnd(Input input, int32_t from);
int32_t scanSameLength(Input input, Input other);
int32_t scanCopy(Input source, Buffer target);
int32_t scanWiden(Input source, const char *upperHalf, Buffer target);
