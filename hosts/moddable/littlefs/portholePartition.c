/* The native side of partition.ts: the flash under the SDK's littlefs. */
#include "lfs.h"

#include "xsmc.h"
#include "mc.defines.h"

#include "esp_partition.h"

#define kBlockBytes 4096
#define kUnitBytes 16
/* More than the SDK's mount takes, so that a trial which finds its memory leaves enough for that one. */
#define kCacheBytes 512

/* The size of the file that a scan read last, or one of these. */
enum { kFolder = -1, kNothing = -2 };
static int32_t gLastListed = kNothing;

/* The partition that the SDK's binding mounts. It is kept, because looking it up allocates. */
static const esp_partition_t *getPartition(xsMachine *the)
{
	static const esp_partition_t *partition;

	if (!partition)
		partition = esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_ANY, MODDEF_FILE_PARTITION);
	if (!partition)
		xsUnknownError("can't find partition");
	return partition;
}

static void readFlash(xsMachine *the, size_t offset, void *into, size_t length)
{
	if (esp_partition_read(getPartition(the), offset, into, length) != ESP_OK)
		xsUnknownError("can't read flash");
}

static int readBlock(const struct lfs_config *config, lfs_block_t block, lfs_off_t offset, void *into, lfs_size_t length)
{
	return esp_partition_read(config->context, block * kBlockBytes + offset, into, length) == ESP_OK ? LFS_ERR_OK : LFS_ERR_IO;
}

#ifdef LFS_THREADSAFE
static int skipLock(const struct lfs_config *config)
{
	return LFS_ERR_OK;
}
#endif

void xs_porthole_partition_size(xsMachine *the)
{
	xsmcSetInteger(xsResult, getPartition(the)->size);
}

void xs_porthole_partition_word(xsMachine *the)
{
	uint32_t word;

	readFlash(the, xsmcToInteger(xsArg(0)), &word, sizeof(word));
	xsmcSetInteger(xsResult, (int32_t)lfs_frombe32(word));
}

void xs_porthole_partition_crc(xsMachine *the)
{
	uint32_t offset = xsmcToInteger(xsArg(0)), end = xsmcToInteger(xsArg(1)), crc = 0xffffffff;
	uint8_t bytes[64];

	for (; offset < end; offset += sizeof(bytes)) {
		size_t length = lfs_min(sizeof(bytes), end - offset);

		readFlash(the, offset, bytes, length);
		crc = lfs_crc(crc, bytes, length);
	}
	xsmcSetInteger(xsResult, (int32_t)crc);
}

/* littlefs is given no way to write or erase. */
static struct lfs_config readOnlyConfig(xsMachine *the)
{
	const esp_partition_t *partition = getPartition(the);

	return (struct lfs_config){
		.context = (void *)partition,
		.read = readBlock,
#ifdef LFS_THREADSAFE
		.lock = skipLock,
		.unlock = skipLock,
#endif
		.read_size = kUnitBytes,
		.prog_size = kUnitBytes,
		.block_size = kBlockBytes,
		.block_count = partition->size / kBlockBytes,
		.block_cycles = -1,
		.cache_size = kCacheBytes,
		.lookahead_size = kUnitBytes,
	};
}

void xs_porthole_partition_try_mount(xsMachine *the)
{
	const struct lfs_config config = readOnlyConfig(the);
	lfs_t lfs = {0};
	int result = lfs_mount(&lfs, &config);

	if (result == LFS_ERR_OK)
		lfs_unmount(&lfs);
	xsmcSetInteger(xsResult, result);
}

/* The SDK's scan reads an entry's type and size, and gives only its name. littlefs.mk has it read through this. */
int portholeReadEntry(lfs_t *lfs, lfs_dir_t *folder, struct lfs_info *info)
{
	int result = lfs_dir_read(lfs, folder, info);

	if (result > 0)
		gLastListed = info->type == LFS_TYPE_DIR ? kFolder : (int32_t)info->size;
	return result;
}

void xs_porthole_partition_last_listed(xsMachine *the)
{
	if (gLastListed != kNothing)
		xsmcSetInteger(xsResult, gLastListed);
}

void xs_porthole_partition_erase(xsMachine *the)
{
	if (esp_partition_erase_range(getPartition(the), xsmcToInteger(xsArg(0)), kBlockBytes) != ESP_OK)
		xsUnknownError("can't erase flash");
}
