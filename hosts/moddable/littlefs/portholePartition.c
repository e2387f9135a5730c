/* The native side of partition.ts: the flash under the SDK's littlefs. */
#include "lfs.h"

#include "xsmc.h"
#include "mc.defines.h"
#include "mc.xs.h"

#include "esp_partition.h"

#define kBlockBytes 4096
#define kUnitBytes 16
/* More than the SDK's mount takes, so that a trial which finds its memory leaves enough for that one. */
#define kCacheBytes 512
/* A walk meets a folder's blocks in its parent and in the list of all folders. More often is a loop. */
#define kMostUses 2

enum { kStorage, kRecord, kPartitionCount };
static const char *const gLabels[kPartitionCount] = { MODDEF_FILE_PARTITION, "layout" };

/* The part of `storage` that the SDK's binding takes for its partition, and what it has mounted there. */
static esp_partition_t gSelected;
static lfs_t *gMounted;
static bool gIsDetached;

/* The size of the file that a scan read last, or one of these. */
enum { kFolder = -1, kNothing = -2 };
static int32_t gLastListed = kNothing;

/*
	Raw flash
*/

/* They are kept, because looking one up allocates. */
static const esp_partition_t *findPartition(int index)
{
	static const esp_partition_t *partitions[kPartitionCount];

	if (!partitions[index])
		partitions[index] = esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_ANY, gLabels[index]);
	return partitions[index];
}

static const esp_partition_t *getPartition(xsMachine *the, int index)
{
	const esp_partition_t *partition = findPartition(index);

	if (!partition)
		xsUnknownError("can't find partition");
	return partition;
}

static const esp_partition_t *partitionArgument(xsMachine *the)
{
	return getPartition(the, xsmcToInteger(xsArg(0)));
}

static void check(xsMachine *the, esp_err_t result)
{
	if (result != ESP_OK)
		xsUnknownError("flash error %d", result);
}

void xs_porthole_partition_size(xsMachine *the)
{
	const esp_partition_t *partition = findPartition(xsmcToInteger(xsArg(0)));

	xsmcSetInteger(xsResult, partition ? partition->size : 0);
}

void xs_porthole_partition_word(xsMachine *the)
{
	uint32_t word;

	check(the, esp_partition_read(partitionArgument(the), xsmcToInteger(xsArg(1)), &word, sizeof(word)));
	xsmcSetInteger(xsResult, (int32_t)lfs_frombe32(word));
}

void xs_porthole_partition_write_word(xsMachine *the)
{
	uint32_t word = lfs_tobe32(xsmcToInteger(xsArg(2)));

	check(the, esp_partition_write(partitionArgument(the), xsmcToInteger(xsArg(1)), &word, sizeof(word)));
}

void xs_porthole_partition_crc(xsMachine *the)
{
	const esp_partition_t *partition = partitionArgument(the);
	uint32_t offset = xsmcToInteger(xsArg(1)), end = xsmcToInteger(xsArg(2)), crc = 0xffffffff;
	uint8_t bytes[64];

	for (; offset < end; offset += sizeof(bytes)) {
		size_t length = lfs_min(sizeof(bytes), end - offset);

		check(the, esp_partition_read(partition, offset, bytes, length));
		crc = lfs_crc(crc, bytes, length);
	}
	xsmcSetInteger(xsResult, (int32_t)crc);
}

void xs_porthole_partition_erase(xsMachine *the)
{
	check(the, esp_partition_erase_range(partitionArgument(the), xsmcToInteger(xsArg(1)), kBlockBytes));
}

/*
	Trial mounts
*/

typedef struct {
	struct lfs_config config;
	lfs_t lfs;
	const esp_partition_t *partition;
	/* These blocks count from the partition's start. */
	lfs_block_t firstBlock, lastRead;
	uint8_t *uses;
} Trial;

static int readBlock(const struct lfs_config *config, lfs_block_t block, lfs_off_t offset, void *into, lfs_size_t length)
{
	Trial *trial = config->context;

	trial->lastRead = trial->firstBlock + block;
	offset += trial->lastRead * kBlockBytes;
	return esp_partition_read(trial->partition, offset, into, length) == ESP_OK ? LFS_ERR_OK : LFS_ERR_IO;
}

#ifdef LFS_THREADSAFE
static int skipLock(const struct lfs_config *config)
{
	return LFS_ERR_OK;
}
#endif

/* Mounts what starts at the first argument. littlefs is given no way to write or erase. */
static int mountTrial(xsMachine *the, Trial *trial)
{
	trial->partition = getPartition(the, kStorage);
	trial->firstBlock = xsmcToInteger(xsArg(0)) / kBlockBytes;
	trial->config = (struct lfs_config){
		.context = trial,
		.read = readBlock,
#ifdef LFS_THREADSAFE
		.lock = skipLock,
		.unlock = skipLock,
#endif
		.read_size = kUnitBytes,
		.prog_size = kUnitBytes,
		.block_size = kBlockBytes,
		.block_count = trial->partition->size / kBlockBytes - trial->firstBlock,
		.block_cycles = -1,
		.cache_size = kCacheBytes,
		.lookahead_size = kUnitBytes,
	};
	return lfs_mount(&trial->lfs, &trial->config);
}

void xs_porthole_littlefs_try_mount(xsMachine *the)
{
	Trial trial = {0};
	int result = mountTrial(the, &trial);

	if (result == LFS_ERR_OK)
		lfs_unmount(&trial.lfs);
	xsmcSetInteger(xsResult, result);
}

static int countUse(void *context, lfs_block_t block)
{
	Trial *trial = context;

	if (block >= trial->config.block_count || ++trial->uses[trial->firstBlock + block] > kMostUses)
		return LFS_ERR_CORRUPT;
	return LFS_ERR_OK;
}

void xs_porthole_littlefs_survey(xsMachine *the)
{
	Trial trial = {0};
	const char *path = xsmcToString(xsArg(2));
	xsUnsignedValue length;
	struct lfs_info info;
	bool hasPath = false;
	int result;

	xsmcGetBufferWritable(xsArg(1), (void **)&trial.uses, &length);
	if (length < getPartition(the, kStorage)->size / kBlockBytes)
		xsRangeError("too short");
	result = mountTrial(the, &trial);
	if (result == LFS_ERR_OK) {
		hasPath = lfs_stat(&trial.lfs, path, &info) == LFS_ERR_OK;
		result = lfs_fs_traverse(&trial.lfs, countUse, &trial);
		lfs_unmount(&trial.lfs);
	}
	xsmcSetNewObject(xsResult);
	xsmcSetInteger(xsArg(0), result);
	xsmcSet(xsResult, xsID_error, xsArg(0));
	xsmcSetInteger(xsArg(0), trial.lastRead);
	xsmcSet(xsResult, xsID_lastBlock, xsArg(0));
	xsmcSetBoolean(xsArg(0), hasPath);
	xsmcSet(xsResult, xsID_hasPath, xsArg(0));
}

/*
	The SDK's mount. littlefs.mk has its binding call the functions here that start with `porthole`.
*/

/* The binding would mount the whole partition. It still does if nothing has been selected. */
const esp_partition_t *portholeFindPartition(esp_partition_type_t type, esp_partition_subtype_t subtype, const char *label)
{
	return gSelected.address ? &gSelected : findPartition(kStorage);
}

void xs_porthole_littlefs_select(xsMachine *the)
{
	uint32_t start = xsmcToInteger(xsArg(0));

	gSelected = *getPartition(the, kStorage);
	gSelected.address += start;
	gSelected.size -= start;
}

/* The binding keeps its file system to itself, and cannot say how full it is. */
int portholeMount(lfs_t *lfs, const struct lfs_config *config)
{
	int result = lfs_mount(lfs, config);

	gMounted = result == LFS_ERR_OK ? lfs : NULL;
	return result;
}

int portholeUnmount(lfs_t *lfs)
{
	gMounted = NULL;
	return lfs_unmount(lfs);
}

void xs_porthole_littlefs_free_blocks(xsMachine *the)
{
	lfs_ssize_t used = gMounted ? lfs_fs_size(gMounted) : LFS_ERR_INVAL;

	xsmcSetInteger(xsResult, used < 0 ? used : (int32_t)(gMounted->cfg->block_count - lfs_min(used, gMounted->cfg->block_count)));
}

void xs_porthole_littlefs_detach(xsMachine *the)
{
	gIsDetached = true;
	/* ESP-IDF refuses whatever is outside of a partition. */
	gSelected = *getPartition(the, kStorage);
	gSelected.size = 0;
	/* littlefs closes a file that has had an error without a write. */
	for (struct lfs_mlist *open = gMounted ? gMounted->mlist : NULL; open; open = open->next) {
		if (open->type == LFS_TYPE_REG)
			((lfs_file_t *)open)->flags |= LFS_F_ERRED;
	}
}

void xs_porthole_littlefs_is_detached(xsMachine *the)
{
	xsmcSetBoolean(xsResult, gIsDetached);
}

/* The binding's scan reads an entry's type and size, and gives only its name. */
int portholeReadEntry(lfs_t *lfs, lfs_dir_t *folder, struct lfs_info *info)
{
	int result = lfs_dir_read(lfs, folder, info);

	if (result > 0)
		gLastListed = info->type == LFS_TYPE_DIR ? kFolder : (int32_t)info->size;
	return result;
}

void xs_porthole_littlefs_last_listed(xsMachine *the)
{
	if (gLastListed != kNothing)
		xsmcSetInteger(xsResult, gLastListed);
}
