/* One connection: its handshake, its records and its session. */
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

#if MBEDTLS_VERSION_MAJOR < 4
	#include "mbedtls/psa_util.h"
#endif

#define kMaxHostBytes 254
/* A header, a tag, and TLS 1.2's nonce or TLS 1.3's padding. */
#define kRecordOverheadBytes 40
/* Most session tickets are under 300 bytes. Some servers' are several KB, and are let go as soon as they are read. */
#define kMaxKeptTicketBytes 400
/* The limits are for the output buffer of build/sdkconfig.defaults. A library with a larger one gets the difference. */
#define kExtraOutputBytes (MBEDTLS_SSL_OUT_CONTENT_LEN - 2048)

struct PortholeTls {
	PortholeTlsStatus status;
	Account account;
	size_t openBytes;
	char host[kMaxHostBytes];
	char pin[kSha256TextBytes];
	mbedtls_ssl_config config;
	mbedtls_ssl_context ssl;
	Search search;
	bool isTrusted, offersTls12Alone, offeredSession, hasSession, hasHeard, isForeign;

	uint8_t unsent[kTlsWriteBytes];

	/* The caller's buffer, during one call. The library takes all that is in it before it writes there. */
	uint8_t *wire;
	size_t received, sent, room;
};

/* Forward secrecy, and the cipher that the chips have in hardware. The library skips those that it lacks. */
static const int kCipherSuites[] = {
#if defined(MBEDTLS_SSL_PROTO_TLS1_3)
	MBEDTLS_TLS1_3_AES_128_GCM_SHA256,
	MBEDTLS_TLS1_3_AES_256_GCM_SHA384,
#endif
	MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
	MBEDTLS_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
	MBEDTLS_TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
	0
};

#if MBEDTLS_VERSION_MAJOR >= 3
static const uint16_t kGroups[] = {
	MBEDTLS_SSL_IANA_TLS_GROUP_X25519,
	MBEDTLS_SSL_IANA_TLS_GROUP_SECP256R1,
	MBEDTLS_SSL_IANA_TLS_GROUP_SECP384R1,
	MBEDTLS_SSL_IANA_TLS_GROUP_SECP521R1,
	0
};
#endif

static int receiveBytes(void *context, unsigned char *into, size_t wanted)
{
	PortholeTls *tls = context;
	size_t count = tls->received;

	if (!count) {
		tls->status.wanted = wanted;
		return MBEDTLS_ERR_SSL_WANT_READ;
	}
	if (count > wanted)
		return MBEDTLS_ERR_SSL_INTERNAL_ERROR;
	if (!tls->hasHeard)
		tls->isForeign = tls->wire[0] != MBEDTLS_SSL_MSG_HANDSHAKE && tls->wire[0] != MBEDTLS_SSL_MSG_ALERT;
	tls->hasHeard = true;
	memcpy(into, tls->wire, count);
	tls->received = 0;
	return (int)count;
}

static int sendBytes(void *context, const unsigned char *bytes, size_t count)
{
	PortholeTls *tls = context;

	if (count > tls->room - tls->sent)
		count = tls->room - tls->sent;
	if (!count)
		return MBEDTLS_ERR_SSL_WANT_WRITE;
	memcpy(tls->wire + tls->sent, bytes, count);
	tls->sent += count;
	return (int)count;
}

static void enter(PortholeTls *tls, uint8_t *wire, size_t received, size_t room)
{
	portholeTlsCharge(&tls->account);
	tls->account.shortage = NULL;
	tls->wire = wire;
	tls->received = received;
	tls->room = room;
	tls->sent = 0;
}

static size_t leave(PortholeTls *tls)
{
	portholeTlsCharge(NULL);
	tls->status.readable = tls->status.phase == kTlsOpen ? mbedtls_ssl_get_bytes_avail(&tls->ssl) : 0;
	return tls->sent;
}

/* The versions of the library differ in their codes, so most causes go by what the handshake was waiting for. */
static const char *causeOf(const PortholeTls *tls, int error, int state)
{
	if (tls->account.shortage)
		return tls->account.shortage;
	if (tls->isForeign)
		return "notTls";
#if MBEDTLS_VERSION_NUMBER == 0x03060600 || MBEDTLS_VERSION_NUMBER == 0x04010000
	/* These two offer RSA-PSS for the sake of TLS 1.3, and then refuse it from a server that has chosen TLS 1.2. */
	if (error == MBEDTLS_ERR_SSL_ILLEGAL_PARAMETER && state == MBEDTLS_SSL_SERVER_KEY_EXCHANGE && !tls->offersTls12Alone)
		return "needsTls12";
#endif
	switch (error) {
		case MBEDTLS_ERR_SSL_ALLOC_FAILED: return "outOfMemory";
		case MBEDTLS_ERR_SSL_FATAL_ALERT_MESSAGE: return "alert";
		case MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY: return "hungUp";
		case MBEDTLS_ERR_SSL_UNEXPECTED_MESSAGE: return "outOfOrder";
		case MBEDTLS_ERR_SSL_INVALID_MAC:
		case MBEDTLS_ERR_SSL_INVALID_RECORD: return "damaged";
	}
	switch (state) {
		case MBEDTLS_SSL_SERVER_HELLO: return "badHello";
#if defined(MBEDTLS_SSL_PROTO_TLS1_3)
		case MBEDTLS_SSL_CERTIFICATE_VERIFY:
#endif
		case MBEDTLS_SSL_SERVER_KEY_EXCHANGE:
		case MBEDTLS_SSL_CLIENT_KEY_EXCHANGE: return "unproved";
		case MBEDTLS_SSL_SERVER_CERTIFICATE: return "badCertificate";
		case MBEDTLS_SSL_SERVER_FINISHED:
		case MBEDTLS_SSL_HANDSHAKE_OVER: return "damaged";
	}
	return "broken";
}

static void fail(PortholeTls *tls, int error, int state)
{
	PortholeTlsFault *fault = &tls->status.fault;

	memset(fault, 0, sizeof(*fault));
	fault->cause = causeOf(tls, error, state);
	fault->number = error;
	if (error == MBEDTLS_ERR_SSL_FATAL_ALERT_MESSAGE)
		fault->number = tls->ssl.MBEDTLS_PRIVATE(in_msg)[1];
	tls->status.phase = kTlsFailed;
}

static int configure(PortholeTls *tls)
{
	mbedtls_ssl_config *config = &tls->config;
	int error = psa_crypto_init();

	if (!error)
		error = mbedtls_ssl_config_defaults(config, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT);
	if (error)
		return error;
	/* The handshake stops when the chain has come, until portholeTlsJudge has verified it. See `shakeHands`. */
	mbedtls_ssl_conf_authmode(config, MBEDTLS_SSL_VERIFY_NONE);
	mbedtls_ssl_conf_ciphersuites(config, kCipherSuites);
#if MBEDTLS_VERSION_MAJOR < 3
	mbedtls_ssl_conf_min_version(config, MBEDTLS_SSL_MAJOR_VERSION_3, MBEDTLS_SSL_MINOR_VERSION_3);
#else
	mbedtls_ssl_conf_groups(config, kGroups);
	if (tls->offersTls12Alone)
		mbedtls_ssl_conf_max_tls_version(config, MBEDTLS_SSL_VERSION_TLS1_2);
#endif
#if MBEDTLS_VERSION_MAJOR < 4
	mbedtls_ssl_conf_rng(config, mbedtls_psa_get_random, MBEDTLS_PSA_RANDOM_STATE);
#endif
#if defined(MBEDTLS_SSL_TLS1_3_SIGNAL_NEW_SESSION_TICKETS_ENABLED) && defined(MBEDTLS_SSL_PROTO_TLS1_3)
	mbedtls_ssl_conf_tls13_enable_signal_new_session_tickets(config, MBEDTLS_SSL_TLS1_3_SIGNAL_NEW_SESSION_TICKETS_ENABLED);
#endif
	if ((error = mbedtls_ssl_setup(&tls->ssl, config)))
		return error;
	mbedtls_ssl_set_bio(&tls->ssl, tls, sendBytes, receiveBytes, NULL);
	return mbedtls_ssl_set_hostname(&tls->ssl, portholeTlsIsAddress(tls->host) ? NULL : tls->host);
}

PortholeTls *portholeTlsOpen(const char *host, const char *pin, bool tls12Alone, size_t handshakeBytes, size_t openBytes)
{
	PortholeTls *tls = mbedtls_calloc(1, sizeof(PortholeTls));
	int error = MBEDTLS_ERR_SSL_BAD_INPUT_DATA;

	if (!tls)
		return NULL;
	tls->account = (Account){ .limit = handshakeBytes + kExtraOutputBytes, .used = sizeof(PortholeTls) };
	tls->offersTls12Alone = tls12Alone;
	tls->openBytes = openBytes + kExtraOutputBytes;
	mbedtls_ssl_config_init(&tls->config);
	mbedtls_ssl_init(&tls->ssl);
	enter(tls, NULL, 0, 0);
	if (strlen(host) < sizeof(tls->host) && strlen(pin) < sizeof(tls->pin)) {
		strcpy(tls->host, host);
		strcpy(tls->pin, pin);
		error = configure(tls);
	}
	if (error)
		fail(tls, error, MBEDTLS_SSL_HELLO_REQUEST);
	leave(tls);
	return tls;
}

void portholeTlsClose(PortholeTls *tls)
{
	mbedtls_ssl_free(&tls->ssl);
	mbedtls_ssl_config_free(&tls->config);
	mbedtls_free(tls);
}

const PortholeTlsStatus *portholeTlsStatus(const PortholeTls *tls)
{
	return &tls->status;
}

static mbedtls_x509_crt *presentedChain(const PortholeTls *tls)
{
	const mbedtls_ssl_session *session = tls->ssl.MBEDTLS_PRIVATE(session_negotiate);

	return session ? session->MBEDTLS_PRIVATE(peer_cert) : NULL;
}

static bool isTls12(const PortholeTls *tls)
{
	return !strcmp(mbedtls_ssl_get_version(&tls->ssl), "TLSv1.2");
}

static void noteSession(PortholeTls *tls)
{
	mbedtls_ssl_session *session = tls->ssl.MBEDTLS_PRIVATE(session);

	tls->hasSession = true;
#if defined(MBEDTLS_SSL_SESSION_TICKETS)
	if (session->MBEDTLS_PRIVATE(ticket_len) > kMaxKeptTicketBytes) {
		mbedtls_free(session->MBEDTLS_PRIVATE(ticket));
		session->MBEDTLS_PRIVATE(ticket) = NULL;
		session->MBEDTLS_PRIVATE(ticket_len) = 0;
		tls->hasSession = false;
	}
#endif
}

/* A connection opens here alone: after its chain was trusted, or with a session from one that was. */
static void finishHandshake(PortholeTls *tls)
{
	mbedtls_x509_crt **certificate = &tls->ssl.MBEDTLS_PRIVATE(session)->MBEDTLS_PRIVATE(peer_cert);

	tls->status.isResumed = tls->offeredSession && !*certificate;
	if (!tls->isTrusted && !tls->status.isResumed) {
		fail(tls, MBEDTLS_ERR_SSL_INTERNAL_ERROR, MBEDTLS_SSL_SERVER_CERTIFICATE);
		return;
	}
	/* It has served, and a saved session would carry it. */
	dropCertificates(certificate);
	if (isTls12(tls))
		noteSession(tls);
	tls->account.limit = tls->openBytes;
	tls->status.phase = kTlsOpen;
}

static int readChain(PortholeTls *tls)
{
	int error = portholeTlsReadChain(&tls->ssl, isTls12(tls), &tls->search.hasUnreadableLink);

	/* A certificate that was left out for want of memory is no fault of the server's. */
	return tls->account.shortage ? MBEDTLS_ERR_SSL_ALLOC_FAILED : error;
}

static void shakeHands(PortholeTls *tls)
{
	int state = tls->ssl.MBEDTLS_PRIVATE(state);
	int error = state == MBEDTLS_SSL_SERVER_CERTIFICATE ? readChain(tls) : mbedtls_ssl_handshake_step(&tls->ssl);

	if (error == MBEDTLS_ERR_SSL_WANT_READ || error == MBEDTLS_ERR_SSL_WANT_WRITE)
		return;
	if (error)
		fail(tls, error, state);
	else if (!tls->isTrusted && presentedChain(tls))
		tls->status.phase = kTlsJudging;
	else if (tls->ssl.MBEDTLS_PRIVATE(state) == MBEDTLS_SSL_HANDSHAKE_OVER)
		finishHandshake(tls);
}

static void decrypt(PortholeTls *tls)
{
	/* A read of no bytes leaves the record's text in the library's buffer. */
	uint8_t nothing;
	int error;

	/* A session ticket takes two calls, and no write may come between them. */
	do
		error = mbedtls_ssl_read(&tls->ssl, &nothing, 0);
	while (error == MBEDTLS_ERR_SSL_WANT_READ && !tls->status.wanted);
	if (error == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY)
		tls->status.phase = kTlsEnded;
#if defined(MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET)
	else if (error == MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET)
		noteSession(tls);
#endif
	else if (error && error != MBEDTLS_ERR_SSL_WANT_READ)
		fail(tls, error, MBEDTLS_SSL_HANDSHAKE_OVER);
}

size_t portholeTlsAdvance(PortholeTls *tls, uint8_t *wire, size_t count, size_t room)
{
	enter(tls, wire, count, room);
	tls->status.wanted = 0;
	if (tls->status.phase == kTlsHandshake)
		shakeHands(tls);
	else if (tls->status.phase == kTlsOpen)
		decrypt(tls);
	return leave(tls);
}

static Verdict judge(PortholeTls *tls, mbedtls_x509_crt *leaf, const Trust *trust)
{
	PortholeTlsFault *fault = &tls->status.fault;

	if (!fault->sha256[0] && !portholeTlsSha256(leaf->raw.p, leaf->raw.len, fault->sha256)) {
		fault->cause = "broken";
		return kRefused;
	}
	if (!tls->pin[0])
		return portholeTlsSearch(&tls->search, leaf, tls->host, trust, fault);
	if (!strcmp(tls->pin, fault->sha256))
		return portholeTlsCheckKey(leaf, kLeastPinnedRsaBits, fault) ? kTrusted : kRefused;
	refuse(fault, "notPinned", &leaf->subject, "");
	return kRefused;
}

void portholeTlsJudge(PortholeTls *tls, PortholeTlsRootSource source, void *context)
{
	mbedtls_x509_crt *leaf = presentedChain(tls);
	Verdict verdict;

	if (tls->status.phase != kTlsJudging)
		return;
	enter(tls, NULL, 0, 0);
	verdict = judge(tls, leaf, &(Trust){ source, context });
	if (tls->account.shortage)
		fail(tls, MBEDTLS_ERR_SSL_ALLOC_FAILED, MBEDTLS_SSL_SERVER_CERTIFICATE);
	else if (verdict == kRefused)
		tls->status.phase = kTlsFailed;
	else if (verdict == kTrusted) {
		dropCertificates(&leaf->next);
		tls->isTrusted = true;
		tls->status.phase = kTlsHandshake;
	}
	leave(tls);
}

bool portholeTlsRead(PortholeTls *tls, uint8_t *into, size_t count)
{
	if (count > tls->status.readable)
		return false;
	enter(tls, NULL, 0, 0);
	if (count)
		mbedtls_ssl_read(&tls->ssl, into, count);
	leave(tls);
	return true;
}

bool portholeTlsWrite(PortholeTls *tls, const uint8_t *bytes, size_t count)
{
	if (count > sizeof(tls->unsent) - tls->status.unsent)
		return false;
	memcpy(tls->unsent + tls->status.unsent, bytes, count);
	tls->status.unsent += count;
	return true;
}

/* Makes no record longer than there is room for: half of one left in the library would stop it from reading. */
size_t portholeTlsSend(PortholeTls *tls, uint8_t *wire, size_t room)
{
	size_t count = tls->status.unsent;
	int result;

	if (tls->status.phase != kTlsOpen || !count || room <= kRecordOverheadBytes)
		return 0;
	if (count > room - kRecordOverheadBytes)
		count = room - kRecordOverheadBytes;
	enter(tls, wire, 0, room);
	result = mbedtls_ssl_write(&tls->ssl, tls->unsent, count);
	if (result > 0)
		memmove(tls->unsent, tls->unsent + result, tls->status.unsent -= result);
	else
		fail(tls, result, MBEDTLS_SSL_HELLO_REQUEST);
	return leave(tls);
}

size_t portholeTlsSayGoodbye(PortholeTls *tls, uint8_t *wire, size_t room)
{
	enter(tls, wire, 0, room);
	if (!tls->status.unsent && (tls->status.phase == kTlsOpen || tls->status.phase == kTlsEnded))
		mbedtls_ssl_close_notify(&tls->ssl);
	return leave(tls);
}

void portholeTlsResume(PortholeTls *tls, const uint8_t *bytes, size_t size)
{
	mbedtls_ssl_session session;

	if (tls->status.phase != kTlsHandshake)
		return;
	enter(tls, NULL, 0, 0);
	mbedtls_ssl_session_init(&session);
	tls->offeredSession = !mbedtls_ssl_session_load(&session, bytes, size) && !mbedtls_ssl_set_session(&tls->ssl, &session);
	mbedtls_ssl_session_free(&session);
	if (tls->account.shortage)
		fail(tls, MBEDTLS_ERR_SSL_ALLOC_FAILED, MBEDTLS_SSL_HELLO_REQUEST);
	leave(tls);
}

size_t portholeTlsSaveSession(PortholeTls *tls, uint8_t *into, size_t room)
{
	mbedtls_ssl_session session;
	size_t size = 0;

	if (!tls->hasSession || tls->status.phase == kTlsFailed)
		return 0;
	enter(tls, NULL, 0, 0);
	mbedtls_ssl_session_init(&session);
	if (mbedtls_ssl_get_session(&tls->ssl, &session) || mbedtls_ssl_session_save(&session, into, room, &size))
		size = 0;
	mbedtls_ssl_session_free(&session);
	leave(tls);
	return size;
}

bool portholeTlsSha256(const uint8_t *bytes, size_t size, char text[kSha256TextBytes])
{
	uint8_t digest[kSha256TextBytes / 2];

	if (psa_crypto_init() || psa_hash_compute(PSA_ALG_SHA_256, bytes, size, digest, sizeof(digest), &size))
		return false;
	for (size_t at = 0; at < sizeof(digest); at++)
		snprintf(text + 2 * at, 3, "%02x", digest[at]);
	return true;
}

#endif
