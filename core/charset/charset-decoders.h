// The decoders of the WHATWG Encoding Standard for Chinese, Japanese and Korean.
#pragma once
#include "../base/bytes.h"

typedef enum { ENCODING_SHIFT_JIS, ENCODING_EUC_JP, ENCODING_GBK, ENCODING_BIG5, ENCODING_EUC_KR } Encoding;

// Converts to UTF-8 as much of `source` as fits in `target`. Half a character at the end is left, unless `isLast`.
// Gives the count read, and above SCAN_COUNT_BITS the count written.
int32_t charsetConvert(Input tables, Encoding encoding, Input source, Buffer target, bool isLast);
