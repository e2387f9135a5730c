/* The twins of modules/read/markup/scan.ts, which says what each gives: change both together. */
#include <stdint.h>

int32_t portholeMarkupAt(const uint8_t *bytes, int32_t from, int32_t length);
int32_t portholeNameEnd(const uint8_t *bytes, int32_t from, int32_t length);
int32_t portholeTagEnd(const uint8_t *bytes, int32_t from, int32_t length);

/* A `text` is as XS keeps it: UTF-8 that ends in a zero, with C0 80 for NUL. */
int32_t portholeUntidyAt(const uint8_t *text);
/* Gives the length of the trimmed text, and sets where it starts. Both are in bytes. */
int32_t portholeTrim(const uint8_t *text, int32_t *start);
