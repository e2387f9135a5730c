/* Looks a root up by name where it lies, so that however many are trusted, one at a time is in memory. */
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

#include "mbedtls/base64.h"

#define kVersion 0xa0
/* The serial number, the algorithm, the issuer and the dates. */
#define kFieldsBeforeSubject 4
#define kPemBegin "-----BEGIN CERTIFICATE-----"
#define kPemEnd "-----END CERTIFICATE-----"

typedef struct {
	Root *root;
	const mbedtls_x509_crt *child;
	int skip;
	bool isDamaged;
} Lookup;

static const uint8_t *find(const uint8_t *at, const uint8_t *end, const void *wanted, size_t size)
{
	for (; (size_t)(end - at) >= size; at++) {
		if (*at == *(const uint8_t *)wanted && !memcmp(at, wanted, size))
			return at;
	}
	return NULL;
}

/* The size of the certificate that starts at `start`, or 0 if none does. */
static size_t certificateBytes(const uint8_t *start, const uint8_t *end)
{
	uint8_t *at = (uint8_t *)start;
	size_t size;

	return mbedtls_asn1_get_tag(&at, end, &size, kSequence) ? 0 : (size_t)(at - start) + size;
}

/* Far cheaper than parsing the certificate. `subject` is left with the fields from that one on. */
static bool findSubject(Element der, Element *subject)
{
	Element certificate, field;

	if (!takeElement(&der, &certificate) || !takeElement(&certificate, subject) || !subject->len)
		return false;
	for (int left = kFieldsBeforeSubject + (subject->p[0] == kVersion); left; left--) {
		if (!takeElement(subject, &field))
			return false;
	}
	return true;
}

static bool consider(Lookup *lookup, const uint8_t *der, size_t size)
{
	mbedtls_x509_crt *certificate = &lookup->root->certificate;
	Element subject;

	if (findSubject((Element){ .p = (uint8_t *)der, .len = size }, &subject) &&
		!portholeTlsIsSameName(&subject, &lookup->child->issuer_raw))
		return false;
	if (portholeTlsParse(certificate, der, size, false))
		lookup->isDamaged = true;
	else if (portholeTlsIsSameName(&certificate->subject_raw, &lookup->child->issuer_raw) && !lookup->skip--)
		return true;
	mbedtls_x509_crt_free(certificate);
	mbedtls_x509_crt_init(certificate);
	return false;
}

static bool searchDer(Lookup *lookup, const uint8_t *at, const uint8_t *end)
{
	for (size_t size; (size = certificateBytes(at, end)); at += size) {
		if (consider(lookup, at, size))
			return true;
	}
	lookup->isDamaged |= at < end;
	return false;
}

static bool considerBase64(Lookup *lookup, const uint8_t *text, const uint8_t *end)
{
	/* The library's decoder takes only some kinds of line end, so it is given groups of digits alone. */
	uint8_t digits[64];
	size_t room = (size_t)(end - text) / 4 * 3 + 3, size = 0, count = 0, added;
	uint8_t *der = mbedtls_calloc(1, room);
	bool isSound = der != NULL;

	for (; isSound && text <= end; text++) {
		if (text < end && *text > ' ')
			digits[count++] = *text;
		if (count == sizeof(digits) || (text == end && count)) {
			isSound = !mbedtls_base64_decode(der + size, room - size, &added, digits, count);
			size += isSound ? added : 0;
			count = 0;
		}
	}
	if (!isSound || !size || certificateBytes(der, der + size) != size)
		lookup->isDamaged = true;
	else if (consider(lookup, der, size)) {
		lookup->root->decoded = der;
		return true;
	}
	mbedtls_free(der);
	return false;
}

static bool searchPem(Lookup *lookup, const uint8_t *at, const uint8_t *end)
{
	const uint8_t *begin = find(at, end, kPemBegin, strlen(kPemBegin));

	while (at < end && *at <= ' ')
		at++;
	lookup->isDamaged |= !begin && at < end;
	for (; begin; begin = find(at, end, kPemBegin, strlen(kPemBegin))) {
		begin += strlen(kPemBegin);
		at = find(begin, end, kPemEnd, strlen(kPemEnd));
		if (!at) {
			lookup->isDamaged = true;
			break;
		}
		if (considerBase64(lookup, begin, at))
			return true;
	}
	return false;
}

/* A bundle keeps only a root's name and key. That makes a version 1 certificate that never expires. */
static bool considerKey(Lookup *lookup, const uint8_t *key, size_t size)
{
	mbedtls_x509_crt *certificate = &lookup->root->certificate;

	if (mbedtls_pk_parse_public_key(&certificate->pk, key, size)) {
		lookup->isDamaged = true;
		mbedtls_x509_crt_free(certificate);
		mbedtls_x509_crt_init(certificate);
		return false;
	}
	certificate->version = 1;
	certificate->pk_raw = (Element){ .p = (uint8_t *)key, .len = size };
	certificate->subject = lookup->child->issuer;
	certificate->subject_raw = lookup->child->issuer_raw;
	certificate->valid_to.year = 9999;
	return true;
}

/*
	ESP-IDF's bundle is a table of 32-bit offsets, the first of which is the table's size, and then for each root the
	16-bit sizes of its name and key, and those two; all little-endian. Its own callbacks are no use here: they
	take the place of the owner's roots, and the one for cross-signed chains gives roots with no dates.
*/
static bool searchBundle(Lookup *lookup, const uint8_t *bundle, size_t size)
{
	const mbedtls_x509_buf *wanted = &lookup->child->issuer_raw;
	size_t at = size < 4 ? size + 1 : bundle[0] | (size_t)bundle[1] << 8;

	while (at + 4 <= size) {
		mbedtls_x509_buf name = { .len = bundle[at] | (size_t)bundle[at + 1] << 8, .p = (uint8_t *)bundle + at + 4 };
		size_t keyBytes = bundle[at + 2] | (size_t)bundle[at + 3] << 8;

		at += 4 + name.len + keyBytes;
		if (at <= size && portholeTlsIsSameName(&name, wanted) && !lookup->skip--)
			return considerKey(lookup, name.p + name.len, keyBytes);
	}
	lookup->isDamaged |= at != size;
	return false;
}

static bool searchSource(Lookup *lookup, const PortholeTlsRoots *source)
{
	const uint8_t *start = source->bytes, *end = start + source->size;

	if (source->isBundle)
		return searchBundle(lookup, start, source->size);
	/* A certificate is over 127 bytes long, so its second byte is not text. */
	if (source->size > 1 && start[0] == kSequence && start[1] > 0x80)
		return searchDer(lookup, start, end);
	return searchPem(lookup, start, end);
}

bool portholeTlsFindRoot(Root *root, const mbedtls_x509_crt *child, int skip, const Trust *trust, const char **unreadable)
{
	Lookup lookup = { .root = root, .child = child, .skip = skip };
	PortholeTlsRoots roots;

	mbedtls_x509_crt_init(&root->certificate);
	root->decoded = NULL;
	for (int index = 0; trust->source(trust->context, index, &roots); index++) {
		lookup.isDamaged = false;
		if (roots.size && searchSource(&lookup, &roots))
			return true;
		if (lookup.isDamaged && !*unreadable)
			*unreadable = roots.name;
	}
	return false;
}

void portholeTlsFreeRoot(Root *root)
{
	/* One from a bundle has borrowed its name. */
	if (!root->certificate.raw.p)
		root->certificate.subject.next = NULL;
	mbedtls_x509_crt_free(&root->certificate);
	mbedtls_free(root->decoded);
}

#endif
