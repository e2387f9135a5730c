// Gives scripts `liveHeapBytes()`, `watchHeap()` and `heapPeak()`. xsnap itself reports slots only, and only between commands.
#include "xsAll.h"

// A peak that is over its limit is found to within this much.
#define kStepSlots 16
#define kStepBytes 256
// No slot has this kind.
#define kStackPaint 0x7f

// XS's own, under the names that heap.mk gives them.
extern txSlot* fxNewSlotUnwatched(txMachine* the);
extern void* fxNewChunkUnwatched(txMachine* the, txSize size);
extern void* fxNewGrowableChunkUnwatched(txMachine* the, txSize size, txSize capacity);
extern void* fxRenewChunkUnwatched(txMachine* the, void* data, txSize size);

typedef struct {
	// What was live at the start, the most that has been seen live since, and where the next collection is.
	txSize start, peak, limit;
} Watch;

static Watch gSlots, gChunks;
static txBoolean gIsWatching;

static void note(Watch* watch, txSize live, txSize step)
{
	if (live > watch->peak)
		watch->peak = live;
	if (live > watch->limit)
		watch->limit = live + step;
}

// As in a heap of a fixed size, an allocation that would pass the limit collects the garbage first.
txSlot* fxNewSlot(txMachine* the)
{
	if (gIsWatching && the->currentHeapCount >= gSlots.limit) {
		fxCollect(the, 0);
		note(&gSlots, the->currentHeapCount + 1, kStepSlots);
	}
	return fxNewSlotUnwatched(the);
}

static txBoolean passesLimit(txMachine* the, txSize size)
{
	return gIsWatching && the->currentChunksSize + size > gChunks.limit;
}

static void watchChunk(txMachine* the, txSize size)
{
	if (!passesLimit(the, size))
		return;
	fxCollectGarbage(the);
	note(&gChunks, the->currentChunksSize + size, kStepBytes);
}

void* fxNewChunk(txMachine* the, txSize size)
{
	watchChunk(the, size);
	return fxNewChunkUnwatched(the, size);
}

void* fxNewGrowableChunk(txMachine* the, txSize size, txSize capacity)
{
	watchChunk(the, size);
	return fxNewGrowableChunkUnwatched(the, size, capacity);
}

// Where a chunk cannot grow in place, XS asks for a new one.
void* fxRenewChunk(txMachine* the, void* data, txSize size)
{
	return passesLimit(the, size) ? C_NULL : fxRenewChunkUnwatched(the, data, size);
}

static void liveHeapBytes(txMachine* the)
{
	fxCollectGarbage(the);
	fxNumber(the, mxResult, (txNumber)the->currentHeapCount * sizeof(txSlot) + the->currentChunksSize);
}

// `watchHeap(slots, bytes)`: no growth of what is live past either limit is missed, however short it lasts.
static void watchHeap(txMachine* the)
{
	txSize slots = fxToInteger(the, mxArgv(0)), bytes = fxToInteger(the, mxArgv(1));

	fxCollectGarbage(the);
	gSlots = (Watch){the->currentHeapCount, the->currentHeapCount, the->currentHeapCount + slots};
	gChunks = (Watch){the->currentChunksSize, the->currentChunksSize, the->currentChunksSize + bytes};
	for (txSlot* slot = the->stackBottom; slot < the->stack; slot++)
		slot->kind = kStackPaint;
	gIsWatching = 1;
}

static void setResult(txMachine* the, txString name, txInteger value)
{
	mxPushInteger(value);
	mxPushSlot(mxResult);
	mxSetID(fxID(the, name));
	mxPop();
}

// Ends the watch. The stack grows down, and a slot of it that has been used has lost its paint.
static void heapPeak(txMachine* the)
{
	txSlot* deepest = the->stackBottom;

	gIsWatching = 0;
	while (deepest->kind == kStackPaint)
		deepest++;
	fxNewObject(the);
	mxPullSlot(mxResult);
	setResult(the, "slots", gSlots.peak - gSlots.start);
	setResult(the, "bytes", gChunks.peak - gChunks.start);
	setResult(the, "stack", (txInteger)(the->stackTop - deepest));
}

static void install(txMachine* the, txString name, txCallback callback)
{
	fxNewHostFunction(the, callback, 0, XS_NO_ID, XS_NO_ID);
	mxPush(mxGlobal);
	mxSetID(fxID(the, name));
	mxPop();
}

void installHeapProbe(txMachine* the)
{
	install(the, "liveHeapBytes", liveHeapBytes);
	install(the, "watchHeap", watchHeap);
	install(the, "heapPeak", heapPeak);
}
