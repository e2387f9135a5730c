/* Drives the searches' twins in C. A case is a byte that says where to start, and then the text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "portholeScan.h"

static void trace(int32_t found, int32_t from, int32_t length)
{
	if (found != -1 && (found < from || found > length))
		abort();
#ifdef TRACE
	printf("%d ", found);
#endif
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 1)
		return 0;
	int32_t length = (int32_t)size - 1, from = data[0] % (length + 1);
	/* A block of its exact size, so that the sanitizer sees a step outside it. */
	uint8_t *bytes = memcpy(malloc(length), data + 1, length);

	trace(portholeFind(bytes, from, length, "\n"), from, length);
	trace(portholeFind(bytes, from, length, "\xc3\xa2\xe2\x82\xac"), from, length);
	trace(portholeLineEnd(bytes, from, length), from, length);
	trace(portholeAsciiEnd(bytes, from, length), from, length);
	trace(portholeUtf8End(bytes, from, length), from, length);
	free(bytes);
	return 0;
}
