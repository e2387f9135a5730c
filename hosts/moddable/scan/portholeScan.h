/* The twins of modules/base/text/scan.ts and codec.ts, which say what each gives: change both together. */
#include <stdint.h>

typedef int32_t PortholeScan(const uint8_t *bytes, int32_t from, int32_t length);

PortholeScan portholeLineEnd, portholeAsciiEnd, portholeUtf8End;
int32_t portholeFind(const uint8_t *bytes, int32_t from, int32_t length, const char *text);
int32_t portholeSameLength(const uint8_t *bytes, const uint8_t *other, int32_t count);
int32_t portholeWiden(const uint8_t *source, int32_t length, const char *upperHalf, uint8_t *target, int32_t room);

/* A `text` is as XS keeps it: UTF-8 that ends in a zero, with C0 80 for NUL, and perhaps with pairs of surrogates. */

/* How many bytes the text takes, without its zero; or -1 if the bytes are malformed. */
int32_t portholeStringLength(const uint8_t *bytes, int32_t from, int32_t length);
void portholeDecode(const uint8_t *bytes, int32_t from, int32_t length, uint8_t *text);
/* Gives the length of the UTF-8, which it writes unless `target` is NULL. */
int32_t portholeEncode(const uint8_t *text, uint8_t *target);
