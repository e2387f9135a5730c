/* Drives the twins in C of markup/scan.ts. A case is a byte that says where to start, and then the text. */
#include <stdlib.h>
#include <string.h>
#include "portholeMarkup.h"
#include "trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 1)
		return 0;
	int32_t length = (int32_t)size - 1, from = data[0] % (length + 1), start;
	/* Blocks of their exact size, so that the sanitizer sees a step outside them. */
	uint8_t *bytes = memcpy(malloc(length), data + 1, length);
	uint8_t *text = (uint8_t *)strndup((const char *)data + 1, length);
	int32_t trimmed = portholeTrim(text, &start);

	trace(portholeMarkupAt(bytes, from, length), from, length);
	trace(portholeNameEnd(bytes, from, length), from, length);
	trace(portholeTagEnd(bytes, from, length), from, length);
	trace(portholeUntidyAt(text), 0, length);
	trace(start, 0, length);
	trace(trimmed, 0, length - start);
	free(bytes);
	free(text);
	return 0;
}
