#include <string.h>
#include "portholeMarkup.h"

#define kMaxNameBytes 32

enum { kTagName, kBeforeName, kName, kBeforeValue, kBareValue };

static int isLetter(uint8_t byte)
{
	return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static int isContinuation(uint8_t byte)
{
	return (byte & 0xc0) == 0x80;
}

int32_t portholeMarkupAt(const uint8_t *bytes, int32_t from, int32_t length)
{
	for (const uint8_t *at = bytes + from, *end = bytes + length; at < end;) {
		if (*at++ == '<' && at < end && (isLetter(*at) || *at == '/' || *at == '!' || *at == '?'))
			return (int32_t)(at - 1 - bytes);
	}
	return -1;
}

int32_t portholeNameEnd(const uint8_t *bytes, int32_t from, int32_t length)
{
	int32_t at = from, end = length - from > kMaxNameBytes ? from + kMaxNameBytes : length;

	if (from == length || !isLetter(bytes[from]))
		return from;
	while (at < end && bytes[at] > ' ' && bytes[at] < 0x7f && bytes[at] != '/' && bytes[at] != '>')
		at++;
	return at;
}

int32_t portholeTagEnd(const uint8_t *bytes, int32_t from, int32_t length)
{
	int state = kTagName;

	for (int32_t at = from; at < length; at++) {
		uint8_t byte = bytes[at];

		if (byte == '>')
			return at;
		if (byte <= ' ') {
			if (state == kTagName || state == kBareValue)
				state = kBeforeName;
		}
		else if (state == kBeforeValue) {
			state = byte == '"' || byte == '\'' ? kBeforeName : kBareValue;
			while (state == kBeforeName && ++at < length && bytes[at] != byte)
				continue;
		}
		else if (byte == '/' && state != kBareValue)
			state = kBeforeName;
		else if (state == kBeforeName)
			state = kName;
		else if (state == kName && byte == '=')
			state = kBeforeValue;
	}
	return -1;
}

int32_t portholeUntidyAt(const uint8_t *text)
{
	int32_t index = 0;

	for (uint8_t byte, previous = 0; (byte = *text++); previous = byte) {
		if (byte < ' ' || byte == 0x7f || byte == 0xc0 || (byte == 0xc2 && *text < 0xa0))
			return index;
		if (byte == ' ' && previous == ' ')
			return index;
		index += !isContinuation(byte);
	}
	return -1;
}

/* The length of the character that `text` starts with, if ECMAScript takes it for white space; else 0. */
static int32_t spaceLength(const uint8_t *text)
{
	int32_t code;

	if (text[0] < 0x80)
		return text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r');
	if (text[0] == 0xc2)
		return text[1] == 0xa0 ? 2 : 0;
	if ((text[0] & 0xf0) != 0xe0 || !text[1] || !text[2])
		return 0;
	code = (text[0] & 0x0f) << 12 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
	if (code >= 0x2000 && code <= 0x205f)
		return code <= 0x200a || code == 0x2028 || code == 0x2029 || code == 0x202f || code == 0x205f ? 3 : 0;
	return code == 0x1680 || code == 0x3000 || code == 0xfeff ? 3 : 0;
}

int32_t portholeTrim(const uint8_t *text, int32_t *start)
{
	int32_t length, step;

	for (*start = 0; (step = spaceLength(text)); text += step)
		*start += step;
	length = (int32_t)strlen((const char *)text);
	for (int32_t at = length - 1; at > 0; at--) {
		if (isContinuation(text[at]))
			continue;
		if (!spaceLength(text + at))
			break;
		length = at;
	}
	return length;
}
