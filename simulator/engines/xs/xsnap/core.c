// Gives scripts `native(name)`, which finds a function of core/, and adds the core's work to XS's count.
#define _GNU_SOURCE
#include <dlfcn.h>
#include "xsAll.h"

// A chip takes about as long for so many of the core's basic blocks as for one unit of XS's work.
#define kBlocksPerUnit 8

static txMachine* gMachine;
static unsigned gBlocks;

// The compiler calls this from each basic block of the core, and of the sanitizers' code that runs before main.
void __sanitizer_cov_trace_pc(void)
{
	if (gMachine && ++gBlocks % kBlocksPerUnit == 0)
		gMachine->meterIndex++;
}

void findNative(txMachine* the)
{
	txString name = fxToString(the, mxArgv(0));
	txCallback callback = (txCallback)dlsym(RTLD_DEFAULT, name);

	if (!callback)
		mxReferenceError("core/ exports no %s", name);
	gMachine = the;
	fxNewHostFunction(the, callback, 0, XS_NO_ID, XS_NO_ID);
	mxPullSlot(mxResult);
}
