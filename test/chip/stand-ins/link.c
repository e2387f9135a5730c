/*
 * The line to the driver on Node, over QEMU's semihosting. The two run in lockstep: the chip says what time it is and
 * waits, and the driver answers with what has happened and when to ask again.
 */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "rig.h"

enum { kOpen = 0x01, kWrite = 0x05, kRead = 0x06, kExit = 0x18 };
enum { kModeRead = 0, kModeWrite = 4 };

typedef struct {
	uint32_t kind, length;
} Header;

Board gBoard;

static uintptr_t gInput, gOutput;
static bool gHasSent;

/* start.S */
extern uintptr_t semihost(uintptr_t operation, const void *arguments);

static uintptr_t request(uintptr_t operation, uintptr_t a, uintptr_t b, uintptr_t c)
{
	const uintptr_t arguments[] = {a, b, c};
	return semihost(operation, arguments);
}

static __attribute__((noreturn)) void quit(void)
{
	while (true)
		semihost(kExit, NULL);
}

/* Each request gives the count that it did not move. */
static void transfer(uintptr_t operation, uintptr_t file, const void *bytes, size_t length)
{
	uintptr_t end = (uintptr_t)bytes + length;

	while (length > 0) {
		size_t left = request(operation, file, end - length, length);
		if (left >= length)
			quit();
		length = left;
	}
}

void linkOpen(void)
{
	static const char console[] = ":tt";

	gInput = request(kOpen, (uintptr_t)console, kModeRead, sizeof(console) - 1);
	gOutput = request(kOpen, (uintptr_t)console, kModeWrite, sizeof(console) - 1);
	transfer(kRead, gInput, &gBoard, sizeof(gBoard));
}

void linkSend(ToDriver kind, const void *head, size_t headBytes, const void *rest, size_t restBytes)
{
	Header header = {kind, headBytes + restBytes};

	transfer(kWrite, gOutput, &header, sizeof(header));
	transfer(kWrite, gOutput, head, headBytes);
	transfer(kWrite, gOutput, rest, restBytes);
	gHasSent = true;
}

void linkReset(esp_reset_reason_t reason, const char *format, ...)
{
	static char text[256];
	static struct {
		uint32_t reason;
		uint8_t rtcMemory[kRtcBytes];
	} head;
	va_list arguments;

	head.reason = reason;
	memcpy(head.rtcMemory, rigRtcMemory, rigRtcMemoryEnd - rigRtcMemory);
	va_start(arguments, format);
	size_t length = vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	linkSend(kToDriverReset, &head, sizeof(head), text, length < sizeof(text) ? length : sizeof(text) - 1);
	quit();
}

/* Acts on the driver's messages, and gives the time of its next event. */
static uint64_t listen(void)
{
	static union {
		uint8_t bytes[kMaxMessageBytes];
		uint32_t words[1];
		uint64_t time;
	} message;

	while (true) {
		Header header;
		transfer(kRead, gInput, &header, sizeof(header));
		if (header.length > sizeof(message))
			linkReset(ESP_RST_UNKNOWN, "the driver sent a message of %lu bytes", (unsigned long)header.length);
		transfer(kRead, gInput, &message, header.length);

		switch ((ToChip)header.kind) {
		case kToChipResume: return message.time;
		case kToChipConsole: uartQueue(message.bytes, header.length); break;
		case kToChipPacket: radioReceive(message.bytes, header.length); break;
		case kToChipJoined: radioJoined(message.words); break;
		case kToChipLinkLost: radioLinkLost(); break;
		case kToChipFound: radioFound(message.bytes); break;
		case kToChipScanDone: radioScanDone(); break;
		case kToChipLeak: heapLeak(message.words[0]); break;
		case kToChipScript: scriptLoad(message.bytes, header.length); metersAsk(header.kind); break;
		case kToChipBareTls: bareTlsLoad(message.bytes, header.length); metersAsk(header.kind); break;
		case kToChipMeasure:
		case kToChipProfile:
		case kToChipHang:
		case kToChipCrash: metersAsk(header.kind); break;
		}
	}
}

static bool hasSent(void *unused)
{
	return gHasSent;
}

void linkTask(void *unused)
{
	while (true) {
		uint64_t now = clockMicroseconds();
		linkSend(kToDriverWaiting, &now, sizeof(now), NULL, 0);
		gHasSent = false;
		taskWait(hasSent, NULL, listen());
	}
}
