/* The native side of partition.ts: the flash under the SDK's littlefs. flash-shape.ts says what each function does. */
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

/* The part of `storage` that the SDK's binding takes for its partition, and what it has mounted there. */
static esp_partition_t gSelected;
static lfs_t *gMounted;

/* The size of the file that a scan read last, or one of these. */
enum { kFolder = -1, kNothing = -2 };
static int32_t gLastListed = kNothing;

/*
	Raw flash
*/

/* Each is kept, because looking it up allocates. */
static const esp_partition_t *findPartition(bool isRecord)
{
	static const esp_partition_t *partitions[2];
	const char *label = isRecord ? "layout" : MODDEF_FILE_PARTITION;

	if (!partitions[isRecord])
		partitions[isRecord] = esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_ANY, label);
	return partitions[isRecord];
}

/* The partition that the first argument is an offset into. `offset` gets the place in it. */
static const esp_partition_t *locate(xsMachine *the, int32_t *offset)
{
	const esp_partition_t *partition;

	*offset = xsmcArgc ? xsmcToInteger(xsArg(0)) : 0;
	partition = findPartition(*offset < 0);
	if (!partition)
		xsUnknownError("can't find partition");
	if (*offset < 0)
		*offset += kBlockBytes;
	return partition;
}

static void check(xsMachine *the, esp_err_t result)
{
	if (result != ESP_OK)
		xsUnknownError("flash error %d", result);
}

void xs_porthole_flash_size(xsMachine *the)
{
	int32_t offset;

	xsmcSetInteger(xsResult, locate(the, &offset)->size);
}

void xs_porthole_flash_has_record(xsMachine *the)
{
	xsmcSetBoolean(xsResult, findPartition(true) != NULL);
}

void xs_porthole_flash_word(xsMachine *the)
{
	int32_t offset;
	const esp_partition_t *partition = locate(the, &offset);
	uint32_t word;

	check(the, esp_partition_read(partition, offset, &word, sizeof(word)));
	xsmcSetInteger(xsResult, (int32_t)lfs_frombe32(word));
}

void xs_porthole_flash_write(xsMachine *the)
{
	int32_t offset;
	const esp_partition_t *partition = locate(the, &offset);
	uint32_t word = lfs_tobe32(xsmcToInteger(xsArg(1)));

	check(the, esp_partition_write(partition, offset, &word, sizeof(word)));
}

void xs_porthole_flash_crc(xsMachine *the)
{
	int32_t offset, end = xsmcToInteger(xsArg(1));
	const esp_partition_t *partition = locate(the, &offset);
	uint32_t crc = 0xffffffff;
	uint8_t bytes[64];

	for (; offset < end; offset += sizeof(bytes)) {
		size_t length = lfs_min(sizeof(bytes), end - offset);

		check(the, esp_partition_read(partition, offset, bytes, length));
		crc = lfs_crc(crc, bytes, length);
	}
	xsmcSetInteger(xsResult, (int32_t)crc);
}

void xs_porthole_flash_erase(xsMachine *the)
{
	int32_t offset;
	const esp_partition_t *partition = locate(the, &offset);

	check(the, esp_partition_erase_range(partition, offset, kBlockBytes));
}

/*
	Trial mounts
*/

/* Its blocks count from the partition's start. */
typedef struct {
	const esp_partition_t *partition;
	lfs_block_t first, count, lastRead;
	uint8_t *uses;
} Trial;

static int readBlock(const struct lfs_config *config, lfs_block_t block, lfs_off_t offset, void *into, lfs_size_t length)
{
	Trial *trial = config->context;

	trial->lastRead = trial->first + block;
	offset += trial->lastRead * kBlockBytes;
	return esp_partition_read(trial->partition, offset, into, length) == ESP_OK ? LFS_ERR_OK : LFS_ERR_IO;
}

static int countUse(void *context, lfs_block_t block)
{
	Trial *trial = context;

	return block < trial->count && ++trial->uses[trial->first + block] <= kMostUses ? LFS_ERR_OK : LFS_ERR_CORRUPT;
}

#ifdef LFS_THREADSAFE
static int skipLock(const struct lfs_config *config)
{
	return LFS_ERR_OK;
}
#endif

/* littlefs is given no way to write or erase. */
static struct lfs_config readOnlyConfig(Trial *trial)
{
	return (struct lfs_config){
		.context = trial,
		.read = readBlock,
#ifdef LFS_THREADSAFE
		.lock = skipLock,
		.unlock = skipLock,
#endif
		.read_size = kUnitBytes,
		.prog_size = kUnitBytes,
		.block_size = kBlockBytes,
		.block_count = trial->count,
		.block_cycles = -1,
		.cache_size = kCacheBytes,
		.lookahead_size = kUnitBytes,
	};
}

void xs_porthole_flash_try_mount(xsMachine *the)
{
	int32_t start;
	const esp_partition_t *partition = locate(the, &start);
	Trial trial = { .partition = partition, .first = start / kBlockBytes, .count = (partition->size - start) / kBlockBytes };
	const struct lfs_config config = readOnlyConfig(&trial);
	const char *path = NULL;
	struct lfs_info info;
	lfs_t lfs = {0};
	bool found = false;
	int result;

	if (xsmcArgc > 2) {
		xsUnsignedValue length;

		path = xsmcToString(xsArg(2));
		xsmcGetBufferWritable(xsArg(1), (void **)&trial.uses, &length);
		if (length < trial.first + trial.count)
			xsRangeError("too short");
	}
	result = lfs_mount(&lfs, &config);
	if (result == LFS_ERR_OK) {
		if (path) {
			found = lfs_stat(&lfs, path, &info) == LFS_ERR_OK;
			result = lfs_fs_traverse(&lfs, countUse, &trial);
		}
		lfs_unmount(&lfs);
	}
	if (result == LFS_ERR_IO || result == LFS_ERR_NOMEM)
		xsUnknownError("LFS ERR %d", result);

	xsmcVars(1);
	xsmcSetNewObject(xsResult);
	xsmcSetInteger(xsVar(0), result);
	xsmcSet(xsResult, xsID_error, xsVar(0));
	xsmcSetInteger(xsVar(0), trial.lastRead);
	xsmcSet(xsResult, xsID_block, xsVar(0));
	xsmcSetBoolean(xsVar(0), found);
	xsmcSet(xsResult, xsID_found, xsVar(0));
}

/*
	The SDK's mount. littlefs.mk has its binding call the functions here that start with `porthole`.
*/

/* The binding would mount the whole partition. It still does if nothing has been selected. */
const esp_partition_t *portholeFindPartition(esp_partition_type_t type, esp_partition_subtype_t subtype, const char *label)
{
	return gSelected.address ? &gSelected : findPartition(false);
}

void xs_porthole_flash_select(xsMachine *the)
{
	int32_t start;

	gSelected = *locate(the, &start);
	gSelected.address += start;
	gSelected.size -= start;
}

void xs_porthole_flash_close(xsMachine *the)
{
	/* ESP-IDF refuses whatever is outside of a partition. */
	xs_porthole_flash_select(the);
	gSelected.size = 0;
	/* littlefs closes a file that has had an error without a write. */
	for (struct lfs_mlist *open = gMounted ? gMounted->mlist : NULL; open; open = open->next) {
		if (open->type == LFS_TYPE_REG)
			((lfs_file_t *)open)->flags |= LFS_F_ERRED;
	}
}

void xs_porthole_flash_is_closed(xsMachine *the)
{
	xsmcSetBoolean(xsResult, gSelected.address && !gSelected.size);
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

/* The blocks that littlefs's allocator has found free and not given out yet. There may be more. */
static lfs_size_t countKnownFree(const lfs_t *lfs)
{
	lfs_size_t count = 0;

	for (lfs_block_t at = lfs->free.i; at < lfs->free.size; at++)
		count += !(lfs->free.buffer[at / 32] >> at % 32 & 1);
	return count;
}

void xs_porthole_flash_free_bytes(xsMachine *the)
{
	lfs_size_t count;

	if (!gMounted)
		return;
	count = countKnownFree(gMounted);
	if (count * kBlockBytes < xsmcToNumber(xsArg(0))) {
		lfs_ssize_t used = lfs_fs_size(gMounted);

		if (used < 0)
			return;
		/* A file that is being added to has its blocks counted twice. */
		count = lfs_max(gMounted->cfg->block_count, used) - used;
	}
	xsmcSetInteger(xsResult, count * kBlockBytes);
}

/* The binding's scan reads an entry's type and size, and gives only its name. */
int portholeReadEntry(lfs_t *lfs, lfs_dir_t *folder, struct lfs_info *info)
{
	int result = lfs_dir_read(lfs, folder, info);

	if (result > 0)
		gLastListed = info->type == LFS_TYPE_DIR ? kFolder : (int32_t)info->size;
	return result;
}

void xs_porthole_flash_last_listed(xsMachine *the)
{
	if (gLastListed != kNothing)
		xsmcSetInteger(xsResult, gLastListed);
}
