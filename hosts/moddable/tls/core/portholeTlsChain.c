/*
	Finds a path from the server's certificate to a trusted root, and has Mbed TLS verify it one link in each call.
	Given a whole chain, the library wants it in order, with every root in memory; it holds the CPU for seconds, and
	says "not trusted" for five different faults.
*/
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

static bool refuseDate(PortholeTlsFault *fault, const char *cause, const mbedtls_x509_crt *certificate,
	const mbedtls_x509_time *time)
{
	char text[64];

	snprintf(text, sizeof(text), "%04d-%02d-%02dT%02d:%02dZ", time->year, time->mon, time->day, time->hour, time->min);
	return refuse(fault, cause, &certificate->subject, text);
}

static bool checkUse(const mbedtls_x509_crt *certificate, unsigned usage, PortholeTlsFault *fault)
{
	if (mbedtls_x509_time_is_past(&certificate->valid_to))
		return refuseDate(fault, "expired", certificate, &certificate->valid_to);
	if (mbedtls_x509_time_is_future(&certificate->valid_from))
		return refuseDate(fault, "notYetValid", certificate, &certificate->valid_from);
	if (mbedtls_x509_crt_check_key_usage(certificate, usage))
		return refuse(fault, "keyUsage", &certificate->subject, "");
	if (mbedtls_x509_crt_check_extended_key_usage(certificate, MBEDTLS_OID_SERVER_AUTH, MBEDTLS_OID_SIZE(MBEDTLS_OID_SERVER_AUTH)))
		return refuse(fault, "notForServers", &certificate->subject, "");
	return portholeTlsCheckKey(certificate, kLeastRsaBits, fault);
}

static bool verify(mbedtls_x509_crt *child, mbedtls_x509_crt *issuer, PortholeTlsFault *fault)
{
	mbedtls_x509_crt *afterChild = child->next, *afterIssuer = issuer->next;
	mbedtls_x509_name subject = issuer->subject;
	char issuerName[kShownNameBytes];
	uint32_t flags;
	int result;

	/* The library takes lists, and is to see these two alone. */
	child->next = issuer->next = NULL;
	/* The names are known to be the same, but the library allows fewer ways to write one. */
	issuer->subject = child->issuer;
	result = mbedtls_x509_crt_verify(child, issuer, NULL, NULL, &flags, NULL, NULL);
	issuer->subject = subject;
	child->next = afterChild;
	issuer->next = afterIssuer;
	if (!result)
		return true;
	portholeTlsShowName(&issuer->subject, issuerName);
	return refuse(fault, flags & MBEDTLS_X509_BADCERT_BAD_MD ? "weakHash" : "notSigned", &child->subject, issuerName);
}

/* Whether `issuer` signed the current certificate, and had the right to. */
static bool checkLink(Search *search, mbedtls_x509_crt *issuer, bool isRoot, const char *host, PortholeTlsFault *fault)
{
	const mbedtls_x509_crt *path[kMaxLinks + 1];
	int length = 0, casBelow = 0;
	/* One more than the certificate says, and 0 for no limit. */
	int pathLimit = issuer->MBEDTLS_PRIVATE(max_pathlen);

	search->linksTried++;
	for (int index = search->current; index >= 0; index = search->reached[index].signee) {
		const mbedtls_x509_crt *below = path[length++] = search->reached[index].certificate;
		/* A CA that signs its own next key does not lengthen the path. */
		casBelow += index > 0 && !portholeTlsIsSameName(&below->subject_raw, &below->issuer_raw);
	}
	if (!issuer->MBEDTLS_PRIVATE(ca_istrue) && !(isRoot && issuer->version == 1))
		return refuse(fault, "notCa", &issuer->subject, "");
	if (pathLimit && casBelow >= pathLimit)
		return refuse(fault, "pathTooLong", &issuer->subject, "");
	return checkUse(issuer, MBEDTLS_X509_KU_KEY_CERT_SIGN, fault) &&
		portholeTlsCheckConstraints(issuer, path, length, host, fault) &&
		verify(search->reached[search->current].certificate, issuer, fault);
}

static bool isReached(const Search *search, const mbedtls_x509_crt *certificate)
{
	for (int index = 0; index < search->reachedCount; index++) {
		if (search->reached[index].certificate == certificate)
			return true;
	}
	return false;
}

/* The next certificate that the server sent with the name of `child`'s issuer. */
static mbedtls_x509_crt *nextCandidate(Search *search, const mbedtls_x509_crt *child)
{
	while ((search->candidate = search->candidate->next)) {
		if (portholeTlsIsSameName(&search->candidate->subject_raw, &child->issuer_raw) && !isReached(search, search->candidate))
			break;
	}
	return search->candidate;
}

static Verdict tryRoot(Search *search, Root *root, const char *host, PortholeTlsFault *fault)
{
	/* The owner may trust the very certificate of a server that signed its own. */
	bool isTrusted = isSameBuffer(&root->certificate.raw, &search->reached[0].certificate->raw) ||
		checkLink(search, &root->certificate, true, host, fault);

	portholeTlsFreeRoot(root);
	search->rootsTried++;
	return isTrusted ? kTrusted : kUndecided;
}

Verdict portholeTlsSearch(Search *search, mbedtls_x509_crt *leaf, const char *host, const Trust *trust, PortholeTlsFault *fault)
{
	mbedtls_x509_crt *child, *issuer;
	Root root;

	if (!search->reachedCount) {
		if (!portholeTlsCheckHost(leaf, host, fault) || !checkUse(leaf, MBEDTLS_X509_KU_DIGITAL_SIGNATURE, fault))
			return kRefused;
		search->reached[search->reachedCount++] = (Reached){ leaf, -1 };
	}
	child = search->reached[search->current].certificate;
	if (search->linksTried == kMaxLinks) {
		fault->cause = "tangled";
		return kRefused;
	}

	/* Roots go first, so that a cross-signed copy of a trusted root is never looked at. */
	if (!search->areRootsDone) {
		const char *unreadable = NULL;

		if (portholeTlsFindRoot(&root, child, search->rootsTried, trust, &unreadable))
			return tryRoot(search, &root, host, fault);
		if (unreadable)
			snprintf(search->unreadable, sizeof(search->unreadable), "%s", unreadable);
		search->areRootsDone = true;
		search->candidate = leaf;
	}
	if ((issuer = nextCandidate(search, child))) {
		if (checkLink(search, issuer, false, host, fault))
			search->reached[search->reachedCount++] = (Reached){ issuer, search->current };
		return kUndecided;
	}

	search->rootsTried = 0;
	search->areRootsDone = false;
	if (++search->current < search->reachedCount)
		return kUndecided;
	refuse(fault, search->hasUnreadableLink ? "badCertificate" : "unknownRoot", &child->issuer, search->unreadable);
	return kRefused;
}

#endif
