// Gives scripts `liveHeapBytes()`, `watchHeap()` and `heapPeak()`. xsnap itself reports slots only, and only between commands.
#include "xsAll.h"

// No slot has this kind.
#define kStackPaint 0x7f
// Only the top of the stack is watched. A regular expression borrows the bottom, and does as well without it.
#define kWatchedStackSlots 1024

// XS's own, under the names that objects.mk gives them.
extern txSlot* fxNewSlotUnwatched(txMachine* the);
extern void* fxNewChunkUnwatched(txMachine* the, txSize size);
extern void* fxNewGrowableChunkUnwatched(txMachine* the, txSize size, txSize capacity);
extern void* fxRenewChunkUnwatched(txMachine* the, void* data, txSize size);

typedef struct {
	// What was live at the start, the most that has been seen live since, and where the next collection is.
	txSize start, peak, limit;
	// The least that is allocated between two collections, since each takes a millisecond.
	txSize step;
} Watch;

static Watch gSlots, gChunks;
static txBoolean gIsWatching;

static void note(Watch* watch, txSize live)
{
	if (live > watch->peak)
		watch->peak = live;
	if (live + watch->step > watch->limit)
		watch->limit = live + watch->step;
}

// As in a heap of a fixed size, an allocation that would pass the limit collects the garbage first.
txSlot* fxNewSlot(txMachine* the)
{
	if (gIsWatching && the->currentHeapCount >= gSlots.limit) {
		fxCollect(the, 0);
		note(&gSlots, the->currentHeapCount + 1);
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
	note(&gChunks, the->currentChunksSize + size);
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

static Watch startWatch(txMachine* the, txSize live, txSlot* growth, txSlot* step)
{
	return (Watch){live, live, live + fxToInteger(the, growth), fxToInteger(the, step)};
}

// `watchHeap(slots, bytes, stepSlots, stepBytes)`. See test/support/engine.ts.
static void watchHeap(txMachine* the)
{
	fxCollectGarbage(the);
	gSlots = startWatch(the, the->currentHeapCount, mxArgv(0), mxArgv(2));
	gChunks = startWatch(the, the->currentChunksSize, mxArgv(1), mxArgv(3));
	for (txSlot* slot = the->stackTop - kWatchedStackSlots; slot < the->stack; slot++)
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
	txSlot* deepest = the->stackTop - kWatchedStackSlots;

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

// In core.c.
extern void findNative(txMachine* the);

void installGlobals(txMachine* the)
{
	install(the, "native", findNative);
	install(the, "liveHeapBytes", liveHeapBytes);
	install(the, "watchHeap", watchHeap);
	install(the, "heapPeak", heapPeak);
}
