/* The native side of partition.ts: the flash under the SDK's littlefs. */
#include "lfs.h"

#include "xsmc.h"
#include "mc.defines.h"

#include "esp_partition.h"

#define kBlockBytes 4096
#define kUnitBytes 16
/* littlefs lists "." and ".." first. */
#define kDotEntries 2
/* More than the SDK's mount takes, so that a trial which finds its memory leaves enough for that one. */
#define kCacheBytes 512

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

void xs_porthole_partition_files_ahead(xsMachine *the)
{
	const struct lfs_config config = readOnlyConfig(the);
	int from = xsmcToInteger(xsArg(1)), most = xsmcToInteger(xsArg(2)), count = 0;
	const char *path = xsmcToString(xsArg(0));
	struct lfs_info info;
	lfs_t lfs = {0};
	lfs_dir_t folder;

	xsmcSetInteger(xsResult, 0);
	if (lfs_mount(&lfs, &config) != LFS_ERR_OK)
		return;
	if (lfs_dir_open(&lfs, &folder, path) == LFS_ERR_OK) {
		if (lfs_dir_seek(&lfs, &folder, kDotEntries + from) == LFS_ERR_OK) {
			while (count < most && lfs_dir_read(&lfs, &folder, &info) > 0 && info.type == LFS_TYPE_REG)
				count++;
		}
		lfs_dir_close(&lfs, &folder);
	}
	lfs_unmount(&lfs);
	xsmcSetInteger(xsResult, count);
}

void xs_porthole_partition_erase(xsMachine *the)
{
	if (esp_partition_erase_range(getPartition(the), xsmcToInteger(xsArg(0)), kBlockBytes) != ESP_OK)
		xsUnknownError("can't erase flash");
}
