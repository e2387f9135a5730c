/* Drives the twins in C of text/scan.ts and codec.ts. A case is a byte that says where to start and how much room there is, and then the text. */
#include <stdlib.h>
#include <string.h>
#include "portholeScan.h"
#include "trace.h"

/* UPPER_HALF, in the environment, is the table. */
static void widen(const uint8_t *bytes, int32_t length, int32_t room)
{
	uint8_t *target = calloc(room, 1);
	int32_t counts = portholeWiden(bytes, length, getenv("UPPER_HALF"), target, room);

	trace(counts & 0x7fff, 0, length);
	trace(counts >> 15, 0, room);
	for (int32_t at = 0; at < room; at++)
		trace(target[at], 0, 255);
	free(target);
}

/* Well-formed bytes have to come back as they were. */
static void roundTrip(const uint8_t *bytes, int32_t from, int32_t length)
{
	int32_t count = portholeStringLength(bytes, from, length);

	trace(count, 0, 2 * length);
	if (count < 0)
		return;
	uint8_t *text = calloc(count + 1, 1), *again = malloc(length - from);

	portholeDecode(bytes, from, length, text);
	if (strlen((char *)text) != (size_t)count || portholeEncode(text, again) != length - from || memcmp(again, bytes + from, length - from))
		abort();
	free(text);
	free(again);
}

/* Any text has to take the room that was counted for it. */
static void encode(const uint8_t *bytes, int32_t length)
{
	uint8_t *text = (uint8_t *)strndup((const char *)bytes, length);
	int32_t count = portholeEncode(text, NULL);
	uint8_t *target = malloc(count);

	if (portholeEncode(text, target) != count)
		abort();
	free(text);
	free(target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 1)
		return 0;
	int32_t length = (int32_t)size - 1, from = data[0] % (length + 1);
	/* A block of its exact size, so that the sanitizer sees a step outside it. */
	uint8_t *bytes = memcpy(malloc(length), data + 1, length);

	trace(portholeFind(bytes, from, length, ""), from, length);
	trace(portholeFind(bytes, from, length, "\n"), from, length);
	trace(portholeFind(bytes, from, length, "\xc3\xa2\xe2\x82\xac"), from, length);
	trace(portholeLineEnd(bytes, from, length), from, length);
	trace(portholeAsciiEnd(bytes, from, length), from, length);
	trace(portholeUtf8End(bytes, from, length), from, length);
	trace(portholeSameLength(bytes, bytes + from, length - from), 0, length - from);
	roundTrip(bytes, from, length);
	encode(bytes, length);
	widen(bytes, length, data[0] / 4);
	free(bytes);
	return 0;
}
