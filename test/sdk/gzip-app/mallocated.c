#include <malloc.h>
#include "xsmc.h"

void xs_mallocated(xsMachine *the)
{
	xsmcSetNumber(xsResult, mallinfo2().uordblks);
}
