/* The twins of modules/text/scan.ts, which says what each gives: change both together. They know nothing of XS. */
#include <stdint.h>

typedef int32_t PortholeScan(const uint8_t *bytes, int32_t from, int32_t length);

PortholeScan portholeLineEnd, portholeAsciiEnd, portholeUtf8End;
int32_t portholeFind(const uint8_t *bytes, int32_t from, int32_t length, const char *text);
int32_t portholeWiden(const uint8_t *source, int32_t length, const char *upperHalf, uint8_t *target, int32_t room);
