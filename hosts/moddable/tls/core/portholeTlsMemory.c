/* Counts and caps what Mbed TLS allocates for a connection. ESP-IDF's build has the hook for it; a desktop's has not. */
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

#if defined(MBEDTLS_PLATFORM_MEMORY) && (defined(ESP_PLATFORM) || defined(__linux__))

#if defined(ESP_PLATFORM)
	#include "esp_heap_caps.h"
	#define blockBytes heap_caps_get_allocated_size
	#define freeBytes() heap_caps_get_free_size(MALLOC_CAP_INTERNAL | MALLOC_CAP_8BIT)
#else
	#include <malloc.h>
	#define blockBytes malloc_usable_size
	#define freeBytes() SIZE_MAX
#endif

/* What the allocator keeps beside each block. */
#define kBlockOverhead sizeof(size_t)
/* Keeps the sums below from overflowing. */
#define kMaxBlockBytes (1 << 20)

/*
	A chain that fills a message, or a long session ticket, needs more than any usual one, and a lease of that size would
	shut out other calls. So an account may pass its limit by this much, while the system heap stays above its floor.
*/
#define kOverdraftBytes (21 * 1024)
#define kFloorBytes (16 * 1024)

/* Wi-Fi uses the library too, from its own task. Blocks carry no mark of ours, so either side may free older ones. */
static _Thread_local Account *gAccount;

static void *allocate(size_t count, size_t size)
{
	Account *account = gAccount;
	void *block = NULL;

	if (!account || !count || !size)
		return MBEDTLS_PLATFORM_STD_CALLOC(count, size);
	if (count > kMaxBlockBytes / size || account->used + count * size > account->limit + kOverdraftBytes) {
		account->shortage = "overBudget";
		return NULL;
	}
	if (account->used + count * size <= account->limit || freeBytes() >= count * size + kFloorBytes)
		block = MBEDTLS_PLATFORM_STD_CALLOC(count, size);
	if (!block) {
		account->shortage = "outOfMemory";
		return NULL;
	}
	account->used += blockBytes(block) + kBlockOverhead;
	return block;
}

static void release(void *block)
{
	Account *account = gAccount;

	if (account && block) {
		size_t bytes = blockBytes(block) + kBlockOverhead;
		account->used -= bytes < account->used ? bytes : account->used;
	}
	MBEDTLS_PLATFORM_STD_FREE(block);
}

void portholeTlsCharge(Account *account)
{
	static bool isHooked;

	if (!isHooked)
		isHooked = !mbedtls_platform_set_calloc_free(allocate, release);
	gAccount = account;
}

#else

void portholeTlsCharge(Account *account)
{
	(void)account;
}

#endif
#endif
