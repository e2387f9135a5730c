/*
	The binding's core as a program, for engine.ts. Each request on the first pipe is a Request and its bytes; each
	reply on the second is a Reply and its bytes. The library is linked statically with calloc and free wrapped, so that
	it has the allocator hook of ESP-IDF's build.
*/
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "portholeTls.h"

#define kMaxConnections 64
#define kMaxBytes (1 << 20)
#define kSources 4

enum { kSetRoots, kFailAllocation, kSha256, kOpen, kClose, kResume, kSaveSession, kAdvance, kSend, kSayGoodbye, kJudge, kRead, kWrite, kFault };

typedef struct { int32_t command, handle, first, second, third, size; } Request;
typedef struct { int32_t result, phase, wanted, readable, unsent, isResumed, liveBlocks, size; } Reply;

void *__real_calloc(size_t count, size_t size);
void __real_free(void *block);

static void *(*gCalloc)(size_t, size_t) = systemCalloc;
static void (*gFree)(void *) = systemFree;
static int gLiveBlocks, gAllocationsToFailure;

void *systemCalloc(size_t count, size_t size)
{
	void *block = gAllocationsToFailure && !--gAllocationsToFailure ? NULL : __real_calloc(count, size);

	gLiveBlocks += block != NULL;
	return block;
}

void systemFree(void *block)
{
	gLiveBlocks -= block != NULL;
	__real_free(block);
}

int mbedtls_platform_set_calloc_free(void *(*allocate)(size_t, size_t), void (*release)(void *))
{
	gCalloc = allocate;
	gFree = release;
	return 0;
}

void *mbedtls_calloc(size_t count, size_t size) { return gCalloc(count, size); }
void mbedtls_free(void *block) { gFree(block); }
void *__wrap_calloc(size_t count, size_t size) { return gCalloc(count, size); }
void __wrap_free(void *block) { gFree(block); }

static PortholeTls *gConnections[kMaxConnections];
static PortholeTlsRoots gRoots[kSources] = {
	{ .name = "the owner's CA setting" }, { .name = "the owner's CA setting" }, { .name = "a resource" }, { .name = "the bundle", .isBundle = true }
};

static bool rootSource(void *context, int index, PortholeTlsRoots *roots)
{
	if (index < kSources)
		*roots = gRoots[index];
	return index < kSources;
}

/* In a block of just that size, so that the sanitizer sees a read past the end. */
static void setRoots(PortholeTlsRoots *roots, const uint8_t *bytes, size_t size)
{
	__real_free((void *)roots->bytes);
	roots->bytes = memcpy(malloc(size), bytes, size);
	roots->size = size;
}

/* `bytes` holds the request's, with a NUL after them, and then the reply's. */
static void serve(const Request *request, uint8_t *bytes, Reply *reply)
{
	PortholeTls **slot = &gConnections[request->handle], *tls = *slot;
	char *text = (char *)bytes;
	const PortholeTlsFault *fault;

	switch (request->command) {
		case kSetRoots: setRoots(&gRoots[request->first], bytes, request->size); break;
		case kFailAllocation: reply->result = gAllocationsToFailure; gAllocationsToFailure = request->first; break;
		case kSha256: reply->size = portholeTlsSha256(bytes, request->size, text) ? strlen(text) : 0; break;
		case kOpen: reply->result = !!(*slot = portholeTlsOpen(text, text + strlen(text) + 1, request->first, request->second, request->third)); break;
		case kClose: portholeTlsClose(tls); *slot = NULL; break;
		case kResume: portholeTlsResume(tls, bytes, request->size); break;
		case kSaveSession: reply->size = portholeTlsSaveSession(tls, bytes, request->first); break;
		case kAdvance: reply->size = portholeTlsAdvance(tls, bytes, request->size, request->first); break;
		case kSend: reply->size = portholeTlsSend(tls, bytes, request->first); break;
		case kSayGoodbye: reply->size = portholeTlsSayGoodbye(tls, bytes, request->first); break;
		case kJudge: portholeTlsJudge(tls, rootSource, NULL); break;
		case kRead: reply->size = (reply->result = portholeTlsRead(tls, bytes, request->first)) ? request->first : 0; break;
		case kWrite: reply->result = portholeTlsWrite(tls, bytes, request->size); break;
		case kFault:
			fault = &portholeTlsStatus(tls)->fault;
			reply->result = fault->number;
			reply->size = sprintf(text, "%s\n%s\n%s\n%s", fault->cause, fault->subject, fault->detail, fault->sha256);
	}
	if (*slot) {
		const PortholeTlsStatus *status = portholeTlsStatus(*slot);
		reply->phase = status->phase;
		reply->wanted = status->wanted;
		reply->readable = status->readable;
		reply->unsent = status->unsent;
		reply->isResumed = status->isResumed;
	}
	reply->liveBlocks = gLiveBlocks;
}

int main(int count, char **paths)
{
	static uint8_t bytes[kMaxBytes];
	FILE *requests = fopen(paths[1], "rb"), *replies = fopen(paths[2], "wb");
	Request request;

	while (fread(&request, sizeof(request), 1, requests) && fread(bytes, 1, request.size, requests) == (size_t)request.size) {
		Reply reply = { 0 };

		bytes[request.size] = 0;
		serve(&request, bytes, &reply);
		fwrite(&reply, sizeof(reply), 1, replies);
		fwrite(bytes, 1, reply.size, replies);
		fflush(replies);
	}
	/* So that the leak checker does not count a connection that was left open as still in use. */
	memset(gConnections, 0, sizeof(gConnections));
	return 0;
}
