#include "xsmc.h"
#include "xsHost.h"

// The SDK's inflate links this in, and gives scripts no way to it.
extern unsigned long mz_crc32(unsigned long crc, const unsigned char *bytes, size_t length);

void xs_porthole_crc32(xsMachine *the)
{
	uint32_t crc = (uint32_t)xsmcToInteger(xsArg(0));
	void *bytes;
	xsUnsignedValue length;

	xsmcGetBufferReadable(xsArg(1), &bytes, &length);
	xsmcSetInteger(xsResult, (xsIntegerValue)mz_crc32(crc, bytes, length));
}
