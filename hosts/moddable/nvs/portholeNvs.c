/* The native side of raw.ts. */
#include <string.h>

#include "xsmc.h"

#include "nvs_flash/include/nvs_flash.h"

#define FOR_EACH_INTEGER(DO) \
	DO(U8, u8) DO(I8, i8) DO(U16, u16) DO(I16, i16) DO(U32, u32) DO(I32, i32) DO(U64, u64) DO(I64, i64)

/* The chips are little-endian, so a value's bytes are the first of this, whatever its width. */
typedef union {
	uint8_t u8;
	int8_t i8;
	uint16_t u16;
	int16_t i16;
	uint32_t u32;
	int32_t i32;
	uint64_t u64;
	int64_t i64;
} Integer;

static size_t widthOf(nvs_type_t type)
{
	return type & 0x0f;
}

static void check(xsMachine *the, esp_err_t error)
{
	if (error == ESP_ERR_NVS_NOT_ENOUGH_SPACE)
		xsUnknownError("NVS is full");
	if (error == ESP_ERR_NVS_TYPE_MISMATCH)
		xsUnknownError("NVS has no values of that type and size");
	if (error != ESP_OK)
		xsUnknownError("NVS gave error %d", (int)error);
}

/* With no `into`, it only gives the size. */
static esp_err_t getValue(nvs_handle_t handle, const char *key, nvs_type_t type, void *into, size_t *size)
{
	Integer integer;
	esp_err_t error;

	switch (type) {
	case NVS_TYPE_STR:
		return nvs_get_str(handle, key, into, size);
	case NVS_TYPE_BLOB:
		return nvs_get_blob(handle, key, into, size);
#define GET(TYPE, name) case NVS_TYPE_##TYPE: error = nvs_get_##name(handle, key, &integer.name); break;
	FOR_EACH_INTEGER(GET)
	default:
		return ESP_ERR_NVS_TYPE_MISMATCH;
	}
	if (into && *size != widthOf(type))
		return ESP_ERR_NVS_TYPE_MISMATCH;
	*size = widthOf(type);
	if (into)
		memcpy(into, &integer, *size);
	return error;
}

static esp_err_t setValue(nvs_handle_t handle, const char *key, nvs_type_t type, const char *bytes, size_t size)
{
	Integer integer;

	if (type == NVS_TYPE_BLOB)
		return nvs_set_blob(handle, key, bytes, size);
	if (type == NVS_TYPE_STR)
		return size && !bytes[size - 1] ? nvs_set_str(handle, key, bytes) : ESP_ERR_NVS_TYPE_MISMATCH;
	if (size != widthOf(type) || size > sizeof(integer))
		return ESP_ERR_NVS_TYPE_MISMATCH;
	memcpy(&integer, bytes, size);
	switch (type) {
#define SET(TYPE, name) case NVS_TYPE_##TYPE: return nvs_set_##name(handle, key, integer.name);
	FOR_EACH_INTEGER(SET)
	default:
		return ESP_ERR_NVS_TYPE_MISMATCH;
	}
}

static esp_err_t readKey(const char *namespace, const char *key, nvs_type_t type, void *into, size_t *size)
{
	nvs_handle_t handle;
	esp_err_t error = nvs_open(namespace, NVS_READONLY, &handle);

	if (error != ESP_OK)
		return error;
	error = getValue(handle, key, type, into, size);
	nvs_close(handle);
	return error;
}

void xs_porthole_nvs_key_at(xsMachine *the)
{
	int index = xsmcToInteger(xsArg(0));
	nvs_iterator_t iterator = NULL;
	nvs_entry_info_t entry;
	size_t size;
	esp_err_t error = nvs_entry_find(NVS_DEFAULT_PART_NAME, NULL, NVS_TYPE_ANY, &iterator);

	while (error == ESP_OK && index-- > 0)
		error = nvs_entry_next(&iterator);
	if (error == ESP_OK)
		error = nvs_entry_info(iterator, &entry);
	nvs_release_iterator(iterator);
	if (error == ESP_ERR_NVS_NOT_FOUND)
		return;
	check(the, error);
	check(the, readKey(entry.namespace_name, entry.key, entry.type, NULL, &size));

	xsmcVars(1);
	xsmcSetNewArray(xsResult, 4);
	xsmcSetString(xsVar(0), entry.namespace_name);
	xsmcSetIndex(xsResult, 0, xsVar(0));
	xsmcSetString(xsVar(0), entry.key);
	xsmcSetIndex(xsResult, 1, xsVar(0));
	xsmcSetInteger(xsVar(0), entry.type);
	xsmcSetIndex(xsResult, 2, xsVar(0));
	xsmcSetInteger(xsVar(0), size);
	xsmcSetIndex(xsResult, 3, xsVar(0));
}

void xs_porthole_nvs_read(xsMachine *the)
{
	nvs_type_t type = xsmcToInteger(xsArg(2));
	void *into;
	xsUnsignedValue length;
	size_t size;

	xsmcGetBufferWritable(xsArg(3), &into, &length);
	size = length;
	check(the, readKey(xsmcToString(xsArg(0)), xsmcToString(xsArg(1)), type, into, &size));
}

void xs_porthole_nvs_write(xsMachine *the)
{
	nvs_type_t type = xsmcToInteger(xsArg(2));
	const char *key = xsmcToString(xsArg(1));
	void *bytes;
	xsUnsignedValue size;
	nvs_handle_t handle;
	esp_err_t error;

	xsmcGetBufferReadable(xsArg(3), &bytes, &size);
	check(the, nvs_open(xsmcToString(xsArg(0)), NVS_READWRITE, &handle));
	error = setValue(handle, key, type, bytes, size);
	if (error == ESP_OK)
		error = nvs_commit(handle);
	nvs_close(handle);
	check(the, error);
}

/* Erasing the partition, and not each key, leaves no old value to be read from the flash. NVS then stays
 * closed until the restart. */
void xs_porthole_nvs_erase(xsMachine *the)
{
	check(the, nvs_flash_erase());
}
