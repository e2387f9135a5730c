/* Stands in for small parts of ESP-IDF's support for C, C++ and lwIP. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "esp_random.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"

#include "rig.h"

#define kMaxThreadValues 4

/* ESP-IDF's makes a first sequence number with the ROM's MD5. */
uint32_t lwip_hook_tcp_isn(const void *from, uint16_t fromPort, const void *to, uint16_t toPort)
{
	return esp_random();
}

/* These serve DMA and POSIX descriptors, and the rig has neither. */
void esp_heap_adjust_alignment_to_hw(size_t *alignment, size_t *bytes, uint32_t *capabilities) {}
void esp_vfs_lwip_sockets_register(void) {}

/* No task is interrupted, so a lock is never contended and plain arithmetic is atomic. */
void _lock_acquire(void *lock) {}
void _lock_release(void *lock) {}
int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) { return 0; }
int pthread_mutex_destroy(pthread_mutex_t *mutex) { return 0; }
int pthread_mutex_lock(pthread_mutex_t *mutex) { return 0; }
int pthread_mutex_unlock(pthread_mutex_t *mutex) { return 0; }

unsigned __atomic_fetch_add_4(volatile void *value, unsigned amount, int order)
{
	return (*(volatile unsigned *)value += amount) - amount;
}

unsigned __atomic_fetch_sub_4(volatile void *value, unsigned amount, int order)
{
	return (*(volatile unsigned *)value -= amount) + amount;
}

/* lwIP keeps a semaphore for each task under one key. */
static struct {
	TaskHandle_t task;
	void *value;
} gThreadValues[kMaxThreadValues];

static void **threadValue(void)
{
	TaskHandle_t task = xTaskGetCurrentTaskHandle();

	for (int index = 0; index < kMaxThreadValues; index++) {
		if (!gThreadValues[index].task)
			gThreadValues[index].task = task;
		if (gThreadValues[index].task == task)
			return &gThreadValues[index].value;
	}
	abort();
}

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *))
{
	static bool isTaken;

	if (isTaken)
		linkReset(ESP_RST_UNKNOWN, "the rig has one pthread key");
	isTaken = true;
	return 0;
}

void *pthread_getspecific(pthread_key_t key)
{
	return *threadValue();
}

int pthread_setspecific(pthread_key_t key, const void *value)
{
	*threadValue() = (void *)value;
	return 0;
}

/* For nvs_flash: C++'s `new (std::nothrow)` and `delete`, by their linker names. */
const char gNoThrow __asm__("_ZSt7nothrow");
void *newArray(size_t bytes, const void *noThrow) __asm__("_ZnajRKSt9nothrow_t");
void deleteArray(void *block) __asm__("_ZdaPv");

void *newArray(size_t bytes, const void *noThrow)
{
	return malloc(bytes);
}

void deleteArray(void *block)
{
	free(block);
}

#ifdef __PICOLIBC__
/* The SDK's math calls newlib's own name for it. */
double __ieee754_sqrt(double value)
{
	return sqrt(value);
}

/* The SDK builds with no console for `printf`. */
static int discard(char character, FILE *file)
{
	return character;
}

static FILE gNoConsole = FDEV_SETUP_STREAM(discard, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &gNoConsole;
#endif
