/* The native side of port.ts. */
#include "xsPlatform.h"
#include "xsmc.h"

#if PORTHOLE_MBEDTLS

#include "portholeTls.h"

static PortholeTlsBytes bytesOf(xsMachine *the, xsSlot *slot)
{
	xsUnsignedValue size;
	void *bytes;

	xsmcGetBufferReadable(*slot, &bytes, &size);
	return (PortholeTlsBytes){ bytes, size };
}

void xs_porthole_verify_es256(xsMachine *the)
{
	/* A bundle lies in up to nine blocks. */
	enum { kMaxPieces = 16 };
	PortholeTlsBytes pieces[kMaxPieces];
	xsIntegerValue count = xsmcToInteger(xsArg(3));
	int status;

	if (count > kMaxPieces)
		xsRangeError("too many pieces");
	xsmcVars(1);
	/* Nothing below allocates in XS's heap, so no buffer moves. */
	for (xsIntegerValue index = 0; index < count; index++) {
		xsmcGetIndex(xsVar(0), xsArg(2), index);
		pieces[index] = bytesOf(the, &xsVar(0));
	}
	status = portholeTlsVerifyEs256(bytesOf(the, &xsArg(0)), pieces, count, bytesOf(the, &xsArg(1)));
	if (status < 0)
		xsUnknownError("Mbed TLS could not check the signature (%d)", status);
	xsmcSetBoolean(xsResult, status);
}

#else

void xs_porthole_verify_es256(xsMachine *the)
{
	xsUnknownError("Mbed TLS was not installed when the app was built");
}

#endif
