#include "portholeScan.h"

#define kHighBits 0x80808080u
#define kCountBits 15
#define kUpperHalf 128

#ifdef __GNUC__
	typedef uint32_t __attribute__((may_alias)) Word;
#else
	typedef uint32_t Word;
#endif

int32_t portholeFind(const uint8_t *bytes, int32_t from, int32_t length, const char *text)
{
	const uint8_t *wanted = (const uint8_t *)text, first = wanted[0];

	if (!first)
		return from;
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

int32_t portholeSameLength(const uint8_t *bytes, const uint8_t *other, int32_t count)
{
	int32_t same = 0;

	while (same < count && bytes[same] == other[same])
		same++;
	return same;
}

/* Notes where each character of `text` starts, and where the last ends. Those that it lacks are empty. */
static void findStarts(const uint8_t *text, uint16_t *starts)
{
	for (int index = 0, at = 0; index <= kUpperHalf; index++) {
		starts[index] = (uint16_t)at;
		while (text[at] && (text[++at] & 0xc0) == 0x80)
			continue;
	}
}

int32_t portholeWiden(const uint8_t *source, int32_t length, const char *upperHalf, uint8_t *target, int32_t room)
{
	const uint8_t *table = (const uint8_t *)upperHalf;
	uint16_t starts[kUpperHalf + 1];
	int32_t read, written = 0;

	findStarts(table, starts);
	if (room >= 1 << kCountBits)
		room = (1 << kCountBits) - 1;
	for (read = 0; read < length; read++) {
		int index = source[read] - kUpperHalf;
		const uint8_t *character = index < 0 ? source + read : table + starts[index];
		int32_t count = index < 0 ? 1 : starts[index + 1] - starts[index];

		if (written + count > room)
			break;
		while (count--)
			target[written++] = *character++;
	}
	return written << kCountBits | read;
}

int32_t portholeStringLength(const uint8_t *bytes, int32_t from, int32_t length)
{
	int32_t count = length - from, bits = 0;

	for (const uint8_t *at = bytes + from, *end = bytes + length; at < end; at++) {
		bits |= *at;
		if (!*at)
			count++;
	}
	return bits < 0x80 || portholeUtf8End(bytes, from, length) == length ? count : -1;
}

void portholeDecode(const uint8_t *bytes, int32_t from, int32_t length, uint8_t *text)
{
	for (const uint8_t *at = bytes + from, *end = bytes + length; at < end; at++) {
		if (*at)
			*text++ = *at;
		else {
			*text++ = 0xc0;
			*text++ = 0x80;
		}
	}
}

static int isSurrogatePair(const uint8_t *text)
{
	return text[0] == 0xed && (text[1] & 0xf0) == 0xa0 && text[2] && text[3] == 0xed && (text[4] & 0xf0) == 0xb0 && text[5];
}

static void joinSurrogates(const uint8_t *pair, uint8_t *target)
{
	int32_t code = 0x10000 + ((pair[1] & 0x0f) << 16 | (pair[2] & 0x3f) << 10 | (pair[4] & 0x0f) << 6 | (pair[5] & 0x3f));

	target[0] = (uint8_t)(0xf0 | code >> 18);
	for (int index = 3; index; index--, code >>= 6)
		target[index] = 0x80 | (code & 0x3f);
}

int32_t portholeEncode(const uint8_t *text, uint8_t *target)
{
	int32_t length = 0;

	for (uint8_t byte; (byte = *text); text++, length++) {
		if (byte == 0xc0 && text[1] == 0x80) {
			byte = 0;
			text++;
		}
		else if (byte == 0xed && isSurrogatePair(text)) {
			if (target)
				joinSurrogates(text, target + length);
			text += 5;
			length += 3;
			continue;
		}
		if (target)
			target[length] = byte;
	}
	return length;
}
