/* The native side of reset.ts. */
#include "xsmc.h"

#include "esp_system.h"

static const char *lastReset(void)
{
	switch (esp_reset_reason()) {
	/* The reset pin switches the chip off and on, so the chip cannot tell the two apart. */
	case ESP_RST_POWERON: return "power-on";
	case ESP_RST_BROWNOUT: return "brownout";
	case ESP_RST_USB:
	case ESP_RST_JTAG: return "external";
	/* The firmware never asks for a restart, and XS does when it aborts. */
	case ESP_RST_SW: return "script-abort";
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
