/* The native side of heap.ts and stack.ts. Object files share one folder with the app's, hence the prefix. */
#include "xsAll.h"

#if ESP32
	#include "xsHost.h"
#endif

/* Where slots and chunks grow into one block, the part of it that is left to the slots. */
#define kSlotGrowthBytes 8192
/* A desktop heap that may grow has no limit that matters. */
#define kPlentyBytes (16 * 1024 * 1024)

/* A string has to fit in one block. */
static txInteger largestGap(txMachine *the)
{
	txInteger largest = 0;
	txBlock *block;

	for (block = the->firstBlock; block; block = block->nextBlock) {
		if (block->limit - block->current > largest)
			largest = (txInteger)(block->limit - block->current);
	}
	return largest;
}

static txInteger largestChunk(txMachine *the)
{
	txInteger gap = largestGap(the);

	if (!the->minimumChunksSize)
		return gap;
#if ESP32
	/* A static heap has one block, which grows in place. Any other adds blocks from the network stack's memory. */
	if (the->heap)
		return gap + (txInteger)(the->heap_pend - the->heap_ptr) - kSlotGrowthBytes;
	txInteger block = (txInteger)(modGetLargestMalloc() / 2);
	return block > gap ? block : gap;
#else
	return kPlentyBytes;
#endif
}

void xs_porthole_free_heap_bytes(txMachine *the)
{
	txInteger bytes = largestChunk(the);

	if (bytes < fxToInteger(the, mxArgv(0))) {
		fxCollectGarbage(the);
		bytes = largestChunk(the);
	}
	fxInteger(the, mxResult, bytes > 0 ? bytes : 0);
}

static txInteger freeSlots(txMachine *the)
{
	txInteger slots = the->maximumHeapCount - the->currentHeapCount;

	/* Slots that may grow take their memory where chunks do. */
	if (the->minimumHeapCount && the->minimumChunksSize)
		slots += largestChunk(the) / (txInteger)sizeof(txSlot);
	return slots;
}

void xs_porthole_free_slots(txMachine *the)
{
	if (freeSlots(the) < fxToInteger(the, mxArgv(0)))
		fxCollectGarbage(the);
	fxInteger(the, mxResult, freeSlots(the));
}

void xs_porthole_stack_slots(txMachine *the)
{
	fxInteger(the, mxResult, (txInteger)(the->stackTop - the->stackBottom));
}

void xs_porthole_free_system_bytes(txMachine *the)
{
#if ESP32
	fxInteger(the, mxResult, (txInteger)modGetLargestMalloc());
#endif
}
