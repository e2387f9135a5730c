/* The native side of wire.js. */
#include "xsmc.h"
#include <arpa/inet.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define kMemoryPort 80

typedef struct {
	int descriptor;
	/* What may be read now, and in memory, what is left of the reply after that. */
	uint8_t *ready;
	int readyCount, laterCount;
	uint8_t segment[2048];
} Wire;

static uint8_t *reply;
static xsUnsignedValue replyCount;

void xs_wire_serve(xsMachine *the)
{
	void *bytes;

	xsmcGetBufferReadable(xsArg(0), &bytes, &replyCount);
	reply = memcpy(realloc(reply, replyCount), bytes, replyCount);
}

void xs_wire_destructor(void *data)
{
	Wire *wire = data;

	if (wire && wire->descriptor >= 0)
		close(wire->descriptor);
	free(wire);
}

void xs_wire_open(xsMachine *the)
{
	int port = xsmcToInteger(xsArg(0));
	struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
	Wire *wire = calloc(1, sizeof(Wire));

	xsmcSetHostData(xsThis, wire);
	wire->descriptor = port == kMemoryPort ? -1 : socket(AF_INET, SOCK_STREAM, 0);
	if (port != kMemoryPort && connect(wire->descriptor, (struct sockaddr *)&address, sizeof(address)))
		xsUnknownError("no connection");
}

void xs_wire_release(xsMachine *the)
{
	xs_wire_destructor(xsmcGetHostData(xsThis));
	xsmcSetHostData(xsThis, NULL);
}

void xs_wire_send(xsMachine *the)
{
	Wire *wire = xsmcGetHostData(xsThis);
	void *bytes;
	xsUnsignedValue count;

	xsmcGetBufferReadable(xsArg(0), &bytes, &count);
	if (wire->descriptor >= 0) {
		send(wire->descriptor, bytes, count, MSG_NOSIGNAL);
		return;
	}
	wire->ready = reply;
	wire->readyCount = 0;
	wire->laterCount = replyCount;
}

void xs_wire_receive(xsMachine *the)
{
	Wire *wire = xsmcGetHostData(xsThis);
	int most = xsmcToInteger(xsArg(0));
	struct pollfd waiting = {wire->descriptor, POLLIN};

	xsmcSetInteger(xsResult, 0);
	if (wire->readyCount > 0)
		return;
	if (wire->descriptor < 0) {
		wire->readyCount = wire->laterCount < most ? wire->laterCount : most;
		wire->laterCount -= wire->readyCount;
	} else if (poll(&waiting, 1, 0) > 0) {
		wire->ready = wire->segment;
		wire->readyCount = recv(wire->descriptor, wire->segment, most, 0) ?: -1;
	}
	xsmcSetInteger(xsResult, wire->readyCount);
}

void xs_wire_read(xsMachine *the)
{
	Wire *wire = xsmcGetHostData(xsThis);
	xsType type = xsmcArgc ? xsmcTypeOf(xsArg(0)) : xsUndefinedType;
	xsUnsignedValue count = 1;
	void *into = NULL;

	if (type == xsReferenceType)
		xsmcGetBufferWritable(xsArg(0), &into, &count);
	else if (type != xsUndefinedType)
		count = xsmcToInteger(xsArg(0));
	if ((int)count > wire->readyCount)
		xsUnknownError("not that many bytes are ready");

	if (into)
		memcpy(into, wire->ready, count);
	else if (type == xsUndefinedType)
		xsmcSetInteger(xsResult, *wire->ready);
	else
		xsmcSetArrayBuffer(xsResult, wire->ready, count);
	wire->ready += count;
	wire->readyCount -= count;
}
