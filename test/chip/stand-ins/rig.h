/* What the stand-ins and the probes share. None of this is in the firmware. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "esp_system.h"

#define kNever UINT64_MAX
#define kMicrosecondsPerMs 1000
#define kMicrosecondsPerSecond 1000000

/* link.c: messages to and from the driver on Node. rig/messages.ts has the same two lists. */

typedef enum {
	kToDriverWaiting,
	kToDriverConsole,
	kToDriverPacket,
	kToDriverJoin,
	kToDriverFlashWrite,
	kToDriverFlashErase,
	kToDriverMeters,
	kToDriverReset,
	kToDriverModule,
	kToDriverFunction,
	kToDriverSamples,
	kToDriverScan,
} ToDriver;

typedef enum {
	kToChipResume,
	kToChipConsole,
	kToChipPacket,
	kToChipJoined,
	kToChipLinkLost,
	kToChipMeasure,
	kToChipHang,
	kToChipCrash,
	kToChipLeak,
	kToChipProfile,
	kToChipScript,
	kToChipBareTls,
	kToChipFound,
	kToChipScanDone,
} ToChip;

#define kMaxMessageBytes 2048
#define kMaxHeapRegions 6
#define kRtcBytes 64

/* The first thing that the driver sends. */
typedef struct {
	uint32_t resetReason;
	uint32_t seed;
	uint32_t eraseMicroseconds;
	/* What the radio and the system's tasks would take from the heap. */
	uint32_t systemBytes;
	uint32_t heapRegionBytes[kMaxHeapRegions];
	/* An xsCreation, or zeros for the build's own. */
	int32_t creation[13];
	/* The variables that outlive a restart, as the last boot left them. */
	uint8_t rtcMemory[kRtcBytes];
	uint8_t mac[6];
} Board;

extern Board gBoard;

/* memory.ld */
extern uint8_t rigRtcMemory[], rigRtcMemoryEnd[];

void linkOpen(void);
/* A message is its two parts, one after the other. */
void linkSend(ToDriver kind, const void *head, size_t headBytes, const void *rest, size_t restBytes);
void linkTask(void *unused);
/* Tells the driver why the chip would restart, and ends the run. */
void linkReset(esp_reset_reason_t reason, const char *format, ...) __attribute__((noreturn, format(printf, 2, 3)));

/* clock.c */

#define kInstructionsPerMicrosecond 160

/* Those that the firmware has run. */
uint64_t clockInstructions(void);
uint64_t clockMicroseconds(void);
/* Time in which the core runs nothing. */
void clockSpend(uint64_t microseconds);
/* Between these two, instructions are the rig's and not the firmware's. They nest. */
void clockPause(void);
void clockResume(void);
bool clockIsPaused(void);
/* Has the machine timer interrupt once, after about this many instructions. */
void timerSet(uint64_t instructions);

/* tasks.c */

#define kStackPaint 0xa5

typedef bool (*Condition)(void *argument);

/* Starts the firmware's first task and the link's. */
void tasksRun(void (*first)(void *)) __attribute__((noreturn));
/* Runs other tasks until `isMet`, which may be NULL. False if `deadline` came first. */
bool taskWait(Condition isMet, void *argument, uint64_t deadline);
/* Gives way to a more urgent task that is ready. */
void taskYield(void);
uint64_t taskDeadline(uint32_t ticks);
/* The most stack that the running task has used since the last call. */
uint32_t taskTakeStackPeak(void);

/* flash.c */

typedef struct {
	uint32_t reads, writes, erases;
} FlashCounts;

extern FlashCounts gFlashCounts;

/* heap.c */

void heapStart(void);
void heapStartWifi(void);
void heapLeak(uint32_t bytes);
/* The least free since the last call. */
uint32_t heapTakeLeastFree(void);

/* radio.c */

void radioJoined(const uint32_t *addresses);
void radioLinkLost(void);
void radioFound(const uint8_t *accessPoint);
void radioScanDone(void);
void radioReceive(const uint8_t *packet, size_t length);

/* uart.c */

void uartQueue(const uint8_t *bytes, size_t length);
/* Spends time with the flash cache off, when only an interrupt handler in IRAM can run. */
void uartSpendWithoutCache(uint64_t microseconds);

/* watchdog.c */

void watchdogCheck(void);

/* probes/ */

#define kSavedRegisters 12

/* Has XS's task act on a request before its next turn. */
void metersAsk(ToChip request);

void profileStart(void);
bool profileIsOn(void);
void profileSample(uint32_t native, const uint32_t *savedRegisters);
/* Sends the samples, if it is on. */
void profileStop(void);

void scriptLoad(const void *message, size_t length);
void scriptRun(void);

void bareTlsLoad(const void *message, size_t length);
void bareTlsRun(void);
