/* The native side of probe.js. */
#include "xsAll.h"
#include "screen.h"
#include <time.h>
#include <unistd.h>

#define kReportDescriptor 3

static void reportAbort(txScreen *screen, int status)
{
	dprintf(kReportDescriptor, "{\"error\":\"The machine aborted: %s.\"}\n", fxAbortString(status));
}

void xs_probe_job(txMachine *the)
{
	((txScreen *)the->host)->abort = reportAbort;
	fxCopyStringC(the, mxResult, getenv("BENCH_JOB"));
}

void xs_probe_report(txMachine *the)
{
	dprintf(kReportDescriptor, "%s\n", fxToString(the, mxArgv(0)));
}

void xs_probe_load(txMachine *the)
{
	FILE *file = fopen(fxToString(the, mxArgv(0)), "rb");
	long size;
	void *bytes;

	if (!file)
		mxUnknownError("no such file");
	fseek(file, 0, SEEK_END);
	size = ftell(file);
	rewind(file);
	bytes = malloc(size);
	size = fread(bytes, 1, size, file);
	fclose(file);
	fxNewHostObject(the, free);
	fxSetHostBuffer(the, the->stack, bytes, size);
	mxPushInteger(size);
	mxPushSlot(the->stack + 1);
	mxSetID(mxID(_byteLength));
	mxPop();
	mxPullSlot(mxResult);
}

void xs_probe_cpu_ms(txMachine *the)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	fxNumber(the, mxResult, time.tv_sec * 1e3 + time.tv_nsec / 1e6);
}
