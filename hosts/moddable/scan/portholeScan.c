#include "portholeScan.h"

#define kHighBits 0x80808080u

#ifdef __GNUC__
	typedef uint32_t __attribute__((may_alias)) Word;
#else
	typedef uint32_t Word;
#endif

int32_t portholeFind(const uint8_t *bytes, int32_t from, int32_t length, const char *text)
{
	const uint8_t *wanted = (const uint8_t *)text, first = wanted[0];

	for (int32_t at = from; at < length; at++) {
		int32_t matched = 1;

		if (bytes[at] != first)
			continue;
		while (wanted[matched] && at + matched < length && bytes[at + matched] == wanted[matched])
			matched++;
		if (!wanted[matched])
			return at;
	}
	return -1;
}

int32_t portholeLineEnd(const uint8_t *bytes, int32_t from, int32_t length)
{
	for (int32_t at = from; at < length; at++) {
		if (bytes[at] == '\n' || bytes[at] == '\r')
			return at;
	}
	return -1;
}

int32_t portholeAsciiEnd(const uint8_t *bytes, int32_t from, int32_t length)
{
	const uint8_t *at = bytes + from, *end = bytes + length;

	while (at < end && *at < 0x80 && (uintptr_t)at % sizeof(Word))
		at++;
	while (end - at >= (int)sizeof(Word) && *at < 0x80 && !(*(const Word *)at & kHighBits))
		at += sizeof(Word);
	while (at < end && *at < 0x80)
		at++;
	return (int32_t)(at - bytes);
}

/* The length of the character outside ASCII that `bytes` start with, or 0 if it is malformed or not whole. */
static int32_t characterLength(const uint8_t *bytes, int32_t available)
{
	uint8_t lead = bytes[0];
	int32_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	/* These ranges of the second byte rule out overlong forms, surrogates and values past U+10FFFF. */
	uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
	uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;

	if (lead < 0xc2 || lead > 0xf4 || length > available || bytes[1] < low || bytes[1] > high)
		return 0;
	for (int32_t index = 2; index < length; index++) {
		if ((bytes[index] & 0xc0) != 0x80)
			return 0;
	}
	return length;
}

int32_t portholeUtf8End(const uint8_t *bytes, int32_t from, int32_t length)
{
	int32_t at = from, step = 1;

	while (at < length && step) {
		step = bytes[at] < 0x80 ? portholeAsciiEnd(bytes, at, length) - at : characterLength(bytes + at, length - at);
		at += step;
	}
	return at;
}
