/* A sampling profiler: the machine timer notes where native code is, and where script is. rig/profile.ts names both. */
#include "xsAll.h"

#include "rig.h"

#define kMaxSamples 200000
/* A prime, so that no loop keeps step with it. */
#define kInstructionsPerSample 10007
#define kLowFrameWords 8

typedef struct {
	uint32_t native, bytecode;
} Sample;

extern txMachine *gThe;
extern void *xsPreparationAndCreation(txCreation **creation);

static Sample gSamples[kMaxSamples];
static uint32_t gSampleCount;
static txPreparation *gPreparation;

bool profileIsOn(void)
{
	return gPreparation != NULL;
}

void profileStart(void)
{
	gPreparation = xsPreparationAndCreation(NULL);
	gSampleCount = 0;
	timerSet(kInstructionsPerSample);
}

static bool isBytecode(uint32_t address)
{
	for (txScript *script = gPreparation->scripts; script < gPreparation->scripts + gPreparation->scriptCount; script++) {
		if (address - (uintptr_t)script->codeBuffer < script->codeSize)
			return true;
	}
	return false;
}

static uint32_t firstBytecode(const uint32_t *words, int count)
{
	while (count-- > 0) {
		if (isBytecode(*words++))
			return words[-1];
	}
	return 0;
}

/* The interpreter keeps its place in a register or low in its frame, and stores it in the machine only when it calls out. */
static uint32_t placeInScript(const uint32_t *savedRegisters, const uint32_t *stack)
{
	uint32_t place = firstBytecode(stack, kLowFrameWords) ?: firstBytecode(savedRegisters, kSavedRegisters);

	if (place || !gThe->frame)
		return place;
	/* In a native function, it is where that will return to. */
	return (uintptr_t)(gThe->code ?: gThe->frame->value.frame.code);
}

void profileSample(uint32_t native, const uint32_t *savedRegisters)
{
	bool isCounted = !clockIsPaused();
	const uint32_t *stack;

	/* The trap vector has put the stack pointer there. */
	__asm__("csrr %0, mscratch" : "=r"(stack));
	clockPause();
	if (isCounted && gSampleCount < kMaxSamples) {
		uint32_t place = xTaskGetCurrentTaskHandle() == gThe->task ? placeInScript(savedRegisters, stack) : 0;
		gSamples[gSampleCount++] = (Sample){native, isBytecode(place) ? place : 0};
	}
	timerSet(kInstructionsPerSample);
	clockResume();
}

static void sendName(ToDriver kind, const void *code, const char *name)
{
	linkSend(kind, &code, sizeof(code), name, strlen(name));
}

void profileStop(void)
{
	txPreparation *preparation = gPreparation;

	if (!preparation)
		return;
	gPreparation = NULL;
	timerSet(kNever);
	for (txScript *script = preparation->scripts; script < preparation->scripts + preparation->scriptCount; script++)
		sendName(kToDriverModule, script->codeBuffer, script->path);
	for (txSlot *slot = preparation->heap; slot < preparation->heap + preparation->heapCount; slot++) {
		if (slot->kind == XS_CODE_X_KIND && slot->ID != XS_NO_ID)
			sendName(kToDriverFunction, slot->value.code.address, fxGetKeyName(gThe, slot->ID) ?: "");
	}
	linkSend(kToDriverSamples, gSamples, gSampleCount * sizeof(Sample), NULL, 0);
}
