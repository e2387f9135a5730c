/* Stands in for the task watchdog, on the machine timer. It restarts the chip only if the build's settings say so. */
#include "esp_task_wdt.h"

#include "rig.h"

#if CONFIG_ESP_TASK_WDT_INIT && CONFIG_ESP_TASK_WDT_PANIC
	#define kTimeoutMicroseconds ((uint64_t)CONFIG_ESP_TASK_WDT_TIMEOUT_S * kMicrosecondsPerSecond)
#else
	#define kTimeoutMicroseconds 0
#endif

static uint64_t gDeadline = kNever, gArmedAt;

/* For a task that waits too long. One that runs too long meets the timer. */
void watchdogCheck(void)
{
	if (clockMicroseconds() > gDeadline)
		linkReset(ESP_RST_TASK_WDT, "the watchdog fired");
}

static void arm(void)
{
	gArmedAt = clockMicroseconds();
	if (!profileIsOn())
		timerSet((kTimeoutMicroseconds + kMicrosecondsPerSecond) * kInstructionsPerMicrosecond);
}

esp_err_t esp_task_wdt_add(TaskHandle_t task)
{
	if (!kTimeoutMicroseconds)
		return ESP_ERR_INVALID_STATE;
	arm();
	gDeadline = gArmedAt + kTimeoutMicroseconds;
	return ESP_OK;
}

esp_err_t esp_task_wdt_reset(void)
{
	if (gDeadline == kNever)
		return ESP_ERR_NOT_FOUND;
	clockPause();
	watchdogCheck();
	gDeadline = clockMicroseconds() + kTimeoutMicroseconds;
	/* Setting the timer is slow in QEMU, so it has a second to spare and is set once a second. */
	if (clockMicroseconds() - gArmedAt > kMicrosecondsPerSecond)
		arm();
	clockResume();
	return ESP_OK;
}
