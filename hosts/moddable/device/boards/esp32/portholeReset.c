/* The native side of reset.ts. */
#include "xsmc.h"

#include "esp_attr.h"
#include "esp_system.h"

/* Any value that RTC memory is unlikely to hold by chance. */
#define kRequested 0x52535452

/* XS also restarts the chip when it aborts, so a restart on request leaves a mark that outlives it. */
static RTC_NOINIT_ATTR volatile uint32_t gMark;
static bool gWasRequested;

/* Runs before any script, so that an abort in this boot is not taken for a request. */
static __attribute__((constructor)) void takeMark(void)
{
	gWasRequested = gMark == kRequested;
	gMark = 0;
}

static const char *lastReset(void)
{
	switch (esp_reset_reason()) {
	/* The reset pin switches the chip off and on, so the chip cannot tell the two apart. */
	case ESP_RST_POWERON: return "power-on";
	case ESP_RST_BROWNOUT: return "brownout";
	case ESP_RST_USB:
	case ESP_RST_JTAG: return "external";
	case ESP_RST_SW: return gWasRequested ? "restart" : "script-abort";
	case ESP_RST_PANIC:
	case ESP_RST_CPU_LOCKUP: return "crash";
	case ESP_RST_INT_WDT:
	case ESP_RST_TASK_WDT:
	case ESP_RST_WDT: return "watchdog";
	default: return "unknown";
	}
}

void xs_porthole_last_reset(xsMachine *the)
{
	xsmcSetStringX(xsResult, (char *)lastReset());
}

void xs_porthole_restart(xsMachine *the)
{
	gMark = kRequested;
	esp_restart();
}
