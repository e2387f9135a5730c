// A row of the East Asian tables, as scripts/charset-tables.ts packs it. Its bits are read from each byte's lowest:
// a base of 18 bits, a width of 4, a form of 2, and then a number for each cell, which is 0 if it has no character.
#pragma once
#include "../base/bytes.h"

// The code point in that cell, or 0.
int32_t charsetRowAt(Input row, int32_t cell);
