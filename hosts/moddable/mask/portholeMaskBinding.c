/* The native side of twins.ts. */
#include "xsmc.h"
#include "portholeMask.h"

/* Gives the length of the first argument, in which `from` and `to` have to lie. */
static int32_t getBytes(xsMachine *the, int32_t from, int32_t to, uint8_t **bytes)
{
	xsUnsignedValue length;

	xsmcGetBufferReadable(xsArg(0), (void **)bytes, &length);
	if (from < 0 || to < 0 || (xsUnsignedValue)to > length)
		xsRangeError("the scan lies outside its bytes");
	return (int32_t)length;
}

static void setMatch(xsMachine *the, int index, int32_t value)
{
	xsmcSetInteger(xsResult, value);
	xsmcSetIndex(xsArg(4), index, xsResult);
}

void xs_porthole_secret_find(xsMachine *the)
{
	uint8_t *bytes, *secrets;
	xsUnsignedValue size;
	PortholeMatch match;
	int32_t from = xsmcToInteger(xsArg(1)), to = xsmcToInteger(xsArg(2)), length = getBytes(the, from, to, &bytes);
	bool isFound;

	xsmcGetBufferReadable(xsArg(3), (void **)&secrets, &size);
	isFound = portholeFindSecret(bytes, length, from, to, secrets, (int32_t)size, &match);
	if (isFound) {
		setMatch(the, 0, match.start);
		setMatch(the, 1, match.end);
		setMatch(the, 2, match.isBase64);
	}
	xsmcSetBoolean(xsResult, isFound);
}

void xs_porthole_secret_json_state(xsMachine *the)
{
	uint8_t *bytes;
	int32_t from = xsmcToInteger(xsArg(1)), to = xsmcToInteger(xsArg(2)), state = xsmcToInteger(xsArg(3));

	getBytes(the, from, to, &bytes);
	xsmcSetInteger(xsResult, portholeJsonState(bytes, from, to, state));
}
