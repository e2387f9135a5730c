/* Gives ESP-IDF's own allocator the chip's regions, stands in for the C library's way to it, and watches it. */
#include <stdlib.h>

#include "esp_heap_caps.h"
#include "heap_memory_layout.h"
#include "multi_heap.h"

#include "rig.h"

#define kCapabilities (MALLOC_CAP_DEFAULT | MALLOC_CAP_INTERNAL | MALLOC_CAP_8BIT | MALLOC_CAP_32BIT | MALLOC_CAP_DMA)
/* The allocator would join regions that touch. */
#define kGapBytes 1024
/* The radio's buffers and the system's stacks are about this size. */
#define kSystemBlockBytes 2048
/* The part of the system's allowance that the Wi-Fi driver takes when it starts. */
#define kWifiBytes (40 * 1024)

/* memory.ld */
extern uint8_t rigHeap[], rigStaticData[], rigStaticDataEnd[];

static uint32_t gLeastFree;

const soc_memory_type_desc_t soc_memory_types[] = {{"RAM", {kCapabilities}}};
const size_t soc_memory_type_count = 1;
/* For adding a region later, which nothing does. Without these the linker would bring in the C3's own layout. */
const soc_memory_region_t soc_memory_regions[1];
const size_t soc_memory_region_count = 0;

size_t soc_get_available_memory_region_max_count(void)
{
	return kMaxHeapRegions;
}

/* As on the chip, static data lies at the start of the first region. */
size_t soc_get_available_memory_regions(soc_memory_region_t *regions)
{
	intptr_t start = (intptr_t)rigHeap;
	size_t count;

	for (count = 0; count < kMaxHeapRegions && gBoard.heapRegionBytes[count]; count++) {
		regions[count] = (soc_memory_region_t){.start = start, .size = gBoard.heapRegionBytes[count]};
		start += regions[count].size + kGapBytes;
	}
	regions[0].size -= rigStaticDataEnd - rigStaticData;
	return count;
}

void heapLeak(uint32_t bytes)
{
	if (!heap_caps_malloc(bytes, kCapabilities))
		linkReset(ESP_RST_UNKNOWN, "the heap has no %lu bytes for the rig to take", (unsigned long)bytes);
}

static void takeForSystem(uint32_t bytes)
{
	for (uint32_t taken = 0; taken < bytes; taken += kSystemBlockBytes)
		heapLeak(kSystemBlockBytes);
}

void heapStart(void)
{
	takeForSystem(gBoard.systemBytes - kWifiBytes);
	heapTakeLeastFree();
}

void heapStartWifi(void)
{
	takeForSystem(kWifiBytes);
}

uint32_t heapTakeLeastFree(void)
{
	uint32_t least = gLeastFree;

	gLeastFree = heap_caps_get_free_size(kCapabilities);
	return least;
}

static void *noteFree(void *block)
{
	clockPause();
	uint32_t bytes = heap_caps_get_free_size(kCapabilities);
	if (bytes < gLeastFree)
		gLeastFree = bytes;
	clockResume();
	return block;
}

extern typeof(multi_heap_malloc) __real_multi_heap_malloc;
extern typeof(multi_heap_realloc) __real_multi_heap_realloc;

void *__wrap_multi_heap_malloc(multi_heap_handle_t heap, size_t bytes)
{
	return noteFree(__real_multi_heap_malloc(heap, bytes));
}

void *__wrap_multi_heap_realloc(multi_heap_handle_t heap, void *block, size_t bytes)
{
	return noteFree(__real_multi_heap_realloc(heap, block, bytes));
}

void *malloc(size_t bytes)
{
	return heap_caps_malloc(bytes, MALLOC_CAP_DEFAULT);
}

void *calloc(size_t count, size_t bytes)
{
	return heap_caps_calloc(count, bytes, MALLOC_CAP_DEFAULT);
}

void *realloc(void *block, size_t bytes)
{
	return heap_caps_realloc(block, bytes, MALLOC_CAP_DEFAULT);
}

void free(void *block)
{
	heap_caps_free(block);
}
