/* Stands in for FreeRTOS's queues. As there, a semaphore or a mutex is a queue of empty items. */
#include <stdlib.h>
#include <string.h>

#include "freertos/FreeRTOS.h"
#include "freertos/queue.h"

#include "rig.h"

typedef struct QueueDefinition {
	UBaseType_t capacity, itemBytes, first, count;
	uint8_t *items;
	bool isStatic;
} Queue;

_Static_assert(sizeof(Queue) <= sizeof(StaticQueue_t), "A queue takes the room of a real one.");

static bool hasItem(void *queue)
{
	return ((Queue *)queue)->count > 0;
}

static bool hasRoom(void *queue)
{
	return ((Queue *)queue)->count < ((Queue *)queue)->capacity;
}

static bool waitFor(Condition isMet, Queue *queue, TickType_t ticks)
{
	return isMet(queue) || (ticks > 0 && taskWait(isMet, queue, taskDeadline(ticks)));
}

static uint8_t *itemAt(Queue *queue, UBaseType_t index)
{
	return queue->items + (queue->first + index) % queue->capacity * queue->itemBytes;
}

QueueHandle_t xQueueGenericCreateStatic(UBaseType_t capacity, UBaseType_t itemBytes, uint8_t *items, StaticQueue_t *room, uint8_t type)
{
	Queue *queue = (Queue *)room;

	*queue = (Queue){capacity, itemBytes, 0, type == queueQUEUE_TYPE_MUTEX, items, true};
	return queue;
}

QueueHandle_t xQueueGenericCreate(UBaseType_t capacity, UBaseType_t itemBytes, uint8_t type)
{
	StaticQueue_t *room = malloc(sizeof(*room) + capacity * itemBytes);

	if (room)
		xQueueGenericCreateStatic(capacity, itemBytes, (uint8_t *)(room + 1), room, type)->isStatic = false;
	return (Queue *)room;
}

QueueHandle_t xQueueCreateMutex(uint8_t type)
{
	return xQueueGenericCreate(1, 0, type);
}

QueueHandle_t xQueueCreateMutexStatic(uint8_t type, StaticQueue_t *room)
{
	return xQueueGenericCreateStatic(1, 0, NULL, room, type);
}

void vQueueDelete(QueueHandle_t queue)
{
	if (!queue->isStatic)
		free(queue);
}

BaseType_t xQueueGenericSend(QueueHandle_t queue, const void *item, TickType_t ticks, BaseType_t position)
{
	if (position != queueSEND_TO_BACK)
		linkReset(ESP_RST_UNKNOWN, "the rig's queues only take items at the back");
	if (!waitFor(hasRoom, queue, ticks))
		return errQUEUE_FULL;
	memcpy(itemAt(queue, queue->count++), item, queue->itemBytes);
	taskYield();
	return pdPASS;
}

BaseType_t xQueueReceive(QueueHandle_t queue, void *item, TickType_t ticks)
{
	if (!waitFor(hasItem, queue, ticks))
		return errQUEUE_EMPTY;
	memcpy(item, itemAt(queue, 0), queue->itemBytes);
	queue->first = (queue->first + 1) % queue->capacity;
	queue->count--;
	return pdPASS;
}

BaseType_t xQueueSemaphoreTake(QueueHandle_t queue, TickType_t ticks)
{
	return xQueueReceive(queue, NULL, ticks);
}

UBaseType_t uxQueueMessagesWaiting(QueueHandle_t queue)
{
	return queue->count;
}
