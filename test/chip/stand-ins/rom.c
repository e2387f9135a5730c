/*
 * Stands in for the chip's ROM. Its memcpy and memset move whole words where they can, so these do; a C library built for
 * size moves bytes, and would add a fifth to a call's count.
 */
#include <string.h>

#include "esp_rom_crc.h"

#include "rig.h"

/* Or the compiler would turn these loops into calls of themselves. */
#pragma GCC optimize("no-tree-loop-distribute-patterns")

#define kCrcPolynomial 0xedb88320

typedef uint32_t __attribute__((may_alias)) Word;

static inline bool isAligned(const void *address)
{
	return (uintptr_t)address % sizeof(Word) == 0;
}

void *memcpy(void *to, const void *from, size_t length)
{
	uint8_t *target = to, *end = target + length;
	const uint8_t *source = from;

	if (isAligned((void *)(target - source))) {
		while (target < end && !isAligned(target))
			*target++ = *source++;
		for (; end - target >= (int)sizeof(Word); target += sizeof(Word), source += sizeof(Word))
			*(Word *)target = *(const Word *)source;
	}
	while (target < end)
		*target++ = *source++;
	return to;
}

void *memset(void *to, int value, size_t length)
{
	uint8_t *target = to, *end = target + length;

	while (target < end && !isAligned(target))
		*target++ = value;
	for (Word word = (uint8_t)value * 0x01010101u; end - target >= (int)sizeof(Word); target += sizeof(Word))
		*(Word *)target = word;
	while (target < end)
		*target++ = value;
	return to;
}

/* The ROM's uses a table, and is several times faster; so this one is not counted. */
uint32_t esp_rom_crc32_le(uint32_t crc, const uint8_t *bytes, uint32_t length)
{
	clockPause();
	for (crc = ~crc; length > 0; length--) {
		crc ^= *bytes++;
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? kCrcPolynomial : 0);
	}
	clockResume();
	return ~crc;
}
