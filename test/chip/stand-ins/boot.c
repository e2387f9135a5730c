/* Stands in for the ROM, the bootloader, ESP-IDF's start-up and its panic handler. */
#include <stdlib.h>
#include <string.h>

#include "esp_mac.h"
#include "esp_private/startup_internal.h"
#include "esp_random.h"

#include "rig.h"

#define kTimerInterrupt 0x80000007

/* memory.ld */
extern void (*const rigConstructors[])(void), (*const rigConstructorsEnd[])(void);
extern const esp_system_init_fn_t rigSystemInits[], rigSystemInitsEnd[];

extern void app_main(void);

static void runSystemInits(uint16_t stage)
{
	for (const esp_system_init_fn_t *init = rigSystemInits; init < rigSystemInitsEnd; init++) {
		if (init->stage == stage)
			ESP_ERROR_CHECK(init->fn());
	}
}

static void startFirmware(void *unused)
{
	runSystemInits(ESP_SYSTEM_INIT_STAGE_CORE);
	heapStart();
	for (void (*const *constructor)(void) = rigConstructors; constructor < rigConstructorsEnd; constructor++)
		(*constructor)();
	runSystemInits(ESP_SYSTEM_INIT_STAGE_SECONDARY);
	app_main();
}

void boot(void)
{
	clockPause();
	linkOpen();
	memcpy(rigRtcMemory, gBoard.rtcMemory, rigRtcMemoryEnd - rigRtcMemory);
	tasksRun(startFirmware);
}

/* The driver turns each "code 0x…" into a function's name. */
void trap(uint32_t cause, void *code, void *address, const uint32_t *registers)
{
	void *caller = (void *)registers[kSavedRegisters];

	if (cause != kTimerInterrupt)
		linkReset(ESP_RST_PANIC, "exception %lu on address %p in code %p, from code %p", (unsigned long)cause, address, code, caller);
	if (!profileIsOn())
		linkReset(ESP_RST_TASK_WDT, "the watchdog fired in code %p", code);
	profileSample((uintptr_t)code, registers);
}

void abort(void)
{
	linkReset(ESP_RST_PANIC, "abort() in code %p", __builtin_return_address(0));
}

void __assert_func(const char *file, int line, const char *function, const char *expression)
{
	linkReset(ESP_RST_PANIC, "an assertion failed in code %p", __builtin_return_address(0));
}

void _esp_error_check_failed(esp_err_t error, const char *file, int line, const char *function, const char *expression)
{
	linkReset(ESP_RST_PANIC, "error 0x%x in code %p", error, __builtin_return_address(0));
}

void esp_restart(void)
{
	linkReset(ESP_RST_SW, "esp_restart() in code %p", __builtin_return_address(0));
}

esp_reset_reason_t esp_reset_reason(void)
{
	return gBoard.resetReason;
}

esp_err_t esp_read_mac(uint8_t *mac, esp_mac_type_t type)
{
	memcpy(mac, gBoard.mac, sizeof(gBoard.mac));
	return type == ESP_MAC_EFUSE_FACTORY ? ESP_OK : ESP_ERR_NOT_SUPPORTED;
}

/* Xorshift from the driver's seed, so that a run can be repeated. It is no source of secrets. */
uint32_t esp_random(void)
{
	gBoard.seed ^= gBoard.seed << 13;
	gBoard.seed ^= gBoard.seed >> 17;
	gBoard.seed ^= gBoard.seed << 5;
	return gBoard.seed;
}

void esp_fill_random(void *buffer, size_t length)
{
	for (uint8_t *byte = buffer; length > 0; length--)
		*byte++ = esp_random();
}
