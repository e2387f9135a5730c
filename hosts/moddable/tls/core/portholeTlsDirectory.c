/*
	Compares the names of subjects and issuers as text, as RFC 5280 and OpenSSL do: the string type, the case of ASCII
	letters and extra spaces do not count. A CA whose certificate is issued again may have its name written another way.
*/
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

#define kEnd (-1)
/* Added to what is no character, so that it equals only the same bytes in UTF-8. */
#define kMalformed 0x100000000

/* The size of a code unit, or 0 for a value that is not text. */
static size_t unitBytes(const Element *value)
{
	switch (value->tag) {
		case MBEDTLS_ASN1_UTF8_STRING:
		case MBEDTLS_ASN1_PRINTABLE_STRING:
		case MBEDTLS_ASN1_IA5_STRING:
		case MBEDTLS_ASN1_T61_STRING: return 1;
		case MBEDTLS_ASN1_BMP_STRING: return value->len % 2 ? 0 : 2;
		case MBEDTLS_ASN1_UNIVERSAL_STRING: return value->len % 4 ? 0 : 4;
	}
	return 0;
}

static uint32_t takeUnit(Element *text)
{
	uint32_t unit = 0;

	for (size_t left = unitBytes(text); left; left--, text->len--)
		unit = unit << 8 | *text->p++;
	return unit;
}

/* T61String is read as Latin-1, which is what CAs put in it. */
static int64_t takeCharacter(Element *text)
{
	uint32_t code;
	size_t following;

	if (!text->len)
		return kEnd;
	code = takeUnit(text);
	if (text->tag != MBEDTLS_ASN1_UTF8_STRING || code < 0x80)
		return code;
	following = code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
	if (code < 0xc2 || text->len < following)
		return kMalformed + code;
	for (size_t at = 0; at < following; at++) {
		if ((text->p[at] & 0xc0) != 0x80)
			return kMalformed + code;
	}
	for (code &= 0x3f >> following; following; following--)
		code = code << 6 | (takeUnit(text) & 0x3f);
	return code;
}

/* Gives whether there were any. */
static bool skipSpaces(Element *text)
{
	size_t size = text->len;
	Element rest = *text;

	for (int64_t code; (code = takeCharacter(&rest)) == ' ' || (code >= '\t' && code <= '\r');)
		*text = rest;
	return text->len < size;
}

/* The next character in lower case. A run of spaces is one space, or none at the end. */
static int64_t takeFolded(Element *text)
{
	int64_t code;

	if (skipSpaces(text))
		return text->len ? ' ' : kEnd;
	code = takeCharacter(text);
	return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
}

static bool isSameValue(Element one, Element other)
{
	int64_t code;

	if (!unitBytes(&one) || !unitBytes(&other))
		return one.tag == other.tag && isSameBuffer(&one, &other);
	skipSpaces(&one);
	skipSpaces(&other);
	do {
		if ((code = takeFolded(&one)) != takeFolded(&other))
			return false;
	} while (code != kEnd);
	return true;
}

static bool takeAttribute(Element *part, Element *type, Element *value)
{
	Element attribute;

	return takeElement(part, &attribute) && takeElement(&attribute, type) && takeElement(&attribute, value);
}

/* A part of a name is a set of attributes, nearly always of one. */
static bool isSamePart(Element one, Element other)
{
	Element type, value, otherType, otherValue;

	while (one.len) {
		if (!takeAttribute(&one, &type, &value) || !takeAttribute(&other, &otherType, &otherValue) ||
			!isSameBuffer(&type, &otherType) || !isSameValue(value, otherValue))
			return false;
	}
	return !other.len;
}

/* Whether `name` starts with the parts of `base`. Leaves the parts after those in `rest`. */
static bool takeBase(Element name, Element base, Element *rest)
{
	Element wanted, part, other;

	if (!takeElement(&name, rest) || !takeElement(&base, &wanted))
		return false;
	while (wanted.len) {
		if (!takeElement(&wanted, &part) || !takeElement(rest, &other) || !isSamePart(part, other))
			return false;
	}
	return true;
}

bool portholeTlsIsNameUnder(const Element *name, const Element *base)
{
	Element rest;

	return takeBase(*name, *base, &rest);
}

bool portholeTlsIsSameName(const Element *one, const Element *other)
{
	Element rest;

	return takeBase(*one, *other, &rest) && !rest.len;
}

#endif
