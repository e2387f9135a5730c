/* The native side of codec.ts. */
#include "xsmc.h"
#include "../../../core/base/base-string.h"
#include "../../../core/base/export.h"

void xs_porthole_codec_decode(xsMachine *the)
{
	HostCall *call = (HostCall *)the;
	int32_t count = INTEGER(2) - INTEGER(1), length = engineStringLength(INPUT_STRETCH(0, count));

	if (length < 0)
		return;
	/* Making the string may move the bytes. */
	xsmcSetStringBuffer(xsResult, NULL, length);
	engineStringFromUtf8(INPUT_STRETCH(0, count), xsmcToString(xsResult));
}

void xs_porthole_codec_put(xsMachine *the)
{
	HostCall *call = (HostCall *)the;
	const char *text = xsmcToString(xsArg(2));
	Buffer target = BUFFER(0);
	int32_t at = INTEGER(1);
	bool fits = isWithin(at, engineStringToUtf8(text, NULL), target.length);

	hostReturn(call, fits ? at + engineStringToUtf8(text, target.bytes + at) : -1);
}
