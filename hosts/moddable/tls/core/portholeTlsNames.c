/*
	The checks on names that Mbed TLS leaves out or makes loosely. It ignores name constraints, falls back on the common
	name, lets a wildcard cover a top-level domain, and in 2.28 knows no addresses.
*/
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

#include <strings.h>

#define kDnsName 0x82
#define kAddress 0x87
#define kDirectoryName 0xa4
#define kPermitted 0xa0
#define kExcluded 0xa1

#define kMaxShownNames 3
/* Names times constraints, for one CA: both lists are the server's to make long. */
#define kMaxComparisons 1024

static void showText(const Element *text, char shown[kShownNameBytes])
{
	size_t at;

	for (at = 0; at < text->len && at < kShownNameBytes - 1; at++)
		shown[at] = text->p[at] > 0x1f && text->p[at] < 0x7f && text->p[at] != '"' ? (char)text->p[at] : '?';
	shown[at] = 0;
}

void portholeTlsShowName(const mbedtls_x509_name *name, char text[kShownNameBytes])
{
	/* The common name, or else the last part. */
	while (name->next && MBEDTLS_OID_CMP(MBEDTLS_OID_AT_CN, &name->oid))
		name = name->next;
	showText(&name->val, text);
}

static void showAltName(const Element *name, char shown[kShownNameBytes])
{
	if (name->tag == kDnsName)
		showText(name, shown);
	else if (name->len == 4)
		snprintf(shown, kShownNameBytes, "%d.%d.%d.%d", name->p[0], name->p[1], name->p[2], name->p[3]);
	else
		strcpy(shown, "IPv6");
}

/* The host is as the URL parser leaves it, and the device's sockets are IPv4 only. */
bool portholeTlsIsAddress(const char *host)
{
	return !host[strspn(host, "0123456789.")];
}

static bool endsWith(const Element *name, const uint8_t *suffix, size_t size)
{
	return name->len >= size && !memchr(suffix, 0, size) &&
		!strncasecmp((const char *)name->p + name->len - size, (const char *)suffix, size);
}

/* A wildcard stands for the whole first label, and needs two labels after it. */
static bool matchesName(const Element *pattern, const char *host)
{
	size_t skipped = pattern->len && pattern->p[0] == '*';

	if (skipped) {
		host = strchr(host, '.');
		if (!host || !strchr(host + 1, '.'))
			return false;
	}
	return pattern->len - skipped == strlen(host) && endsWith(pattern, (const uint8_t *)host, strlen(host));
}

bool portholeTlsCheckHost(const mbedtls_x509_crt *leaf, const char *host, PortholeTlsFault *fault)
{
	int kind = portholeTlsIsAddress(host) ? kAddress : kDnsName, count = 0;
	char shown[kShownNameBytes], list[kShownDetailBytes] = "";

	for (const mbedtls_x509_sequence *item = &leaf->subject_alt_names; item; item = item->next) {
		const Element *name = &item->buf;
		const char *quote = name->tag == kDnsName ? "\"" : "";
		size_t used = strlen(list);

		if (name->tag != kDnsName && name->tag != kAddress)
			continue;
		showAltName(name, shown);
		if (name->tag == kind && (kind == kAddress ? !strcmp(shown, host) : matchesName(name, host)))
			return true;
		if (count < kMaxShownNames)
			snprintf(list + used, sizeof(list) - used, "%s%s%s%s", count ? ", " : "", quote, shown, quote);
		else if (count == kMaxShownNames)
			strcat(list, ", more");
		count++;
	}
	return refuse(fault, "wrongName", &leaf->subject, list);
}

/* The library refuses a critical extension that it does not know, unless this gives 0. */
static int allowNameConstraints(void *context, const mbedtls_x509_crt *certificate, const mbedtls_x509_buf *oid,
	int isCritical, const unsigned char *start, const unsigned char *end)
{
	(void)context, (void)certificate, (void)isCritical, (void)start, (void)end;
	return MBEDTLS_OID_CMP(MBEDTLS_OID_NAME_CONSTRAINTS, oid) ? MBEDTLS_ERR_X509_INVALID_EXTENSIONS : 0;
}

int portholeTlsParse(mbedtls_x509_crt *list, const uint8_t *der, size_t size, bool makesCopy)
{
	return mbedtls_x509_crt_parse_der_with_ext_cb(list, der, size, makesCopy, allowNameConstraints, NULL);
}

/* The library has checked the shape of the list of extensions, but not what is in this one. */
static bool findConstraints(const mbedtls_x509_crt *ca, Element *value)
{
	Element outer = ca->v3_ext, extensions, extension, oid;

	if (!takeElement(&outer, &extensions))
		return false;
	while (takeElement(&extensions, &extension)) {
		if (takeElement(&extension, &oid) && !MBEDTLS_OID_CMP(MBEDTLS_OID_NAME_CONSTRAINTS, &oid))
			return takeElement(&extension, value) && (value->tag != MBEDTLS_ASN1_BOOLEAN || takeElement(&extension, value));
	}
	return false;
}

static bool covers(const Element *base, const Element *name)
{
	if (base->tag == kDirectoryName)
		return portholeTlsIsNameUnder(name, base);
	if (base->tag == kAddress) {
		/* An address, and then its mask. */
		bool isInside = base->len == 2 * name->len;
		for (size_t at = 0; isInside && at < name->len; at++)
			isInside = !((name->p[at] ^ base->p[at]) & base->p[name->len + at]);
		return isInside;
	}
	return endsWith(name, base->p, base->len) &&
		(!base->len || base->p[0] == '.' || name->len == base->len || name->p[name->len - base->len - 1] == '.');
}

/* Constraints that cannot be read, or that outlast `comparisons`, allow nothing. */
static bool allows(Element constraints, const Element *name, int *comparisons)
{
	Element lists, list, subtree, base;
	bool isLimited = false, isPermitted = false;

	if (!takeElement(&constraints, &lists) || lists.tag != kSequence)
		return false;
	while (lists.len) {
		if (!takeElement(&lists, &list) || (list.tag != kPermitted && list.tag != kExcluded))
			return false;
		while (list.len) {
			if (!takeElement(&list, &subtree) || !takeElement(&subtree, &base) || subtree.len ||
				++*comparisons > kMaxComparisons)
				return false;
			if (base.tag != name->tag)
				continue;
			if (list.tag == kPermitted) {
				isLimited = true;
				isPermitted |= covers(&base, name);
			}
			else if (covers(&base, name))
				return false;
		}
	}
	return isPermitted || !isLimited;
}

static bool forbid(const mbedtls_x509_crt *ca, const char *name, int comparisons, PortholeTlsFault *fault)
{
	return refuse(fault, comparisons > kMaxComparisons ? "tooManyConstraints" : "constrained", &ca->subject, name);
}

bool portholeTlsCheckConstraints(const mbedtls_x509_crt *ca, const mbedtls_x509_crt *const *path, int pathLength,
	const char *host, PortholeTlsFault *fault)
{
	Element constraints, name = { .tag = kDnsName, .len = strlen(host), .p = (uint8_t *)host };
	char shown[kShownNameBytes];
	int comparisons = 0;

	if (!findConstraints(ca, &constraints))
		return true;
	/* The host itself: a wildcard can stand for a name that is excluded. */
	if (!portholeTlsIsAddress(host) && !allows(constraints, &name, &comparisons))
		return forbid(ca, host, comparisons, fault);
	for (const mbedtls_x509_sequence *item = &path[pathLength - 1]->subject_alt_names; item; item = item->next) {
		if ((item->buf.tag == kDnsName || item->buf.tag == kAddress) && !allows(constraints, &item->buf, &comparisons)) {
			showAltName(&item->buf, shown);
			return forbid(ca, shown, comparisons, fault);
		}
	}
	for (int index = 0; index < pathLength; index++) {
		name = path[index]->subject_raw;
		name.tag = kDirectoryName;
		if (path[index]->subject.oid.p && !allows(constraints, &name, &comparisons)) {
			portholeTlsShowName(&path[index]->subject, shown);
			return forbid(ca, shown, comparisons, fault);
		}
	}
	return true;
}

#endif
