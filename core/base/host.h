// All that the core asks of its host. WebAssembly imports it from modules/base/core/imports.ts, and the other hosts
// have their C library and hosts/moddable/core/.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __wasm__
#define memcpy __builtin_memcpy
#define memmove __builtin_memmove
#define memset __builtin_memset
int memcmp(const void *a, const void *b, size_t count);

double floor(double), ceil(double), trunc(double), round(double), fabs(double), sqrt(double), cbrt(double);
double exp(double), log(double), log2(double), log10(double), pow(double, double), fmod(double, double);
double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double), atan2(double, double);
#else
#include <math.h>
#include <string.h>
#endif

// The room that `hostFormatNumber` needs.
enum { HOST_NUMBER_BYTES = 32 };

// Writes what JavaScript's `String(value)` gives, the fewest digits that read back as `value`, and gives their count.
int32_t hostFormatNumber(double value, char *text);

// The double nearest to a decimal number such as "-1.5e3", which ends in a zero.
double hostParseNumber(const char *text);
