/*
	A TLS client on Mbed TLS 2.28, 3.6 or 4. It knows nothing of XS or of sockets: bytes come in and go out through a
	buffer of the caller's, and no function waits. Each call does at most one step of public-key arithmetic.
*/
#ifndef PORTHOLE_TLS_H
#define PORTHOLE_TLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As WRITE_BYTES in connection.ts. */
#define kTlsWriteBytes 1400
#define kSha256TextBytes 65
#define kShownNameBytes 65
#define kShownDetailBytes (4 * kShownNameBytes)

typedef struct PortholeTls PortholeTls;

/* As `Phase` in engine-shape.ts. */
typedef enum { kTlsHandshake, kTlsJudging, kTlsOpen, kTlsEnded, kTlsFailed } PortholeTlsPhase;

/* As `Fault` in modules/net/tls/faults.ts, which has the words for each cause. The text is printable ASCII. */
typedef struct {
	const char *cause;
	int number;
	char subject[kShownNameBytes];
	char detail[kShownDetailBytes];
	char sha256[kSha256TextBytes];
} PortholeTlsFault;

typedef struct {
	PortholeTlsPhase phase;
	/* How many bytes from the server the next advance can take. While this is 0, it needs none. */
	size_t wanted;
	/* Decrypted, and not yet read. */
	size_t readable;
	/* Written, and not yet sent. */
	size_t unsent;
	bool isResumed;
	PortholeTlsFault fault;
} PortholeTlsStatus;

/* Trusted certificates, one after another, as PEM or DER; or ESP-IDF's bundle of names and keys. */
typedef struct {
	const char *name;
	const uint8_t *bytes;
	size_t size;
	bool isBundle;
} PortholeTlsRoots;

/* Gives the place at `index`, which may be empty, or false past the last. */
typedef bool (*PortholeTlsRootSource)(void *context, int index, PortholeTlsRoots *roots);

/*
	`pin` is a certificate's SHA-256 in lower-case hex, or "". `tls12Alone` is for a second try after the fault
	"needsTls12". The sizes limit the memory taken in the handshake and after it. Gives NULL only for want of memory.
*/
PortholeTls *portholeTlsOpen(const char *host, const char *pin, bool tls12Alone, size_t handshakeBytes, size_t openBytes);
void portholeTlsClose(PortholeTls *tls);
const PortholeTlsStatus *portholeTlsStatus(const PortholeTls *tls);

/* Before the first advance: offers what portholeTlsSaveSession gave for the same host and trust. */
void portholeTlsResume(PortholeTls *tls, const uint8_t *session, size_t size);
/* Gives the size, or 0 if there is no session or it does not fit. */
size_t portholeTlsSaveSession(PortholeTls *tls, uint8_t *into, size_t room);

/*
	These three leave in `wire` at most `room` bytes for the server, and give their number. To advance is to take `count`
	bytes from `wire` first, and make one step of the handshake or decrypt one record.
*/
size_t portholeTlsAdvance(PortholeTls *tls, uint8_t *wire, size_t count, size_t room);
size_t portholeTlsSend(PortholeTls *tls, uint8_t *wire, size_t room);
size_t portholeTlsSayGoodbye(PortholeTls *tls, uint8_t *wire, size_t room);

/* While the phase is kTlsJudging: checks one more link of the server's chain. */
void portholeTlsJudge(PortholeTls *tls, PortholeTlsRootSource source, void *context);

/* Takes `count` of the readable bytes. */
bool portholeTlsRead(PortholeTls *tls, uint8_t *into, size_t count);
/* Keeps bytes until they are sent, so that several writes share a record. It holds kTlsWriteBytes. */
bool portholeTlsWrite(PortholeTls *tls, const uint8_t *bytes, size_t count);

/* In hex. False if the library could not compute it. */
bool portholeTlsSha256(const uint8_t *bytes, size_t size, char text[kSha256TextBytes]);

typedef struct {
	const uint8_t *bytes;
	size_t size;
} PortholeTlsBytes;

/* 1 if `signature`, as R and S, holds for the pieces of a message; 0 if not; or the library's error, which is negative. */
int portholeTlsVerifyEs256(PortholeTlsBytes point, const PortholeTlsBytes *pieces, size_t count, PortholeTlsBytes signature);

#endif
