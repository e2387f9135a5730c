/* The twins of modules/credentials/scan.ts, which says what each gives: change both together. */
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	int32_t start, end, isBase64;
} PortholeMatch;

bool portholeFindSecret(const uint8_t *bytes, int32_t length, int32_t from, int32_t to, const uint8_t *secrets, int32_t size, PortholeMatch *match);
int32_t portholeJsonState(const uint8_t *bytes, int32_t from, int32_t to, int32_t state);
