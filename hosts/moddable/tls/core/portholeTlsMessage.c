/*
	The handshake's step that reads the server's Certificate message, in place of the library's. That one gives up at the
	first certificate that it cannot read, needed or not, and it cannot read one with critical name constraints.
*/
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

/* Every version exports these two, but has no public header for them. The second adds a message to the transcript. */
int mbedtls_ssl_read_record(mbedtls_ssl_context *ssl, unsigned updatesTranscript);
#if MBEDTLS_VERSION_NUMBER < 0x03040000
	void mbedtls_ssl_update_handshake_status(mbedtls_ssl_context *ssl);
	#define addToTranscript(ssl) (mbedtls_ssl_update_handshake_status(ssl), 0)
#else
	int mbedtls_ssl_update_handshake_status(mbedtls_ssl_context *ssl);
	#define addToTranscript(ssl) mbedtls_ssl_update_handshake_status(ssl)
#endif

#define kMalformed MBEDTLS_ERR_X509_INVALID_FORMAT

/* Moves to `vector` the bytes at the start of `rest` whose number is in the `sizeBytes` before them. */
static bool takeVector(Element *rest, size_t sizeBytes, Element *vector)
{
	if (rest->len < sizeBytes)
		return false;
	for (vector->len = 0; sizeBytes; sizeBytes--, rest->len--)
		vector->len = vector->len << 8 | *rest->p++;
	if (rest->len < vector->len)
		return false;
	vector->p = rest->p;
	rest->p += vector->len;
	rest->len -= vector->len;
	return true;
}

/* TLS 1.3 adds a context to the message, and extensions to each certificate. Both are empty, since we ask for none. */
static bool takeEmptyVector(Element *rest, size_t sizeBytes)
{
	Element vector;

	return takeVector(rest, sizeBytes, &vector) && !vector.len;
}

static int parseChain(Element message, bool isTls12, mbedtls_x509_crt *chain, bool *hasUnreadable)
{
	Element body, list, der;

	if (!takeVector(&message, 3, &body) || !(isTls12 || takeEmptyVector(&body, 1)) || !takeVector(&body, 3, &list) || body.len)
		return kMalformed;
	do {
		int error;

		if (!takeVector(&list, 3, &der) || !(isTls12 || takeEmptyVector(&list, 2)))
			return kMalformed;
		error = portholeTlsParse(chain, der.p, der.len, true);
		/* The first is the server's own. The path to a root may do without any other. */
		if (error && !chain->version)
			return error;
		*hasUnreadable |= error != 0;
	} while (list.len);
	return 0;
}

int portholeTlsReadChain(mbedtls_ssl_context *ssl, bool isTls12, bool *hasUnreadable)
{
	mbedtls_x509_crt **chain = &ssl->MBEDTLS_PRIVATE(session_negotiate)->MBEDTLS_PRIVATE(peer_cert);
	Element message;
	int error = mbedtls_ssl_read_record(ssl, false);

	if (error)
		return error;
	message = (Element){ .p = ssl->MBEDTLS_PRIVATE(in_msg) + 1, .len = ssl->MBEDTLS_PRIVATE(in_hslen) - 1 };
	if (ssl->MBEDTLS_PRIVATE(in_msgtype) != MBEDTLS_SSL_MSG_HANDSHAKE || ssl->MBEDTLS_PRIVATE(in_msg)[0] != MBEDTLS_SSL_HS_CERTIFICATE)
		return MBEDTLS_ERR_SSL_UNEXPECTED_MESSAGE;
	dropCertificates(chain);
	if (!(*chain = mbedtls_calloc(1, sizeof(**chain))))
		return MBEDTLS_ERR_SSL_ALLOC_FAILED;
	mbedtls_x509_crt_init(*chain);
	if ((error = parseChain(message, isTls12, *chain, hasUnreadable)) || (error = addToTranscript(ssl)))
		return error;
#if defined(MBEDTLS_SSL_PROTO_TLS1_3)
	ssl->MBEDTLS_PRIVATE(state) = isTls12 ? MBEDTLS_SSL_SERVER_KEY_EXCHANGE : MBEDTLS_SSL_CERTIFICATE_VERIFY;
#else
	ssl->MBEDTLS_PRIVATE(state) = MBEDTLS_SSL_SERVER_KEY_EXCHANGE;
#endif
	return 0;
}

#endif
