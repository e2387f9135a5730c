/* Watches XS from outside the firmware, through the linker's --wrap: its turns, its stacks, its heap and its aborts. */
#include "xsAll.h"

#include "esp_heap_caps.h"

#include "rig.h"

/* Since the last reading, or at this one. rig/messages.ts has the same list. */
typedef struct {
	uint64_t instructions, longestTurn, microseconds;
	uint64_t nativeStackBytes, xsStackSlots;
	uint64_t xsChunkBytes, xsSlots;
	uint64_t leastFreeBytes, freeBytes, largestFreeBlock;
	uint64_t flashReads, flashWrites, flashErases;
} Meters;

/* The SDK's main.c */
extern txMachine *gThe;

static uint64_t gTurnStart, gLongestTurn, gLastInstructions, gLastMicroseconds;
static int gXsStackPeak;
static uint32_t gRequests;

void metersAsk(ToChip request)
{
	gRequests |= 1 << request;
}

/* The stack grows down, and a slot that has been used has lost its paint. */
static void noteXsStackPeak(txMachine *the)
{
	txSlot *deepest = the->stack;

	while (deepest > the->stackBottom && (uint8_t)deepest[-1].kind != kStackPaint)
		deepest--;
	if (the->stackTop - deepest > gXsStackPeak)
		gXsStackPeak = the->stackTop - deepest;
}

static void paintXsStack(txMachine *the)
{
	for (txSlot *slot = the->stackBottom; slot < the->stack; slot++)
		slot->kind = kStackPaint;
}

extern typeof(fxMatchRegExp) __real_fxMatchRegExp;

/* A match borrows the free part of the stack, and does as well without it. So that is not counted. */
txInteger __wrap_fxMatchRegExp(void *the, txInteger *code, txInteger *data, txString subject, txInteger start)
{
	clockPause();
	noteXsStackPeak(the);
	clockResume();
	txInteger result = __real_fxMatchRegExp(the, code, data, subject, start);
	clockPause();
	paintXsStack(the);
	clockResume();
	return result;
}

static void report(txMachine *the)
{
	static Meters meters;

	clockPause();
	profileStop();
	noteXsStackPeak(the);
	meters = (Meters){
		.instructions = clockInstructions() - gLastInstructions,
		.longestTurn = gLongestTurn,
		.microseconds = clockMicroseconds() - gLastMicroseconds,
		.nativeStackBytes = taskTakeStackPeak(),
		.xsStackSlots = gXsStackPeak,
		.flashReads = gFlashCounts.reads,
		.flashWrites = gFlashCounts.writes,
		.flashErases = gFlashCounts.erases,
	};
	fxCollectGarbage(the);
	meters.xsChunkBytes = the->currentChunksSize;
	meters.xsSlots = the->currentHeapCount;
	meters.leastFreeBytes = heapTakeLeastFree();
	meters.freeBytes = heap_caps_get_free_size(MALLOC_CAP_DEFAULT);
	meters.largestFreeBlock = heap_caps_get_largest_free_block(MALLOC_CAP_DEFAULT);
	linkSend(kToDriverMeters, &meters, sizeof(meters), NULL, 0);

	/* That collection was the rig's, and so was the stack that it took. */
	taskTakeStackPeak();
	paintXsStack(the);
	gXsStackPeak = 0;
	gFlashCounts = (FlashCounts){0};
	gLongestTurn = 0;
	gLastInstructions = clockInstructions();
	gLastMicroseconds = clockMicroseconds();
	clockResume();
}

extern void __real_modTimersExecute(void);

/* Each turn of the SDK's loop starts here. */
void __wrap_modTimersExecute(void)
{
	uint64_t now = clockInstructions();

	if (now - gTurnStart > gLongestTurn)
		gLongestTurn = now - gTurnStart;
	gTurnStart = now;
	taskYield();

	uint32_t requests = gRequests;
	gRequests = 0;
	if (requests & 1 << kToChipMeasure)
		report(gThe);
	if (requests & 1 << kToChipProfile)
		profileStart();
	if (requests & 1 << kToChipScript)
		scriptRun();
	if (requests & 1 << kToChipBareTls)
		bareTlsRun();
	if (requests & 1 << kToChipCrash)
		__builtin_trap();
	if (requests & 1 << kToChipHang)
		taskWait(NULL, NULL, kNever);
	__real_modTimersExecute();
}

/* A release build restarts without a word. This says why. */
void __wrap_fxAbort(txMachine *the, int status)
{
	txSlot *error = mxException.kind == XS_REFERENCE_KIND ? mxException.value.reference->next : NULL;
	txSlot *message = error && error->kind == XS_ERROR_KIND ? error->next : NULL;
	bool hasMessage = message && (message->kind == XS_STRING_KIND || message->kind == XS_STRING_X_KIND);

	linkReset(ESP_RST_SW, "XS aborted in code %p: %s %s", __builtin_return_address(0), fxAbortString(status), hasMessage ? message->value.string : "");
}

extern void *__real_xsPreparationAndCreation(txCreation **creation);

_Static_assert(sizeof(txCreation) == sizeof(gBoard.creation), "The driver sends a whole creation.");

/* For the model of another chip, which has XS settings of its own. */
void *__wrap_xsPreparationAndCreation(txCreation **creation)
{
	void *preparation = __real_xsPreparationAndCreation(creation);
	txCreation *given = (txCreation *)gBoard.creation;

	if (creation && given->stackCount)
		*creation = given;
	return preparation;
}
