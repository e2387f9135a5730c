/* The native side of chip.ts. */
#include <stdio.h>

#include "xsmc.h"

#include "esp_mac.h"
#include "sdkconfig.h"

void xs_porthole_chip_id(xsMachine *the)
{
	uint8_t mac[6];
	char text[sizeof("00:00:00:00:00:00")];

	if (esp_read_mac(mac, ESP_MAC_EFUSE_FACTORY) != ESP_OK)
		xsUnknownError("the chip's MAC address cannot be read");
	snprintf(text, sizeof(text), MACSTR, MAC2STR(mac));
	xsmcSetString(xsResult, text);
}

void xs_porthole_chip_target(xsMachine *the)
{
	xsmcSetStringX(xsResult, CONFIG_IDF_TARGET);
}
