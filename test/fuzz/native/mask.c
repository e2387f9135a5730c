/* Drives the twins in C of credentials/scan.ts. A case is a text, and SECRETS, in the environment, is the block. */
#include <stdlib.h>
#include <string.h>
#include "portholeMask.h"
#include "trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *secrets = getenv("SECRETS");
	int32_t length = (int32_t)size;
	/* A block of its exact size, so that the sanitizer sees a step outside it. */
	uint8_t *bytes = memcpy(malloc(size), data, size);
	PortholeMatch match = {.start = -1};

	while (portholeFindSecret(bytes, length, match.start + 1, length, (const uint8_t *)secrets, (int32_t)strlen(secrets), &match)) {
		trace(match.start, 0, length - 1);
		trace(match.end, match.start + 1, length);
		trace(match.isBase64, 0, 1);
	}
	trace(portholeJsonState(bytes, 0, length / 2, 0), 0, 3);
	free(bytes);
	return 0;
}
