/* Given to every file of the host: the binding's counting allocator draws on these, as it draws on ESP-IDF's heap. */
#include <stddef.h>

#define MBEDTLS_PLATFORM_MEMORY
#define MBEDTLS_PLATFORM_STD_CALLOC systemCalloc
#define MBEDTLS_PLATFORM_STD_FREE systemFree

void *systemCalloc(size_t count, size_t size);
void systemFree(void *block);
