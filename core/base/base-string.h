// Between UTF-8 and a string as a script engine in C keeps it: UTF-8 that ends in a zero, with C0 80 for NUL, and
// perhaps with pairs of surrogates.
#pragma once
#include "bytes.h"

// How many bytes the string takes, without its zero; or -1 if `utf8` is malformed.
int32_t engineStringLength(Input utf8);

void engineStringFromUtf8(Input utf8, char *string);

// Gives the length of the UTF-8, which it writes unless `target` is NULL.
int32_t engineStringToUtf8(const char *string, uint8_t *target);
