/* The native side of engine.ts: the client in core/, as an XS object. */
#include "xsPlatform.h"
#include "xsmc.h"
#include "mc.xs.h"

#if PORTHOLE_MBEDTLS

#include "portholeTls.h"
#include "portholeTlsSources.h"

static PortholeTls *connection(xsMachine *the)
{
	return xsmcGetHostDataValidate(xsThis, (void *)xs_porthole_tls_destructor);
}

static const PortholeTlsStatus *status(xsMachine *the)
{
	return portholeTlsStatus(connection(the));
}

/* Gives the buffer that is the first argument, and in `room` the last argument, cut to fit it. */
static uint8_t *wire(xsMachine *the, size_t *room)
{
	xsUnsignedValue size, asked = xsmcToInteger(xsArg(xsmcArgc - 1));
	void *bytes;

	xsmcGetBufferWritable(xsArg(0), &bytes, &size);
	*room = asked < size ? asked : size;
	return bytes;
}

void xs_porthole_tls_destructor(void *tls)
{
	if (tls)
		portholeTlsClose(tls);
}

void xs_porthole_tls_is_installed(xsMachine *the)
{
	xsmcSetTrue(xsResult);
}

void xs_porthole_tls_sha256(xsMachine *the)
{
	const char *text = xsmcToString(xsArg(0));
	char digest[kSha256TextBytes];

	if (portholeTlsSha256((const uint8_t *)text, c_strlen(text), digest))
		xsmcSetString(xsResult, digest);
}

void xs_porthole_tls_open(xsMachine *the)
{
	xsIntegerValue handshakeBytes = xsmcToInteger(xsArg(3)), openBytes = xsmcToInteger(xsArg(4));
	bool tls12Alone = xsmcTest(xsArg(2));
	PortholeTls *tls = portholeTlsOpen(xsmcToString(xsArg(0)), xsmcToString(xsArg(1)), tls12Alone, handshakeBytes, openBytes);

	xsmcSetHostData(xsThis, tls);
	xsmcSetBoolean(xsResult, tls != NULL);
}

void xs_porthole_tls_close(xsMachine *the)
{
	xs_porthole_tls_destructor(xsmcGetHostData(xsThis));
	xsmcSetHostData(xsThis, NULL);
}

void xs_porthole_tls_phase(xsMachine *the)
{
	xsmcSetInteger(xsResult, status(the)->phase);
}

void xs_porthole_tls_wanted(xsMachine *the)
{
	xsmcSetInteger(xsResult, status(the)->wanted);
}

void xs_porthole_tls_readable(xsMachine *the)
{
	xsmcSetInteger(xsResult, status(the)->readable);
}

void xs_porthole_tls_unsent(xsMachine *the)
{
	xsmcSetInteger(xsResult, status(the)->unsent);
}

void xs_porthole_tls_is_resumed(xsMachine *the)
{
	xsmcSetBoolean(xsResult, status(the)->isResumed);
}

static void setText(xsMachine *the, xsIdentifier name, const char *text)
{
	xsmcSetString(xsVar(0), (char *)text);
	xsmcSet(xsResult, name, xsVar(0));
}

void xs_porthole_tls_fault(xsMachine *the)
{
	const PortholeTlsFault *fault = &status(the)->fault;

	xsmcVars(1);
	xsmcSetNewObject(xsResult);
	setText(the, xsID_cause, fault->cause ? fault->cause : "broken");
	setText(the, xsID_subject, fault->subject);
	setText(the, xsID_detail, fault->detail);
	setText(the, xsID_sha256, fault->sha256);
	xsmcSetInteger(xsVar(0), fault->number);
	xsmcSet(xsResult, xsID_number, xsVar(0));
}

void xs_porthole_tls_resume(xsMachine *the)
{
	xsUnsignedValue size;
	void *bytes;

	xsmcGetBufferReadable(xsArg(0), &bytes, &size);
	portholeTlsResume(connection(the), bytes, size);
}

void xs_porthole_tls_save_session(xsMachine *the)
{
	size_t room;
	uint8_t *bytes = wire(the, &room);

	xsmcSetInteger(xsResult, portholeTlsSaveSession(connection(the), bytes, room));
}

void xs_porthole_tls_advance(xsMachine *the)
{
	xsUnsignedValue count = xsmcToInteger(xsArg(1)), size;
	size_t room;
	void *bytes = wire(the, &room);

	xsmcGetBufferReadable(xsArg(0), &bytes, &size);
	if (count > size)
		xsRangeError("more bytes than the buffer holds");
	xsmcSetInteger(xsResult, portholeTlsAdvance(connection(the), bytes, count, room));
}

void xs_porthole_tls_send(xsMachine *the)
{
	size_t room;
	uint8_t *bytes = wire(the, &room);

	xsmcSetInteger(xsResult, portholeTlsSend(connection(the), bytes, room));
}

void xs_porthole_tls_say_goodbye(xsMachine *the)
{
	size_t room;
	uint8_t *bytes = wire(the, &room);

	xsmcSetInteger(xsResult, portholeTlsSayGoodbye(connection(the), bytes, room));
}

void xs_porthole_tls_judge(xsMachine *the)
{
	/* Both are strings already, so that nothing here moves them. */
	RootSources sources = { .machine = the, .stored = xsmcToString(xsArg(0)), .given = xsmcToString(xsArg(1)) };

	portholeTlsJudge(connection(the), portholeTlsRootSource, &sources);
}

void xs_porthole_tls_read(xsMachine *the)
{
	xsUnsignedValue size;
	void *bytes;

	xsmcGetBufferWritable(xsArg(0), &bytes, &size);
	if (!portholeTlsRead(connection(the), bytes, size))
		xsRangeError("read more than is ready");
}

void xs_porthole_tls_write(xsMachine *the)
{
	xsUnsignedValue size;
	void *bytes;

	xsmcGetBufferReadable(xsArg(0), &bytes, &size);
	if (!portholeTlsWrite(connection(the), bytes, size))
		xsRangeError("wrote more than there is room for");
}

#elif ESP32
	#error "Porthole's build/esp32.mk was not read. An ESP32 build needs GNU make: see docs/https.md."
#else

/* A desktop without Mbed TLS. Script asks the first of these, and then calls none of the others. */
void xs_porthole_tls_is_installed(xsMachine *the)
{
	xsmcSetFalse(xsResult);
}

#define absent(name) void xs_porthole_tls_##name(xsMachine *the) {}
absent(sha256) absent(open) absent(close) absent(phase) absent(wanted) absent(readable) absent(unsent) absent(is_resumed)
absent(fault) absent(resume) absent(save_session) absent(advance) absent(send) absent(say_goodbye) absent(judge)
absent(read) absent(write)

void xs_porthole_tls_destructor(void *tls)
{
}

#endif
