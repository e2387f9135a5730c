/* The native side of twins.ts. Nothing allocates after the pointers are taken, so nothing moves. */
#include "xsmc.h"
#include "portholeScan.h"

/* Gives the length of the first argument, in which `from` has to lie. */
static int32_t getBytes(xsMachine *the, int32_t from, uint8_t **bytes)
{
	xsUnsignedValue length;

	xsmcGetBufferReadable(xsArg(0), (void **)bytes, &length);
	if (from < 0 || (xsUnsignedValue)from > length)
		xsRangeError("the scan starts outside its bytes");
	return (int32_t)length;
}

static void run(xsMachine *the, PortholeScan *scan)
{
	uint8_t *bytes;
	int32_t from = xsmcToInteger(xsArg(1)), length = getBytes(the, from, &bytes);

	xsmcSetInteger(xsResult, scan(bytes, from, length));
}

void xs_porthole_scan_find(xsMachine *the)
{
	uint8_t *bytes;
	int32_t from = xsmcToInteger(xsArg(2));
	const char *text = xsmcToString(xsArg(1));
	int32_t length = getBytes(the, from, &bytes);

	xsmcSetInteger(xsResult, portholeFind(bytes, from, length, text));
}

void xs_porthole_scan_line_end(xsMachine *the)
{
	run(the, portholeLineEnd);
}

void xs_porthole_scan_ascii_end(xsMachine *the)
{
	run(the, portholeAsciiEnd);
}

void xs_porthole_scan_utf8_end(xsMachine *the)
{
	run(the, portholeUtf8End);
}

void xs_porthole_scan_widen(xsMachine *the)
{
	uint8_t *source, *target;
	xsUnsignedValue room;
	const char *upperHalf = xsmcToString(xsArg(1));
	int32_t length = getBytes(the, 0, &source);

	xsmcGetBufferWritable(xsArg(2), (void **)&target, &room);
	xsmcSetInteger(xsResult, portholeWiden(source, length, upperHalf, target, (int32_t)room));
}
