// The format of east-asian-charsets.bin, which stays in flash. It is little-endian 16-bit words: an index with the end
// of each row, counted in words from the end of the index, and then the rows.
#pragma once
#include "../base/bytes.h"

// The Encoding Standard's indexes, in the file's order.
typedef enum { TABLE_JIS0208, TABLE_JIS0212, TABLE_GBK, TABLE_BIG5, TABLE_EUC_KR, TABLE_COUNT } CharsetTable;

// The code point at a pointer, or 0.
int32_t charsetLookUp(Input file, CharsetTable table, int32_t pointer);
// The code point of one of GB18030's four-byte sequences below U+10000.
int32_t charsetLookUpRange(Input file, int32_t pointer);
