/*
 * Stands in for the UART and its driver. Bytes move at the baud rate. Those that come in wait in a FIFO for the interrupt
 * handler, and then in the driver's buffer for the firmware; what fits in neither is lost. Nothing is plugged into USB.
 */
#include <stdlib.h>

#include "driver/uart.h"
#include "driver/usb_serial_jtag.h"
#include "soc/usb_serial_jtag_struct.h"

#include "rig.h"

#define kBitsPerByte 10
#define kWireBytes (256 * 1024)

#if CONFIG_UART_ISR_IN_IRAM
	#define kHandlerIsInIram true
#else
	#define kHandlerIsInIram false
#endif

typedef struct {
	uint8_t *bytes;
	size_t capacity, first, count;
} Ring;

static uint8_t gWireBytes[kWireBytes];
static Ring gWire = {gWireBytes, kWireBytes}, gReceived;
static uint32_t gByteMicroseconds;
static uint64_t gNextArrival, gSentBy;

static bool put(Ring *ring, uint8_t byte)
{
	if (ring->count == ring->capacity)
		return false;
	ring->bytes[(ring->first + ring->count++) % ring->capacity] = byte;
	return true;
}

static uint8_t take(Ring *ring)
{
	uint8_t byte = ring->bytes[ring->first];

	ring->first = (ring->first + 1) % ring->capacity;
	ring->count--;
	return byte;
}

/* Takes what has arrived by now off the wire, and keeps the first `limit` bytes of it. */
static void receive(size_t limit)
{
	clockPause();
	uint64_t now = clockMicroseconds();
	for (size_t count = 0; gWire.count > 0 && gNextArrival <= now; count++, gNextArrival += gByteMicroseconds) {
		uint8_t byte = take(&gWire);
		if (count < limit)
			put(&gReceived, byte);
	}
	clockResume();
}

void uartQueue(const uint8_t *bytes, size_t length)
{
	if (gWire.count == 0)
		gNextArrival = clockMicroseconds() + gByteMicroseconds;
	while (length--) {
		if (!put(&gWire, *bytes++))
			linkReset(ESP_RST_UNKNOWN, "the driver queued more than %d bytes for the console", kWireBytes);
	}
}

void uartSpendWithoutCache(uint64_t microseconds)
{
	receive(SIZE_MAX);
	clockSpend(microseconds);
	receive(kHandlerIsInIram ? SIZE_MAX : SOC_UART_FIFO_LEN);
}

esp_err_t uart_driver_install(uart_port_t port, int receiveBytes, int transmitBytes, int queueLength, QueueHandle_t *queue, int flags)
{
	gReceived = (Ring){malloc(receiveBytes + transmitBytes), receiveBytes};
	return gReceived.bytes ? ESP_OK : ESP_ERR_NO_MEM;
}

esp_err_t uart_param_config(uart_port_t port, const uart_config_t *config)
{
	gByteMicroseconds = kBitsPerByte * kMicrosecondsPerSecond / config->baud_rate;
	return ESP_OK;
}

esp_err_t _uart_set_pin6(uart_port_t port, int transmit, int receive, int rts, int cts, int dtr, int dsr)
{
	return ESP_OK;
}

int uart_read_bytes(uart_port_t port, void *into, uint32_t length, TickType_t ticks)
{
	uint32_t count;

	receive(SIZE_MAX);
	for (count = 0; count < length && gReceived.count > 0; count++)
		((uint8_t *)into)[count] = take(&gReceived);
	return count;
}

int uart_tx_chars(uart_port_t port, const char *bytes, uint32_t length)
{
	uint64_t now = clockMicroseconds();

	if (gSentBy < now)
		gSentBy = now;
	uint32_t room = SOC_UART_FIFO_LEN - (gSentBy - now + gByteMicroseconds - 1) / gByteMicroseconds;
	if (length > room)
		length = room;
	gSentBy += length * gByteMicroseconds;
	if (length > 0)
		linkSend(kToDriverConsole, bytes, length, NULL, 0);
	return length;
}

esp_err_t uart_wait_tx_done(uart_port_t port, TickType_t ticks)
{
	uint64_t deadline = taskDeadline(ticks);

	taskWait(NULL, NULL, gSentBy < deadline ? gSentBy : deadline);
	return gSentBy <= deadline ? ESP_OK : ESP_ERR_TIMEOUT;
}

/* Its buffers come out of the heap all the same. */
esp_err_t usb_serial_jtag_driver_install(usb_serial_jtag_driver_config_t *config)
{
	static void *volatile buffers;

	buffers = malloc(config->rx_buffer_size + config->tx_buffer_size);
	return buffers ? ESP_OK : ESP_ERR_NO_MEM;
}

/* The port's registers, which say that nothing has come. */
usb_serial_jtag_dev_t USB_SERIAL_JTAG;
