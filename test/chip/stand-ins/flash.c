/*
 * Stands in for the SPI flash and ESP-IDF's partitions. It keeps NOR's rules: a write only clears bits, and an erase sets
 * a whole sector. The driver hears of each change, so that it can make the flash that a power cut would leave.
 */
#include <string.h>

#include "esp_flash_partitions.h"
#include "esp_partition.h"

#include "rig.h"

/* Where rig/emulator.ts has QEMU load the image. */
#define gFlash ((uint8_t *)0x81000000)

#define kSectorBytes 4096
#define kPageBytes 256
#define kPageMicroseconds 700
#define kMaxPartitions 8

FlashCounts gFlashCounts;

const esp_partition_t *esp_partition_find_first(esp_partition_type_t type, esp_partition_subtype_t subtype, const char *label)
{
	static esp_partition_t partitions[kMaxPartitions];
	const esp_partition_info_t *table = (void *)(gFlash + CONFIG_PARTITION_TABLE_OFFSET);

	for (int index = 0; index < kMaxPartitions && table[index].magic == ESP_PARTITION_MAGIC; index++) {
		const esp_partition_info_t *row = &table[index];
		esp_partition_t *found = &partitions[index];

		*found = (esp_partition_t){
			.type = row->type,
			.subtype = row->subtype,
			.address = row->pos.offset,
			.size = row->pos.size,
			.erase_size = kSectorBytes,
		};
		memcpy(found->label, row->label, sizeof(row->label));
		if ((type == ESP_PARTITION_TYPE_ANY || type == found->type)
				&& (subtype == ESP_PARTITION_SUBTYPE_ANY || subtype == found->subtype)
				&& (!label || !strcmp(label, found->label)))
			return found;
	}
	return NULL;
}

static bool isInside(const esp_partition_t *partition, size_t offset, size_t length)
{
	return offset <= partition->size && length <= partition->size - offset;
}

esp_err_t esp_partition_read(const esp_partition_t *partition, size_t offset, void *into, size_t length)
{
	if (!isInside(partition, offset, length))
		return ESP_ERR_INVALID_SIZE;
	clockPause();
	memcpy(into, gFlash + partition->address + offset, length);
	gFlashCounts.reads++;
	clockResume();
	return ESP_OK;
}

esp_err_t esp_partition_write(const esp_partition_t *partition, size_t offset, const void *bytes, size_t length)
{
	uint32_t address = partition->address + offset;

	if (!isInside(partition, offset, length))
		return ESP_ERR_INVALID_SIZE;
	clockPause();
	for (size_t at = 0; at < length; at++)
		gFlash[address + at] &= ((const uint8_t *)bytes)[at];
	linkSend(kToDriverFlashWrite, &address, sizeof(address), bytes, length);
	gFlashCounts.writes++;
	uartSpendWithoutCache((length + kPageBytes - 1) / kPageBytes * kPageMicroseconds);
	clockResume();
	return ESP_OK;
}

esp_err_t esp_partition_erase_range(const esp_partition_t *partition, size_t offset, size_t length)
{
	if (!isInside(partition, offset, length) || offset % kSectorBytes || length % kSectorBytes)
		return ESP_ERR_INVALID_SIZE;
	for (uint32_t address = partition->address + offset; length > 0; address += kSectorBytes, length -= kSectorBytes) {
		clockPause();
		memset(gFlash + address, 0xff, kSectorBytes);
		linkSend(kToDriverFlashErase, &address, sizeof(address), NULL, 0);
		gFlashCounts.erases++;
		uartSpendWithoutCache(gBoard.eraseMicroseconds);
		clockResume();
		taskYield();
	}
	return ESP_OK;
}

/* The flash is not encrypted, so the raw calls are the same. */
extern typeof(esp_partition_read) esp_partition_read_raw __attribute__((alias("esp_partition_read")));
extern typeof(esp_partition_write) esp_partition_write_raw __attribute__((alias("esp_partition_write")));

uint32_t esp_partition_get_main_flash_sector_size(void)
{
	return kSectorBytes;
}
