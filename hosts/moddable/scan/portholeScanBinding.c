/* The native side of twins.ts. A pointer into the heap is taken after all that allocates. */
#include <string.h>
#include "portholeScanBinding.h"

/* Gives the length of the first argument, in which `from` has to lie. */
static int32_t getBytes(xsMachine *the, int32_t from, uint8_t **bytes)
{
	xsUnsignedValue length;

	xsmcGetBufferReadable(xsArg(0), (void **)bytes, &length);
	if (from < 0 || (xsUnsignedValue)from > length)
		xsRangeError("the scan starts outside its bytes");
	return (int32_t)length;
}

/* The `count` bytes of the argument at `index`, from the position that the next argument gives. */
static uint8_t *getStretch(xsMachine *the, int index, int32_t count, int isWritten)
{
	uint8_t *bytes;
	xsUnsignedValue length, from = (xsUnsignedValue)xsmcToInteger(xsArg(index + 1));

	if (isWritten)
		xsmcGetBufferWritable(xsArg(index), (void **)&bytes, &length);
	else
		xsmcGetBufferReadable(xsArg(index), (void **)&bytes, &length);
	if (from > length || (xsUnsignedValue)count > length - from)
		xsRangeError("the stretch lies outside its bytes");
	return bytes + from;
}

void portholeRunScan(xsMachine *the, PortholeScan *scan)
{
	uint8_t *bytes;
	int32_t from = xsmcToInteger(xsArg(1)), length = getBytes(the, from, &bytes);

	xsmcSetInteger(xsResult, scan(bytes, from, length));
}

char *portholeNewString(xsMachine *the, int32_t length)
{
	xsmcSetStringBuffer(xsResult, NULL, length);
	return xsmcToString(xsResult);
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
	portholeRunScan(the, portholeLineEnd);
}

void xs_porthole_scan_ascii_end(xsMachine *the)
{
	portholeRunScan(the, portholeAsciiEnd);
}

void xs_porthole_scan_utf8_end(xsMachine *the)
{
	portholeRunScan(the, portholeUtf8End);
}

void xs_porthole_scan_same_length(xsMachine *the)
{
	int32_t count = xsmcToInteger(xsArg(2));
	int32_t same = portholeSameLength(getStretch(the, 0, count, 0), getStretch(the, 3, count, 0), count);

	xsmcSetInteger(xsResult, same);
}

void xs_porthole_scan_copy(xsMachine *the)
{
	int32_t count = xsmcToInteger(xsArg(2));

	memmove(getStretch(the, 3, count, 1), getStretch(the, 0, count, 0), count);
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

void xs_porthole_codec_decode(xsMachine *the)
{
	uint8_t *bytes;
	char *text;
	int32_t from = xsmcToInteger(xsArg(1)), to = xsmcToInteger(xsArg(2)), length;

	if (to > getBytes(the, from, &bytes) || to < from)
		xsRangeError("the text ends outside its bytes");
	length = portholeStringLength(bytes, from, to);
	if (length < 0)
		return;
	text = portholeNewString(the, length);
	getBytes(the, from, &bytes);
	portholeDecode(bytes, from, to, (uint8_t *)text);
}

void xs_porthole_codec_put(xsMachine *the)
{
	uint8_t *target;
	xsUnsignedValue room;
	int32_t at = xsmcToInteger(xsArg(1));
	const uint8_t *text = (const uint8_t *)xsmcToString(xsArg(2));

	xsmcGetBufferWritable(xsArg(0), (void **)&target, &room);
	if (at < 0 || (xsUnsignedValue)at > room || (xsUnsignedValue)portholeEncode(text, NULL) > room - at)
		xsmcSetInteger(xsResult, -1);
	else
		xsmcSetInteger(xsResult, at + portholeEncode(text, target + at));
}
