/*
	Which public keys are accepted, as `keyFault` in hosts/node/tls/verdict.ts. The kind of a key is read from its DER,
	because each version of the library has another way to ask, and its own rules skip a leaf that is trusted as it is.
*/
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

/* These keep a server from choosing a key that takes minutes to use. */
#define kMostRsaBits 4096
#define kMostExponentBytes 8

#define kRsaOid "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01"
#define kP256Oid "\x2a\x86\x48\xce\x3d\x03\x01\x07"
#define kP384Oid "\x2b\x81\x04\x00\x22"
#define kP521Oid "\x2b\x81\x04\x00\x23"

static bool isAcceptedCurve(const Element *curve)
{
	return !MBEDTLS_OID_CMP(kP256Oid, curve) || !MBEDTLS_OID_CMP(kP384Oid, curve) || !MBEDTLS_OID_CMP(kP521Oid, curve);
}

/* With an exponent of 1, anyone can sign. */
static bool hasSoundExponent(Element bitString)
{
	Element numbers, modulus, exponent;

	if (!bitString.len)
		return false;
	/* The count of unused bits. */
	bitString.p++, bitString.len--;
	if (!takeElement(&bitString, &numbers) || !takeElement(&numbers, &modulus) || !takeElement(&numbers, &exponent))
		return false;
	while (exponent.len && !exponent.p[0])
		exponent.p++, exponent.len--;
	return exponent.len && exponent.len <= kMostExponentBytes && (exponent.len > 1 || exponent.p[0] > 1);
}

static bool isAccepted(Element der, size_t bits, size_t leastRsaBits)
{
	Element fields, algorithm, kind, curve, key;

	if (!takeElement(&der, &fields) || !takeElement(&fields, &algorithm) || !takeElement(&fields, &key) ||
		!takeElement(&algorithm, &kind))
		return false;
	if (!MBEDTLS_OID_CMP(kRsaOid, &kind))
		return bits >= leastRsaBits && bits <= kMostRsaBits && hasSoundExponent(key);
	return takeElement(&algorithm, &curve) && isAcceptedCurve(&curve);
}

bool portholeTlsCheckKey(const mbedtls_x509_crt *certificate, size_t leastRsaBits, PortholeTlsFault *fault)
{
	size_t bits = mbedtls_pk_get_bitlen(&certificate->pk);
	char text[16];

	if (isAccepted(certificate->pk_raw, bits, leastRsaBits))
		return true;
	snprintf(text, sizeof(text), "%d", (int)bits);
	return refuse(fault, "badKey", &certificate->subject, text);
}

#endif
