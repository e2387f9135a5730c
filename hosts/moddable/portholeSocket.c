/*
 * The native side of socket.ts: a BSD socket that never blocks, on lwIP and on the desktop. The SDK's sockets cannot tell
 * a reset from a close, and the one on lwIP frees a connection twice and shares its buffers between tasks with no lock.
 */
#include "xsmc.h"
#include "mc.xs.h"
#include "modTimer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#if ESP32
	#include "lwip/priv/tcp_priv.h"
	#include "lwip/sockets.h"
	#include "lwip/tcpip.h"
	/* lwIP's own functions: ESP-IDF's plain names go the long way, through its virtual file system. */
	#define BSD(name) lwip_##name
#else
	#define BSD(name) name
#endif

#if mxWindows
	#include <winsock2.h>
	#include <ws2tcpip.h>
	typedef SOCKET Descriptor;
	#define close closesocket
	#define ioctl ioctlsocket
	#define lastError() WSAGetLastError()
	#define mustWait(error) ((error) == WSAEWOULDBLOCK)
#else
	#if !ESP32
		#include <arpa/inet.h>
		#include <netinet/tcp.h>
		#include <sys/ioctl.h>
		#include <sys/select.h>
		#include <sys/socket.h>
		#include <unistd.h>
	#endif
	typedef int Descriptor;
	#define INVALID_SOCKET -1
	#define lastError() errno
	#define mustWait(error) ((error) == EWOULDBLOCK || (error) == EINPROGRESS || (error) == EINTR)
#endif

/* macOS has SO_NOSIGPIPE for this, and Windows has no such signal. */
#ifndef MSG_NOSIGNAL
	#define MSG_NOSIGNAL 0
#endif

/* One TCP segment. socket.ts has the same number. */
#define kBlockBytes 1436
/* A task that waited in `select` would cost a stack. So a timer asks, soon after activity and then less often. */
#define kFirstPollMs 1
#define kSlowestPollMs 16

typedef struct {
	uint16_t start, end;
	uint8_t bytes[kBlockBytes];
} Block;

typedef struct {
	xsMachine *the;
	xsSlot object;
	Descriptor descriptor;
	modTimer timer;
	int pollMs;
	uint8_t wantsRead, wantsWrite;
	Block in, out;
} Socket;

static void throwError(xsMachine *the, int error)
{
#if mxWindows
	xsUnknownError("socket error %d", error);
#else
	xsUnknownError("%s", strerror(error));
#endif
}

static int isReady(Socket *self)
{
	fd_set reads, writes, errors;
	struct timeval noWait = {0, 0};

	if (!self->wantsRead && !self->wantsWrite)
		return 0;
	FD_ZERO(&reads);
	FD_ZERO(&writes);
	FD_ZERO(&errors);
	if (self->wantsRead)
		FD_SET(self->descriptor, &reads);
	if (self->wantsWrite)
		FD_SET(self->descriptor, &writes);
	FD_SET(self->descriptor, &errors);
	return BSD(select)((int)self->descriptor + 1, &reads, &writes, &errors, &noWait) != 0;
}

static void pollIn(Socket *self, int ms)
{
	self->pollMs = ms;
	modTimerReschedule(self->timer, ms, ms);
}

static void onTimer(modTimer timer, void *refcon, int refconSize)
{
	Socket *self = *(Socket **)refcon;

	if (isReady(self)) {
		/* Script may close the socket, so nothing reads `self` after this. */
		xsBeginHost(self->the);
		xsmcVars(1);
		xsVar(0) = xsAccess(self->object);
		xsCall0(xsVar(0), xsID_onReady);
		xsEndHost(the);
	}
	else if (self->pollMs < kSlowestPollMs)
		pollIn(self, self->pollMs * 2);
}

void xs_porthole_socket_destructor(void *data)
{
	Socket *self = data;

	if (!self)
		return;
	if (self->timer)
		modTimerRemove(self->timer);
	if (self->descriptor != INVALID_SOCKET)
		BSD(close)(self->descriptor);
	free(self);
}

#if ESP32
#define kMaxClosedConnections 8

/* lwIP keeps each closed connection for two minutes, newest first, until the heap is full. This runs in its task. */
static void forgetOldConnections(void *unused)
{
	struct tcp_pcb *connection = tcp_tw_pcbs, *next;

	for (int count = 0; connection; connection = next) {
		next = connection->next;
		if (++count > kMaxClosedConnections)
			tcp_abort(connection);
	}
}
#endif

/* Gives 0 or the error. */
static int dial(Socket *self, const char *address, int port)
{
	struct sockaddr_in server = {0};
	unsigned long nonBlocking = 1;
	int on = 1;

#if ESP32
	tcpip_callback(forgetOldConnections, NULL);
#elif mxWindows
	WSADATA unused;
	WSAStartup(MAKEWORD(2, 2), &unused);
#endif
	server.sin_family = AF_INET;
	server.sin_port = htons(port);
	if (BSD(inet_pton)(AF_INET, address, &server.sin_addr) != 1)
		return EAFNOSUPPORT;
	self->descriptor = BSD(socket)(AF_INET, SOCK_STREAM, 0);
	if (self->descriptor == INVALID_SOCKET || BSD(ioctl)(self->descriptor, FIONBIO, &nonBlocking))
		return lastError();
#if !mxWindows
	if (self->descriptor >= FD_SETSIZE)
		return EMFILE;
#endif
#ifdef SO_NOSIGPIPE
	BSD(setsockopt)(self->descriptor, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof(on));
#endif
	BSD(setsockopt)(self->descriptor, IPPROTO_TCP, TCP_NODELAY, (void *)&on, sizeof(on));
	if (BSD(connect)(self->descriptor, (struct sockaddr *)&server, sizeof(server)) && !mustWait(lastError()))
		return lastError();
	return 0;
}

void xs_porthole_socket(xsMachine *the)
{
	int port = xsmcToInteger(xsArg(1));
	const char *address = xsmcToString(xsArg(0));
	Socket *self = calloc(1, sizeof(Socket));
	int error;

	if (!self)
		throwError(the, ENOMEM);
	self->descriptor = INVALID_SOCKET;
	self->pollMs = kFirstPollMs;
	self->timer = modTimerAdd(kFirstPollMs, kFirstPollMs, onTimer, &self, sizeof(self));
	error = self->timer ? dial(self, address, port) : ENOMEM;
	if (error) {
		xs_porthole_socket_destructor(self);
		throwError(the, error);
	}
	self->the = the;
	self->object = xsThis;
	xsmcSetHostData(xsThis, self);
	xsRemember(self->object);
}

static Socket *openSocket(xsMachine *the)
{
	return xsmcGetHostDataValidate(xsThis, xs_porthole_socket_destructor);
}

void xs_porthole_socket_watch(xsMachine *the)
{
	Socket *self = openSocket(the);

	self->wantsRead = xsmcToBoolean(xsArg(0));
	self->wantsWrite = xsmcToBoolean(xsArg(1));
	pollIn(self, kFirstPollMs);
}

void xs_porthole_socket_confirm(xsMachine *the)
{
	int error = 0;
	socklen_t length = sizeof(error);

	if (BSD(getsockopt)(openSocket(the)->descriptor, SOL_SOCKET, SO_ERROR, (void *)&error, &length))
		error = lastError();
	if (error)
		throwError(the, error);
}

void xs_porthole_socket_receive(xsMachine *the)
{
	Socket *self = openSocket(the);
	int count = BSD(recv)(self->descriptor, (void *)self->in.bytes, kBlockBytes, 0);

	if (count >= 0) {
		self->in.start = 0;
		self->in.end = count;
		xsmcSetInteger(xsResult, count);
	}
	else if (!mustWait(lastError()))
		throwError(the, lastError());
}

void xs_porthole_socket_read(xsMachine *the)
{
	Block *in = &openSocket(the)->in;
	void *into;
	xsUnsignedValue length;

	xsmcGetBufferWritable(xsArg(0), &into, &length);
	if (length > (xsUnsignedValue)(in->end - in->start))
		xsRangeError("a read of more than is ready");
	memcpy(into, in->bytes + in->start, length);
	in->start += length;
}

void xs_porthole_socket_write(xsMachine *the)
{
	Block *out = &openSocket(the)->out;
	void *bytes;
	xsUnsignedValue length;

	xsmcGetBufferReadable(xsArg(0), &bytes, &length);
	if (length > (xsUnsignedValue)(kBlockBytes - out->end))
		xsRangeError("a write of more than there is room for");
	memcpy(out->bytes + out->end, bytes, length);
	out->end += length;
}

void xs_porthole_socket_send(xsMachine *the)
{
	Socket *self = openSocket(the);
	Block *out = &self->out;

	if (out->start < out->end) {
		int count = BSD(send)(self->descriptor, (void *)(out->bytes + out->start), out->end - out->start, MSG_NOSIGNAL);
		if (count >= 0)
			out->start += count;
		else if (!mustWait(lastError()))
			throwError(the, lastError());
	}
	if (out->start == out->end)
		out->start = out->end = 0;
	xsmcSetBoolean(xsResult, out->end == 0);
}

void xs_porthole_socket_close(xsMachine *the)
{
	Socket *self = openSocket(the);

	xsForget(self->object);
	xsmcSetHostData(xsThis, NULL);
	xs_porthole_socket_destructor(self);
}
