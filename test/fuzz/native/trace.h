#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Checks that what a scan found is in its range or -1, and with -DTRACE writes it. */
static void trace(int32_t found, int32_t from, int32_t length)
{
	if (found != -1 && (found < from || found > length))
		abort();
#ifdef TRACE
	printf("%d ", found);
#endif
}
