// Gives scripts `liveHeapBytes()`. xsnap itself reports slots only, and only between commands.
#include "xsAll.h"

static void liveHeapBytes(txMachine* the)
{
	fxCollectGarbage(the);
	fxNumber(the, mxResult, (txNumber)the->currentHeapCount * sizeof(txSlot) + the->currentChunksSize);
}

void installHeapProbe(txMachine* the)
{
	fxNewHostFunction(the, liveHeapBytes, 0, XS_NO_ID, XS_NO_ID);
	mxPush(mxGlobal);
	mxSetID(fxID(the, "liveHeapBytes"));
	mxPop();
}
