/* Counts and caps what Mbed TLS allocates for a connection. ESP-IDF's build has the hook for it; a desktop's has not. */
#if PORTHOLE_MBEDTLS
#include "portholeTlsPrivate.h"

#if defined(MBEDTLS_PLATFORM_MEMORY) && (defined(ESP_PLATFORM) || defined(__linux__))

#if defined(ESP_PLATFORM)
	#include "esp_heap_caps.h"
	#define blockBytes heap_caps_get_allocated_size
#else
	#include <malloc.h>
	#define blockBytes malloc_usable_size
#endif

/* What the allocator keeps beside each block. */
#define kBlockOverhead sizeof(size_t)

/* Wi-Fi uses the library too, from its own task. Blocks carry no mark of ours, so either side may free older ones. */
static _Thread_local Account *gAccount;

static void *allocate(size_t count, size_t size)
{
	Account *account = gAccount;
	void *block;

	if (!account || !count || !size)
		return MBEDTLS_PLATFORM_STD_CALLOC(count, size);
	if (account->used >= account->limit || count > (account->limit - account->used) / size) {
		account->shortage = "overBudget";
		return NULL;
	}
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
