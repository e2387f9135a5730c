/*
	Drives the device's inflate. A case is a byte for the size of a read, one for how much may wait in the window, and a raw
	deflate stream. Traced, it gives the stage, the bytes read and decoded, and the sums. Under libFuzzer, zlib is its judge.
*/
#include <string.h>
#include "portholeInflate.h"
#include "trace.h"

/* Three times round the window. A case that gives more is left there. */
#define kMostBytes (3 * 32768)
#define kTakeBytes 500

static uint8_t gDecoded[kMostBytes + 2 * 32768];

#ifndef TRACE
#include <zlib.h>

/* zlib refuses a table that has unused codes or symbols. The device refuses them only where they are used. */
static int isAboutTable(const char *message)
{
	return strstr(message, " set") || strstr(message, "too many");
}

static void judge(const uint8_t *input, uint32_t length, PortholeInflateState state, uint32_t decoded)
{
	static uint8_t expected[sizeof(gDecoded)];
	z_stream z = {.next_in = (uint8_t *)input, .avail_in = length, .next_out = expected, .avail_out = sizeof(expected)};

	inflateInit2(&z, -15);
	int status = inflate(&z, Z_SYNC_FLUSH), isRight = !memcmp(gDecoded, expected, decoded < z.total_out ? decoded : z.total_out);

	isRight &= state.crc == crc32(0, gDecoded, decoded) && state.adler == adler32(1, gDecoded, decoded);
	if (decoded < kMostBytes && !(z.msg && isAboutTable(z.msg))) {
		isRight &= decoded == z.total_out && (Z_STREAM_END == status) == (kPortholeInflateDone == state.stage);
		isRight &= Z_STREAM_END != status || state.read == z.total_in;
	}
	inflateEnd(&z);
	if (!isRight)
		abort();
}
#endif

/* From a block of its exact size, so that the sanitizer sees a step outside it. */
static PortholeInflateState decode(PortholeInflater *it, const uint8_t *input, uint32_t length, uint32_t mostPending)
{
	uint8_t *block = memcpy(malloc(length), input, length);
	PortholeInflateState state = portholeInflateDecode(it, block, length, mostPending);

	free(block);
	return state;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 2)
		return 0;
	uint32_t readBytes = 1 + data[0], mostPending = data[1] ? 128 * (1 + data[1]) : 1, length = size - 2, read = 0, decoded = 0;
	PortholeInflater *it = portholeInflateOpen();
	PortholeInflateState state;

	do {
		state = decode(it, data + 2 + read, length - read < readBytes ? length - read : readBytes, mostPending);
		read += state.read;
		if (state.pending == mostPending)
			decoded += portholeInflateTake(it, gDecoded + decoded, kTakeBytes);
	} while (state.stage < kPortholeInflateDone && decoded < kMostBytes && (read < length || state.pending == mostPending));
	decoded += portholeInflateTake(it, gDecoded + decoded, sizeof(gDecoded) - decoded);
	portholeInflateClose(it);

	state.read = read;
	trace(state.stage, 0, kPortholeInflateCorrupt);
	trace(read, 0, length);
#ifdef TRACE
	uint32_t digest = 0;
	for (uint32_t at = 0; at < decoded; at++)
		digest = 31 * digest + gDecoded[at];
	printf("%u %d %u %u", decoded, (int32_t)digest, state.crc, state.adler);
#else
	judge(data + 2, length, state, decoded);
#endif
	return 0;
}
