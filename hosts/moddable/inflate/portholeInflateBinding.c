/* The native side of deflate.ts. */
#include "xsmc.h"
#include "xsHost.h"
#include "portholeInflate.h"

void xs_porthole_inflate_destructor(void *data)
{
	portholeInflateClose(data);
}

static PortholeInflater *inflaterOf(xsMachine *the)
{
	return xsmcGetHostDataValidate(xsThis, xs_porthole_inflate_destructor);
}

void xs_porthole_inflate_open(xsMachine *the)
{
	PortholeInflater *it = portholeInflateOpen();

	xsmcSetHostData(xsThis, it);
	xsmcSetBoolean(xsResult, NULL != it);
}

void xs_porthole_inflate_close(xsMachine *the)
{
	portholeInflateClose(xsmcGetHostData(xsThis));
	xsmcSetHostData(xsThis, NULL);
}

/* (input, most pending, a buffer for the state) */
void xs_porthole_inflate_decode(xsMachine *the)
{
	PortholeInflater *it = inflaterOf(the);
	uint32_t mostPending = xsmcToInteger(xsArg(1));
	void *input, *output;
	xsUnsignedValue length, room;

	xsmcGetBufferReadable(xsArg(0), &input, &length);
	xsmcGetBufferWritable(xsArg(2), &output, &room);
	PortholeInflateState state = portholeInflateDecode(it, input, length, mostPending);
	c_memcpy(output, &state, room < sizeof(state) ? room : sizeof(state));
}

void xs_porthole_inflate_take(xsMachine *the)
{
	PortholeInflater *it = inflaterOf(the);
	void *output;
	xsUnsignedValue room;

	xsmcGetBufferWritable(xsArg(0), &output, &room);
	xsmcSetInteger(xsResult, portholeInflateTake(it, output, room));
}
