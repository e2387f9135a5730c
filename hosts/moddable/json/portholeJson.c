/* The native side of scanner.ts. */
#include "xsmc.h"
#include "xsHost.h"
#include "mc.xs.h"
#include "portholeJsonScan.h"

/* JsonScanner.prototype.scan. Nothing allocates after the pointers are taken, so nothing moves. */
void xs_porthole_json_scan(xsMachine *the)
{
	const uint8_t *grammar;
	uint8_t *window;
	PortholeJsonCells *cells;
	xsUnsignedValue windowBytes, cellBytes;
	int32_t maxDepth;

	xsmcGet(xsResult, xsThis, xsID_grammar);
	grammar = (const uint8_t *)xsmcToString(xsResult);
	xsmcGet(xsResult, xsThis, xsID_window);
	xsmcGetBufferReadable(xsResult, (void **)&window, &windowBytes);
	xsmcGet(xsResult, xsThis, xsID_cellBuffer);
	xsmcGetBufferWritable(xsResult, (void **)&cells, &cellBytes);
	maxDepth = ((int32_t)cellBytes - (int32_t)sizeof(*cells)) / (int32_t)sizeof(*cells->levels);
	if (maxDepth < 1 || cells->at < 0 || (uint32_t)cells->filled > windowBytes || (uint32_t)cells->depth > (uint32_t)maxDepth)
		xsRangeError("the scan is outside its buffers");
	xsmcSetInteger(xsResult, portholeJsonScan(grammar, window, cells, maxDepth));
}
