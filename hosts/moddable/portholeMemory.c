/* The native side of memory.ts: blocks outside the XS heap, which are freed when their lease says so. */
#include "xsmc.h"
#include "xsHost.h"

#if ESP32
	#include "esp_heap_caps.h"
	#include "esp_wifi.h"

	#define kInternal (MALLOC_CAP_INTERNAL | MALLOC_CAP_8BIT)
	#define kExternal (MALLOC_CAP_SPIRAM | MALLOC_CAP_8BIT)
#endif

static void *allocateZeros(size_t bytes, size_t floorBytes)
{
#if ESP32
	void *block = heap_caps_calloc(1, bytes, kExternal);

	if (!block && heap_caps_get_free_size(kInternal) >= bytes + floorBytes)
		block = heap_caps_calloc(1, bytes, kInternal);
	return block;
#else
	return c_calloc(1, bytes);
#endif
}

static void freeBlock(void *block)
{
	c_free(block);
}

void xs_porthole_allocate(xsMachine *the)
{
	xsIntegerValue bytes = xsmcToInteger(xsArg(0));
	xsIntegerValue floorBytes = xsmcToInteger(xsArg(1));
	void *block;

	xsResult = xsNewHostObject(freeBlock);
	block = allocateZeros(bytes ? bytes : 1, floorBytes);
	if (block)
		xsmcSetHostBuffer(xsResult, block, bytes);
	else
		xsmcSetUndefined(xsResult);
}

/* Without its data, XS takes the buffer for a detached one, so a view that is used again is empty. */
void xs_porthole_free(xsMachine *the)
{
	if (xsGetHostDestructor(xsArg(0)) != freeBlock)
		return;
	freeBlock(xsmcGetHostData(xsArg(0)));
	xsmcSetHostBuffer(xsArg(0), NULL, 0);
}

/* Copies an array of byte arrays as XS's text, in which a NUL takes two bytes. Without `text`, only measures. */
static xsIntegerValue copyPieces(xsMachine *the, xsIntegerValue count, xsSlot *text)
{
	xsIntegerValue size = 0, index;

	for (index = 0; index < count; index++) {
		uint8_t *bytes, *to;
		xsUnsignedValue left;

		xsmcGetIndex(xsVar(0), xsArg(0), index);
		xsmcGetBufferReadable(xsVar(0), (void **)&bytes, &left);
		to = text ? (uint8_t *)xsmcToString(*text) : NULL;
		for (; left; left--, bytes++) {
			if (to && *bytes)
				to[size] = *bytes;
			else if (to)
				c_memcpy(to + size, "\xC0\x80", 2);
			size += *bytes ? 1 : 2;
		}
	}
	return size;
}

void xs_porthole_join(xsMachine *the)
{
	xsIntegerValue count = xsmcToInteger(xsArg(1)), size;

	xsmcVars(1);
	size = copyPieces(the, count, NULL);
	xsmcSetStringBuffer(xsResult, NULL, size);
	copyPieces(the, count, &xsResult);
	xsmcToString(xsResult)[size] = 0;
}

void xs_porthole_internal_bytes(xsMachine *the)
{
#if ESP32
	xsmcSetInteger(xsResult, heap_caps_get_free_size(kInternal));
#endif
}

void xs_porthole_psram_bytes(xsMachine *the)
{
#if ESP32
	xsmcSetInteger(xsResult, heap_caps_get_free_size(kExternal));
#endif
}

void xs_porthole_wifi_is_due(xsMachine *the)
{
#if ESP32 && CONFIG_ESP_WIFI_ENABLED
	wifi_mode_t mode;

	xsmcSetBoolean(xsResult, ESP_ERR_WIFI_NOT_INIT == esp_wifi_get_mode(&mode));
#endif
}
