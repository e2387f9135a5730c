// The native side of porthole-link.js. Node has left two sockets open in this process.
#include "xsmc.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define kCalls 3
#define kConsole 4

// Without Node there is nothing left to do.
static void require(int holds)
{
	if (!holds)
		_exit(1);
}

static void sendAll(int socket, const char *bytes, size_t length)
{
	while (length) {
		ssize_t count = send(socket, bytes, length, MSG_NOSIGNAL);
		if (count < 0 && errno == EINTR)
			continue;
		require(count > 0);
		bytes += count;
		length -= count;
	}
}

void xs_link_exchange(xsMachine *the)
{
	static FILE *answers;
	char head[16];
	void *bytes;
	xsUnsignedValue length;

	xsmcGetBufferReadable(xsArg(0), &bytes, &length);
	sendAll(kCalls, head, sprintf(head, "%u:", length));
	sendAll(kCalls, bytes, length);
	sendAll(kCalls, ",", 1);

	if (!answers)
		answers = fdopen(kCalls, "rb");
	require(fscanf(answers, "%u", &length) == 1 && fgetc(answers) == ':');
	bytes = xsmcSetArrayBuffer(xsResult, NULL, length);
	require(fread(bytes, 1, length, answers) == length && fgetc(answers) == ',');
}

void xs_link_read(xsMachine *the)
{
	void *into;
	xsUnsignedValue length;
	ssize_t count;

	xsmcGetBufferWritable(xsArg(0), &into, &length);
	count = recv(kConsole, into, length, MSG_DONTWAIT);
	if (count > 0)
		xsmcSetInteger(xsResult, count);
	else if (count < 0 && (errno == EAGAIN || errno == EINTR))
		xsmcSetInteger(xsResult, 0);
}

void xs_link_write(xsMachine *the)
{
	const char *text = xsmcToString(xsArg(0));
	sendAll(kConsole, text, strlen(text));
}
