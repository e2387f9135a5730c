/* The native side of port.ts, on the SDK's SHA-256. The SDK's own binding would bring in every cipher, 25 KB of flash. */
#include "xsmc.h"

#include "fips180.h"

void xs_porthole_sha256_destructor(void *data)
{
}

void xs_porthole_sha256(xsMachine *the)
{
	struct sha256 state;

	sha256_create(&state);
	xsmcSetHostChunk(xsThis, &state, sizeof(state));
}

void xs_porthole_sha256_update(xsMachine *the)
{
	void *bytes;
	xsUnsignedValue length;

	xsmcGetBufferReadable(xsArg(0), &bytes, &length);
	sha256_update(xsmcGetHostChunk(xsThis), bytes, length);
}

void xs_porthole_sha256_finish(xsMachine *the)
{
	uint8_t digest[SHA256_DGSTSIZE];

	sha256_fin(xsmcGetHostChunk(xsThis), digest);
	xsmcSetArrayBuffer(xsResult, digest, sizeof(digest));
}
