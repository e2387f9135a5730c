/*
 * Stands in for FreeRTOS's tasks. The most urgent one that is ready runs, on a stack of the size it asked for, until it
 * waits or wakes another. No tick interrupts it, so a race that needs one does not show here.
 */
#include <stdlib.h>
#include <string.h>

#include "freertos/FreeRTOS.h"
#include "freertos/task.h"

#include "rig.h"

#define kMaxTasks 6
#define kRigStackBytes 4096
#define kStackAlignment 16

/* In the order of switchRegisters. */
typedef struct {
	void (*resumeAt)(void);
	uintptr_t stackPointer;
	uint32_t saved[kSavedRegisters];
} Registers;

typedef struct tskTaskControlBlock {
	Registers registers;
	const char *name;
	TaskFunction_t body;
	void *bodyArgument;
	UBaseType_t priority;
	uint8_t *stack;
	uint32_t stackBytes;
	Condition isMet;
	void *argument;
	uint64_t deadline;
} Task;

static Task gTasks[kMaxTasks];
static int gTaskCount;
static Task *gRunning, *gLink;

/* start.S */
extern void switchRegisters(Registers *from, const Registers *to);

static void enter(void)
{
	if (gRunning != gLink)
		clockResume();
	gRunning->body(gRunning->bodyArgument);
	taskWait(NULL, NULL, kNever);
}

static Task *add(TaskFunction_t body, void *argument, const char *name, UBaseType_t priority, uint8_t *stack, uint32_t stackBytes)
{
	if (gTaskCount == kMaxTasks)
		linkReset(ESP_RST_UNKNOWN, "the rig has no room for the task %s", name);
	memset(stack, kStackPaint, stackBytes);
	gTasks[gTaskCount] = (Task){
		.registers = {enter, (uintptr_t)(stack + stackBytes) & -kStackAlignment},
		.name = name,
		.body = body,
		.bodyArgument = argument,
		.priority = priority,
		.stack = stack,
		.stackBytes = stackBytes,
	};
	return &gTasks[gTaskCount++];
}

/* Moves the clock on while no task is ready. */
static Task *choose(void)
{
	while (true) {
		uint64_t now = clockMicroseconds(), soonest = kNever;
		Task *chosen = NULL;

		for (Task *task = gTasks; task < gTasks + gTaskCount; task++) {
			if (task->deadline > now && !(task->isMet && task->isMet(task->argument)))
				soonest = task->deadline < soonest ? task->deadline : soonest;
			else if (!chosen || task->priority > chosen->priority)
				chosen = task;
		}
		if (chosen)
			return chosen;
		if (soonest == kNever)
			linkReset(ESP_RST_UNKNOWN, "every task waits for ever");
		clockSpend(soonest - now);
	}
}

bool taskWait(Condition isMet, void *argument, uint64_t deadline)
{
	Task *self = gRunning;

	/* The clock is paused across every switch, and for all of the link's task. */
	if (self != gLink)
		clockPause();
	if (self->stack[0] != kStackPaint)
		linkReset(ESP_RST_PANIC, "the stack of the task %s overflowed", self->name);
	self->isMet = isMet;
	self->argument = argument;
	self->deadline = deadline;
	gRunning = choose();
	switchRegisters(&self->registers, &gRunning->registers);
	if (self != gLink)
		clockResume();
	return isMet && isMet(argument);
}

void taskYield(void)
{
	taskWait(NULL, NULL, 0);
}

uint64_t taskDeadline(uint32_t ticks)
{
	return ticks == portMAX_DELAY ? kNever : clockMicroseconds() + (uint64_t)ticks * portTICK_PERIOD_MS * kMicrosecondsPerMs;
}

uint32_t taskTakeStackPeak(void)
{
	volatile uint8_t *byte = gRunning->stack;
	uint8_t *top;

	__asm__ volatile("mv %0, sp" : "=r"(top));
	while (*byte == kStackPaint)
		byte++;
	uint32_t peak = gRunning->stack + gRunning->stackBytes - byte;
	while (byte < top)
		*byte++ = kStackPaint;
	return peak;
}

void tasksRun(void (*first)(void *))
{
	static uint8_t firstStack[kRigStackBytes], linkStack[kRigStackBytes];
	Registers unused;

	gLink = add(linkTask, NULL, "link", configMAX_PRIORITIES, linkStack, sizeof(linkStack));
	gRunning = add(first, NULL, "boot", 1, firstStack, sizeof(firstStack));
	switchRegisters(&unused, &gRunning->registers);
	abort();
}

BaseType_t xTaskCreatePinnedToCore(TaskFunction_t body, const char *name, uint32_t stackBytes, void *argument, UBaseType_t priority, TaskHandle_t *created, BaseType_t core)
{
	uint8_t *stack = malloc(stackBytes);

	if (!stack)
		return pdFAIL;
	Task *task = add(body, argument, name, priority, stack, stackBytes);
	if (created)
		*created = task;
	taskYield();
	return pdPASS;
}

TaskHandle_t xTaskGetCurrentTaskHandle(void)
{
	return gRunning;
}

/* XS asks where its stack ends. */
void vTaskGetInfo(TaskHandle_t task, TaskStatus_t *status, BaseType_t wantsFreeStack, eTaskState state)
{
	*status = (TaskStatus_t){.pxStackBase = (task ? task : gRunning)->stack};
}

void vTaskDelay(TickType_t ticks)
{
	taskWait(NULL, NULL, taskDeadline(ticks));
}

/* With no interrupts, there is nothing for a critical section to keep out. */
void vPortEnterCritical(void) {}
void vPortExitCritical(void) {}

BaseType_t xPortInIsrContext(void)
{
	return pdFALSE;
}
