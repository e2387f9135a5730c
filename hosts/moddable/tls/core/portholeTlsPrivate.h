/* What the files of this folder share. */
#ifndef PORTHOLE_TLS_PRIVATE_H
#define PORTHOLE_TLS_PRIVATE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mbedtls/version.h"
#include "mbedtls/oid.h"
#include "mbedtls/platform.h"
#include "mbedtls/ssl.h"
#include "psa/crypto.h"

#include "portholeTls.h"

#if !defined(MBEDTLS_HAVE_TIME_DATE)
	#error "This Mbed TLS would accept an expired certificate. Porthole needs MBEDTLS_HAVE_TIME_DATE: see docs/https.md."
#endif
#if !defined(MBEDTLS_SSL_KEEP_PEER_CERTIFICATE)
	#error "Porthole needs MBEDTLS_SSL_KEEP_PEER_CERTIFICATE: see docs/https.md."
#endif
#if MBEDTLS_VERSION_MAJOR < 3
	#define MBEDTLS_PRIVATE(member) member
#endif

/* A run of bytes: the content of a DER element, with its tag, or elements one after another. */
typedef mbedtls_x509_buf Element;

#define kSequence (MBEDTLS_ASN1_CONSTRUCTED | MBEDTLS_ASN1_SEQUENCE)

/* Moves the first element of `list` to `element`. */
static inline bool takeElement(Element *list, Element *element)
{
	uint8_t *at, *end;

	if (!list->len)
		return false;
	at = list->p + 1;
	end = list->p + list->len;
	if (mbedtls_asn1_get_len(&at, end, &element->len))
		return false;
	element->tag = list->p[0];
	element->p = at;
	list->p = at + element->len;
	list->len = (size_t)(end - list->p);
	return true;
}

static inline void dropCertificates(mbedtls_x509_crt **list)
{
	mbedtls_x509_crt_free(*list);
	mbedtls_free(*list);
	*list = NULL;
}

/* Memory: portholeTlsMemory.c */

typedef struct {
	size_t limit, used;
	/* Why an allocation failed, as a fault's cause. The library often reports that as something else. */
	const char *shortage;
} Account;

/* Until the next call, what the library allocates and frees in this task goes to `account`, which may be NULL. */
void portholeTlsCharge(Account *account);

/* The Certificate message: portholeTlsMessage.c */

/* As mbedtls_ssl_handshake_step, in the state MBEDTLS_SSL_SERVER_CERTIFICATE. Notes if it left a certificate out. */
int portholeTlsReadChain(mbedtls_ssl_context *ssl, bool isTls12, bool *hasUnreadable);

/* Subjects and issuers: portholeTlsDirectory.c. Each name is its whole DER, as in `subject_raw`. */

bool portholeTlsIsSameName(const Element *one, const Element *other);
bool portholeTlsIsNameUnder(const Element *name, const Element *base);

/* Keys: portholeTlsKeys.c */

#define kLeastRsaBits 2048
/* Many a printer has no larger key, and its owner has chosen it. Keys of up to 829 bits have been broken in public. */
#define kLeastPinnedRsaBits 1024

bool portholeTlsCheckKey(const mbedtls_x509_crt *certificate, size_t leastRsaBits, PortholeTlsFault *fault);

/* Roots: portholeTlsRoots.c */

typedef struct {
	PortholeTlsRootSource source;
	void *context;
} Trust;

typedef struct {
	mbedtls_x509_crt certificate;
	/* What the certificate points into, if it came from PEM. */
	uint8_t *decoded;
} Root;

/* Finds the root, after `skip` others, with the name of `child`'s issuer. Notes a source that it cannot read. */
bool portholeTlsFindRoot(Root *root, const mbedtls_x509_crt *child, int skip, const Trust *trust, const char **unreadable);
void portholeTlsFreeRoot(Root *root);

/* Names: portholeTlsNames.c. A check that gives false has filled in `fault`. */

/* Adds a certificate to `list`, and allows it the name constraints that this file enforces. Gives the library's code. */
int portholeTlsParse(mbedtls_x509_crt *list, const uint8_t *der, size_t size, bool makesCopy);
bool portholeTlsIsAddress(const char *host);
bool portholeTlsCheckHost(const mbedtls_x509_crt *leaf, const char *host, PortholeTlsFault *fault);
/* `path` is what lies below `ca`, with the leaf last. */
bool portholeTlsCheckConstraints(const mbedtls_x509_crt *ca, const mbedtls_x509_crt *const *path, int pathLength,
	const char *host, PortholeTlsFault *fault);
void portholeTlsShowName(const mbedtls_x509_name *name, char text[kShownNameBytes]);

static inline bool isSameBuffer(const mbedtls_x509_buf *one, const mbedtls_x509_buf *other)
{
	return one->len == other->len && !memcmp(one->p, other->p, one->len);
}

/* Keeps the first fault: it is the nearest to the leaf. */
static inline bool refuse(PortholeTlsFault *fault, const char *cause, const mbedtls_x509_name *subject, const char *detail)
{
	if (fault->cause)
		return false;
	fault->cause = cause;
	portholeTlsShowName(subject, fault->subject);
	snprintf(fault->detail, sizeof(fault->detail), "%s", detail);
	return false;
}

/* The chain: portholeTlsChain.c */

/* Links tried, over all paths. It bounds the search's time and the length of a path. */
#define kMaxLinks 12

typedef struct {
	mbedtls_x509_crt *certificate;
	/* The index of the one that it signed; -1 for the leaf. */
	int signee;
} Reached;

/* A breadth-first search from the leaf for a trusted root. Starts zeroed. */
typedef struct {
	Reached reached[kMaxLinks + 1];
	int reachedCount, linksTried;
	/* The one whose issuer is sought, and how far that has got: first the roots, then what the server sent. */
	int current, rootsTried;
	bool areRootsDone;
	mbedtls_x509_crt *candidate;
	/* The name of a source of roots that is damaged. The others count all the same. */
	char unreadable[kShownNameBytes];
	/* The server sent a certificate that could not be read, which may be the missing link. */
	bool hasUnreadableLink;
} Search;

typedef enum { kUndecided, kTrusted, kRefused } Verdict;

Verdict portholeTlsSearch(Search *search, mbedtls_x509_crt *leaf, const char *host, const Trust *trust, PortholeTlsFault *fault);

#endif
