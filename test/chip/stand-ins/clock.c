/* Stands in for the chip's timers. Time is counted, not read: instructions at 160 MHz, plus waiting, plus the flash. */
#include <sys/time.h>
#include <time.h>

#include "esp_timer.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"

#include "rig.h"

#define gTimerCompare (*(volatile uint64_t *)0x02004000)
#define gTimer (*(volatile uint64_t *)0x0200bff8)
/* The machine timer counts at 10 MHz, and QEMU takes an instruction for a nanosecond. */
#define kInstructionsPerTick 100
#define kTimerInterruptEnable 0x80

static volatile uint64_t gRigInstructions, gPausedAt;
static uint64_t gSpentMicroseconds;
/* The profiler's interrupt reads it. */
static volatile uint32_t gPauses;
static int64_t gBootTime;

/* Exact under QEMU's -icount. */
static uint64_t retired(void)
{
	uint32_t high, low, check;

	do
		__asm__ volatile("csrr %0, minstreth; csrr %1, minstret; csrr %2, minstreth" : "=r"(high), "=r"(low), "=r"(check));
	while (high != check);
	return (uint64_t)high << 32 | low;
}

void clockPause(void)
{
	if (gPauses++ == 0)
		gPausedAt = retired();
}

void clockResume(void)
{
	if (gPauses == 1)
		gRigInstructions += retired() - gPausedAt;
	gPauses--;
}

bool clockIsPaused(void)
{
	return gPauses > 0;
}

void timerSet(uint64_t instructions)
{
	gTimerCompare = instructions == kNever ? kNever : gTimer + instructions / kInstructionsPerTick;
	__asm__ volatile("csrs mie, %0" : : "r"(kTimerInterruptEnable));
}

uint64_t clockInstructions(void)
{
	uint64_t rig, all;

	/* The profiler's interrupt may come between the two readings. */
	do {
		rig = gRigInstructions;
		all = gPauses ? gPausedAt : retired();
	} while (rig != gRigInstructions);
	return all - rig;
}

uint64_t clockMicroseconds(void)
{
	return clockInstructions() / kInstructionsPerMicrosecond + gSpentMicroseconds;
}

void clockSpend(uint64_t microseconds)
{
	gSpentMicroseconds += microseconds;
	watchdogCheck();
}

TickType_t xTaskGetTickCount(void)
{
	return clockMicroseconds() / (kMicrosecondsPerSecond / configTICK_RATE_HZ);
}

int64_t esp_timer_get_time(void)
{
	return clockMicroseconds();
}

int gettimeofday(struct timeval *time, void *zone)
{
	int64_t now = gBootTime + clockMicroseconds();

	time->tv_sec = now / kMicrosecondsPerSecond;
	time->tv_usec = now % kMicrosecondsPerSecond;
	return 0;
}

int settimeofday(const struct timeval *time, const struct timezone *zone)
{
	gBootTime = (int64_t)time->tv_sec * kMicrosecondsPerSecond + time->tv_usec - clockMicroseconds();
	return 0;
}

/* Mbed TLS asks for the monotonic clock, to tell the age of a session ticket. */
int clock_gettime(clockid_t clock, struct timespec *time)
{
	uint64_t now = clockMicroseconds();

	time->tv_sec = now / kMicrosecondsPerSecond;
	time->tv_nsec = now % kMicrosecondsPerSecond * 1000;
	return 0;
}
