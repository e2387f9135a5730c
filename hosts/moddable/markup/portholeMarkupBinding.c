/* The native side of twins.ts. */
#include <string.h>
#include "xsmc.h"
#include "portholeMarkup.h"

static void portholeRunScan(xsMachine *the, int32_t (*scan)(const uint8_t *, int32_t, int32_t))
{
	uint8_t *bytes;
	xsUnsignedValue length;
	int32_t from = xsmcToInteger(xsArg(1));

	xsmcGetBufferReadable(xsArg(0), (void **)&bytes, &length);
	if (from < 0 || (xsUnsignedValue)from > length)
		xsRangeError("the scan starts outside its bytes");
	xsmcSetInteger(xsResult, scan(bytes, from, (int32_t)length));
}

void xs_porthole_markup_at(xsMachine *the)
{
	portholeRunScan(the, portholeMarkupAt);
}

void xs_porthole_markup_name_end(xsMachine *the)
{
	portholeRunScan(the, portholeNameEnd);
}

void xs_porthole_markup_tag_end(xsMachine *the)
{
	portholeRunScan(the, portholeTagEnd);
}

void xs_porthole_markup_untidy_at(xsMachine *the)
{
	xsmcSetInteger(xsResult, portholeUntidyAt((const uint8_t *)xsmcToString(xsArg(0))));
}

void xs_porthole_markup_trim(xsMachine *the)
{
	const uint8_t *text = (const uint8_t *)xsmcToString(xsArg(0));
	int32_t start, length = portholeTrim(text, &start);

	if (!length)
		xsmcSetStringX(xsResult, "");
	else if (!start && !text[length])
		xsResult = xsArg(0);
	else {
		/* Making the result may move the argument. */
		xsmcSetStringBuffer(xsResult, NULL, length);
		memcpy(xsmcToString(xsResult), xsmcToString(xsArg(0)) + start, length);
	}
}
