/* The native side of probe.js. */
#include "xsAll.h"
#include "screen.h"
#include <time.h>
#include <unistd.h>

#define kChipSlotBytes 16
#define kChipPointerBytes 4
#define kReportDescriptor 3

static void reportAbort(txScreen *screen, int status)
{
	dprintf(kReportDescriptor, "{\"error\":\"The machine aborted: %s.\"}\n", fxAbortString(status));
}

void xs_probe_job(txMachine *the)
{
	((txScreen *)the->host)->abort = reportAbort;
	fxCopyStringC(the, mxResult, getenv("BENCH_JOB"));
}

void xs_probe_report(txMachine *the)
{
	dprintf(kReportDescriptor, "%s\n", fxToString(the, mxArgv(0)));
}

void xs_probe_load(txMachine *the)
{
	FILE *file = fopen(fxToString(the, mxArgv(0)), "rb");
	long size;
	void *bytes;

	if (!file)
		mxUnknownError("no such file");
	fseek(file, 0, SEEK_END);
	size = ftell(file);
	rewind(file);
	bytes = malloc(size);
	size = fread(bytes, 1, size, file);
	fclose(file);
	fxNewHostObject(the, free);
	fxSetHostBuffer(the, the->stack, bytes, size);
	mxPushInteger(size);
	mxPushSlot(the->stack + 1);
	mxSetID(mxID(_byteLength));
	mxPop();
	mxPullSlot(mxResult);
}

void xs_probe_cpu_ms(txMachine *the)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	fxNumber(the, mxResult, time.tv_sec * 1e3 + time.tv_nsec / 1e6);
}

/* Arrays and suspended functions keep slots in a chunk. Those count at a chip's size too. */
static txInteger excessBytes(txSlot *slots)
{
	txInteger count = slots ? (((txChunk *)slots - 1)->size - sizeof(txChunk)) / sizeof(txSlot) : 0;

	return count * (sizeof(txSlot) - kChipSlotBytes);
}

void xs_probe_live_bytes(txMachine *the)
{
	txInteger bytes;
	txSlot *heap, *slot;

	fxCollectGarbage(the);
	bytes = the->currentHeapCount * kChipSlotBytes + the->aliasCount * kChipPointerBytes + the->currentChunksSize;
	for (heap = the->firstHeap; heap; heap = heap->next) {
		for (slot = heap + 1; slot < heap->value.reference; slot++) {
			if (slot->kind == XS_HOST_KIND && slot->value.host.variant.destructor == fxReleaseSharedChunk)
				bytes += fxMeasureSharedChunk(slot->value.host.data);
			else if (slot->kind == XS_ARRAY_KIND)
				bytes -= excessBytes(slot->value.array.address);
			else if (slot->kind == XS_STACK_KIND)
				bytes -= excessBytes(slot->value.stack.address);
		}
	}
	fxInteger(the, mxResult, bytes);
}

void xs_probe_deepest_stack(txMachine *the)
{
#ifdef mxInstrument
	fxInteger(the, mxResult, the->stackTop - the->stackPeak);
	the->stackPeak = the->stack;
#else
	mxUnknownError("a release build does not track its stack");
#endif
}
