/*
 * Drives the JSON scanner's twin in C. GRAMMAR, in the environment, is grammar.ts's GRAMMAR_TEXT.
 * A case is a byte for the size of the pieces, a byte that says when to skip, and then the text.
 * With -DTRACE it writes what each scan found and left in the cells.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "portholeJsonScan.h"

#define kMaxDepth 8
#define kAfter 5

static void trace(int found, const PortholeJsonCells *cells)
{
#ifdef TRACE
	const int32_t *words = (const int32_t *)cells;

	printf("%d", found);
	for (size_t index = 0; index < sizeof(*cells) / sizeof(*words) + kMaxDepth; index++)
		printf(",%d", words[index]);
	putchar(' ');
#else
	if (cells->at > cells->filled || cells->depth < 0 || cells->depth > kMaxDepth || found > kFoundTooDeep)
		abort();
#endif
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static uint8_t *grammar;
	PortholeJsonCells *cells;
	int found = kFoundNothing, tokens = 0;

	if (size < 2)
		return 0;
	/* Each buffer is a block of its exact size, so that the sanitizer sees a step outside it. */
	if (!grammar)
		grammar = (uint8_t *)strdup(getenv("GRAMMAR"));
	cells = calloc(1, sizeof(*cells) + kMaxDepth * sizeof(*cells->levels));
	cells->afterDocument = data[1] & 1 ? 0 : kAfter;
	for (size_t from = 2, length; from < size && found <= kFoundNothing; from += length) {
		length = size - from < data[0] + 1u ? size - from : data[0] + 1u;
		uint8_t *window = memcpy(malloc(length), data + from, length);

		cells->at = 0;
		cells->filled = (int32_t)length;
		do {
			found = portholeJsonScan(grammar, window, cells, kMaxDepth);
			trace(found, cells);
			if (found < kFoundNothing && ++tokens % 8 == data[1] >> 4)
				cells->skipped = cells->depth;
		} while (found < kFoundNothing);
		free(window);
	}
	free(cells);
	return 0;
}
