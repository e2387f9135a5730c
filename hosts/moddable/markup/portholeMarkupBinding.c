/* The native side of twins.ts. */
#include <string.h>
#include "../scan/portholeScanBinding.h"
#include "portholeMarkup.h"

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
		char *trimmed = portholeNewString(the, length);

		memcpy(trimmed, xsmcToString(xsArg(0)) + start, length);
	}
}
