/* Runs a script of the driver's inside the firmware, for work that the console cannot ask for. `this` is the SDK's Modules. */
#include "xsAll.h"

#include "rig.h"

extern txMachine *gThe;

/* The script's functions point into this for as long as they live. */
static txS1 gScript[kMaxMessageBytes];
static uint32_t gSymbolsBytes, gCodeBytes;

/* The length of `xsc`'s symbols, those, and then its code. */
void scriptLoad(const void *message, size_t length)
{
	memcpy(&gSymbolsBytes, message, sizeof(gSymbolsBytes));
	memcpy(gScript, (const char *)message + sizeof(gSymbolsBytes), length - sizeof(gSymbolsBytes));
	gCodeBytes = length - sizeof(gSymbolsBytes) - gSymbolsBytes;
}

void scriptRun(void)
{
	txScript script = {.symbolsBuffer = gScript, .codeBuffer = gScript + gSymbolsBytes, .codeSize = gCodeBytes};
	txMachine *the = fxBeginHost(gThe);

	/* Done here, since XS frees a script whose symbols it has had to map. */
	fxRemapScript(the, &script);
	mxPop();
	script.symbolsBuffer = NULL;

	mxPushStringX("modules");
	fxImportNow(the);
	txSlot *modules = the->stack;
	fxRunScript(the, &script, modules, NULL, NULL, NULL, mxProgram.value.reference);
	the->stack = modules + 1;
	fxEndHost(the);
}
