#include <string.h>
#include "portholeMask.h"

#define kSecretsPerBlock 8
#define kMinSecretBytes 8
#define kBytesPerCharacter 16
#define kSlackBytes 128
#define kMaxLayers 40
#define kMaxRepeats 3
#define kMaxZeros 3
#define kMaxEntityBytes 18
#define kNone (-1)
#define kAnyPunctuation 0x110000

/* A secret as it is, and in base64 at three alignments. */
#define kFormsPerSecret 4
/* So many first characters are looked up before a form is compared. */
#define kOpening 3
#define kKeyMask 127

enum { kText, kJson, kString, kEscape };

typedef struct {
	const uint8_t *bytes;
	int32_t at, end;
	bool isBase64, isAmbiguous;
} Reader;

typedef struct {
	const uint8_t *secret;
	int32_t size, skippedBits;
} Form;

static const char gBase64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static const char gEscapes[] = "%&\\";

static inline bool isEscape(int32_t code)
{
	return code == '%' || code == '&' || code == '\\';
}

static inline bool isAlphanumeric(int32_t code)
{
	return (uint32_t)(code - '0') < 10 || (uint32_t)((code | 0x20) - 'a') < 26;
}

static int32_t fold(int32_t code)
{
	if (code >= 'A' && code <= 'Z')
		return code | 0x20;
	return code == '-' || code == ' ' ? '+' : code == '_' ? '/' : code;
}

static int32_t next(Reader *reader)
{
	for (int zeros = 0; zeros < kMaxZeros && reader->at < reader->end && !reader->bytes[reader->at]; zeros++)
		reader->at++;
	return reader->at < reader->end ? reader->bytes[reader->at++] : kNone;
}

static int32_t digitOf(int32_t code)
{
	if (code >= '0' && code <= '9')
		return code - '0';
	return (uint32_t)((code | 0x20) - 'a') < 6 ? (code | 0x20) - 'a' + 10 : kNone;
}

static int32_t hex(Reader *reader, int count)
{
	int32_t value = 0;

	while (count--) {
		int32_t digit = digitOf(next(reader));

		if (digit == kNone)
			return kNone;
		value = value << 4 | digit;
	}
	return value;
}

static int32_t numberedEntity(const char *digits)
{
	int32_t radix = *digits == 'x' ? 16 : 10, value = 0;

	if (radix == 16)
		digits++;
	if (!*digits)
		return kNone;
	for (; *digits; digits++) {
		int32_t digit = digitOf(*digits);

		if (digit == kNone || digit >= radix || value >= kAnyPunctuation)
			return kNone;
		value = value * radix + digit;
	}
	return value < kAnyPunctuation ? value : kNone;
}

static int32_t entity(Reader *reader)
{
	char name[kMaxEntityBytes + 1];
	int length = 0;

	for (int32_t code; (code = next(reader)) != ';'; name[length++] = (char)fold(code)) {
		if (length == kMaxEntityBytes || !(isAlphanumeric(code) || (code == '#' && !length)))
			return kNone;
	}
	name[length] = 0;
	if (name[0] == '#')
		return numberedEntity(name + 1);
	return !strcmp(name, "amp") ? '&' : !strcmp(name, "lt") ? '<' : !strcmp(name, "gt") ? '>' : length ? kAnyPunctuation : kNone;
}

static int32_t backslashed(Reader *reader)
{
	int32_t code = next(reader), at = reader->at;
	int32_t value = fold(code) == 'u' ? hex(reader, 4) : fold(code) == 'x' ? hex(reader, 2) : kNone;

	if (value != kNone)
		return value;
	reader->at = at;
	return reader->isBase64 && (code == 'n' || code == 'r') ? '\n' : code;
}

static int32_t unescape(Reader *reader, int32_t code)
{
	int32_t at = reader->at;
	int32_t inner = code == '%' ? hex(reader, 2) : code == '&' ? entity(reader) : code == '\\' ? backslashed(reader) : kNone;

	if (inner == kNone)
		reader->at = at;
	return inner;
}

static int32_t character(Reader *reader, int32_t wanted)
{
	int32_t code = next(reader), inner;

	for (int layer = 0; layer < kMaxLayers && code != wanted && isEscape(code) && (inner = unescape(reader, code)) != kNone; layer++)
		code = inner;
	return code;
}

static bool skipsFiller(Reader *reader, int32_t code)
{
	if (code == '\n' || code == '\r')
		return reader->isBase64;
	if (code != '<')
		return code == 0 || code == kAnyPunctuation;
	do
		code = character(reader, kNone);
	while (code != '>' && code != '<' && code != '\n' && code != kNone);
	return code == '>';
}

static bool takes(Reader *reader, int32_t wanted, bool isFirst)
{
	for (;;) {
		int32_t code = character(reader, wanted);

		if (fold(code) == fold(wanted) || (code == kAnyPunctuation && !isAlphanumeric(wanted)))
			return true;
		if (isFirst || !skipsFiller(reader, code))
			return false;
	}
}

static void takeRepeats(Reader *reader, int32_t code, int repeats)
{
	while (repeats--) {
		int32_t at = reader->at;

		if (unescape(reader, code) != code) {
			reader->at = at;
			return;
		}
	}
}

static int32_t lengthOf(const Form *form)
{
	return form->skippedBits == kNone ? form->size : (8 * form->size - form->skippedBits) / 6;
}

static int32_t codeAt(const Form *form, int32_t index)
{
	int32_t bit = form->skippedBits + 6 * index, at = bit >> 3;

	if (form->skippedBits == kNone)
		return form->secret[index];
	return gBase64[(form->secret[at] << 8 | (at + 1 < form->size ? form->secret[at + 1] : 0)) >> (10 - (bit & 7)) & 63];
}

static int32_t attempt(Reader *reader, int32_t start, const Form *form, int32_t repeated, int repeats)
{
	reader->at = start;
	for (int32_t index = 0, length = lengthOf(form); index < length; index++) {
		int32_t wanted = codeAt(form, index);

		if (!takes(reader, wanted, !index))
			return 0;
		reader->isAmbiguous |= isEscape(wanted);
		if (wanted == repeated)
			takeRepeats(reader, wanted, repeats);
	}
	return reader->at;
}

static int32_t endOf(const uint8_t *bytes, int32_t length, int32_t start, const Form *form)
{
	int32_t reach = start + kSlackBytes + kBytesPerCharacter * form->size;
	Reader reader = {bytes, start, reach < length ? reach : length, form->skippedBits != kNone, false};
	int32_t end = attempt(&reader, start, form, kNone, 0);

	for (int count = 0; reader.isAmbiguous && count < 3 * kMaxRepeats; count++) {
		int32_t other = attempt(&reader, start, form, gEscapes[count % 3], 1 + count / 3);

		if (other > end)
			end = other;
	}
	return end;
}

/*
 * What follows is for speed alone, and has no twin. For each of the first characters, a table gives the forms that
 * have it there, as bits. Few places pass all the tables.
 */
typedef uint32_t Openings[kOpening][kKeyMask + 1];

static void addKey(uint32_t *table, int32_t code, uint32_t bit)
{
	table[code & kKeyMask] |= bit;
	if (code >= 'a' && code <= 'z')
		table[code & ~0x20] |= bit;
	else if (code == '+') {
		table['-'] |= bit;
		table[' '] |= bit;
	}
	else if (code == '/')
		table['_'] |= bit;
}

static void addOpening(Openings openings, const Form *form, uint32_t bit)
{
	bool isKnown = true;

	/* An escape may stand for any character, so no form is ruled out where one starts. */
	for (const char *escape = gEscapes; *escape; escape++)
		openings[0][(int)*escape] |= bit;
	for (int index = 0; index < kOpening; index++) {
		int32_t code = fold(codeAt(form, index));

		/* An escape's own character may be read together with what follows it. */
		isKnown &= !isEscape(code);
		if (isKnown)
			addKey(openings[index], code, bit);
		for (int key = 0; !isKnown && key <= kKeyMask; key++)
			openings[index][key] |= bit;
	}
}

/* It may be filler, which hides the next character. */
static inline bool mayBeFiller(int32_t code)
{
	return code <= '\r' || code == '<' || code == kAnyPunctuation;
}

static uint32_t candidatesAt(Openings openings, const uint8_t *bytes, int32_t length, int32_t start)
{
	Reader reader = {bytes, start, length, false, false};
	uint32_t forms = ~0u;

	for (int index = 0; index < kOpening && forms; index++) {
		int32_t code = character(&reader, kNone);

		if (index && mayBeFiller(code))
			break;
		forms &= openings[index][code == kAnyPunctuation ? '&' : code & kKeyMask];
		reader.isBase64 = true;
	}
	return forms;
}

/* The next place that its first bytes, read as they stand, do not rule out. */
static int32_t skipPlain(Openings openings, const uint8_t *bytes, int32_t length, int32_t from, int32_t to)
{
	const uint8_t *at = bytes + from, *end = bytes + (to < length - kOpening ? to : length - kOpening);

	for (; at < end; at++) {
		uint32_t forms = openings[0][*at & kKeyMask];

		if (!forms)
			continue;
		if (isEscape(at[0]) || isEscape(at[1]) || mayBeFiller(at[1]))
			break;
		forms &= openings[1][at[1] & kKeyMask];
		if (forms && (isEscape(at[2]) || mayBeFiller(at[2]) || (forms & openings[2][at[2] & kKeyMask])))
			break;
	}
	return (int32_t)(at - bytes);
}

static Form formOf(const uint8_t *secrets, const int32_t *starts, int index)
{
	int32_t from = starts[index / kFormsPerSecret], alignment = index % kFormsPerSecret;

	return (Form){secrets + from, starts[index / kFormsPerSecret + 1] - from - 1, alignment ? 2 * (alignment - 1) : kNone};
}

bool portholeFindSecret(const uint8_t *bytes, int32_t length, int32_t from, int32_t to, const uint8_t *secrets, int32_t size, PortholeMatch *match)
{
	Openings openings = {{0}};
	int32_t starts[kSecretsPerBlock + 1] = {1}, count = 0;

	for (int32_t at = 1; at < size && count < kSecretsPerBlock; at++) {
		if (secrets[at] == '\n')
			starts[++count] = at + 1;
	}
	for (int index = 0; index < count * kFormsPerSecret; index++) {
		Form form = formOf(secrets, starts, index);

		if (form.size >= kMinSecretBytes)
			addOpening(openings, &form, 1u << index);
	}
	for (int32_t start = from; (start = skipPlain(openings, bytes, length, start, to)) < to; start++) {
		PortholeMatch best = {start, 0, false};
		uint32_t forms = bytes[start] ? candidatesAt(openings, bytes, length, start) : 0;

		for (int index = 0; forms; index++, forms >>= 1) {
			if (forms & 1) {
				Form form = formOf(secrets, starts, index);
				int32_t end = endOf(bytes, length, start, &form);

				if (end > best.end)
					best = (PortholeMatch){start, end, form.skippedBits != kNone};
			}
		}
		if (best.end) {
			*match = best;
			return true;
		}
	}
	return false;
}

int32_t portholeJsonState(const uint8_t *bytes, int32_t from, int32_t to, int32_t state)
{
	for (int32_t at = from; at < to; at++) {
		uint8_t byte = bytes[at];

		if (state == kText)
			state = byte == '{' || byte == '[' ? kJson : kText;
		else if (byte == '"' && state != kEscape)
			state = state == kJson ? kString : kJson;
		else if (state != kJson)
			state = byte == '\n' ? kJson : byte == '\\' && state == kString ? kEscape : kString;
	}
	return state;
}
