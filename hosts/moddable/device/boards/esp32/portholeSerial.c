/*
 * The native side of serial.ts, on ESP-IDF's drivers. The SDK's Serial class reads straight from the UART's 128-byte
 * FIFO, which loses input whenever script runs for more than 11 ms, and it does not know the USB Serial/JTAG port.
 */
#include "xsmc.h"
#include "xsHost.h"

#include "driver/uart.h"
#include "soc/soc_caps.h"

/* In a debug or instrumented build, xsbug has the port that the board is flashed through. */
#if defined(mxDebug) || defined(mxInstrument)
	#define kDebugger 1
	#define kUart UART_NUM_1
#else
	#define kDebugger 0
	#define kUart UART_NUM_0
#endif

#if !kDebugger && SOC_USB_SERIAL_JTAG_SUPPORTED
	#define kUsb 1
	/* By its path: the SDK's makefile does not search this component. */
	#include "esp_driver_usb_serial_jtag/include/driver/usb_serial_jtag.h"
	#include "soc/usb_serial_jtag_struct.h"
#else
	#define kUsb 0
#endif

#if ESP32 == 1
	#define kUart0Transmit 1
	#define kUart0Receive 3
#elif ESP32 == 2 || ESP32 == 3 /* S2, S3 */
	#define kUart0Transmit 43
	#define kUart0Receive 44
#elif ESP32 == 4 /* C3 */
	#define kUart0Transmit 21
	#define kUart0Receive 20
#elif ESP32 == 5 /* C6 */
	#define kUart0Transmit 16
	#define kUart0Receive 17
#else
	#error The pins of UART0 are not known for this chip.
#endif

#define kBaud 115200
/* Holds the longest line while script is busy, as it is for seconds in a TLS handshake. */
#define kReceiveBytes 7168
#define kUsbTransmitBytes 1024
/* The driver wants a buffer of more than one packet, though it gets no input. */
#define kUsbReceiveBytes 128
/* A USB port sends nothing while no program on the other side reads. */
#define kDrainMs 500

#if kUsb
	/* Replies go to the port that spoke last. */
	static uint8_t gUsbSpokeLast;

/* The computer holds its next packet back until the FIFO is empty, so input needs no buffer, and none is lost. */
static int readUsb(uint8_t *into, size_t length)
{
	size_t count = 0;

	while (count < length && USB_SERIAL_JTAG.ep1_conf.serial_out_ep_data_avail)
		into[count++] = (uint8_t)USB_SERIAL_JTAG.ep1.val;
	return count;
}
#endif

void xs_porthole_serial_open(xsMachine *the)
{
	int transmit = kDebugger ? xsmcToInteger(xsArg(0)) : kUart0Transmit;
	int receive = kDebugger ? xsmcToInteger(xsArg(1)) : kUart0Receive;
	uart_config_t config = {
		.baud_rate = kBaud,
		.data_bits = UART_DATA_8_BITS,
		.parity = UART_PARITY_DISABLE,
		.stop_bits = UART_STOP_BITS_1,
		.flow_ctrl = UART_HW_FLOWCTRL_DISABLE,
		.source_clk = UART_SCLK_DEFAULT,
	};

	if (uart_driver_install(kUart, kReceiveBytes, 0, 0, NULL, ESP_INTR_FLAG_IRAM) != ESP_OK
			|| uart_param_config(kUart, &config) != ESP_OK
			|| uart_set_pin(kUart, transmit, receive, UART_PIN_NO_CHANGE, UART_PIN_NO_CHANGE) != ESP_OK)
		xsUnknownError("the UART did not start");
#if kUsb
	usb_serial_jtag_driver_config_t usb = {.rx_buffer_size = kUsbReceiveBytes, .tx_buffer_size = kUsbTransmitBytes};
	if (usb_serial_jtag_driver_install(&usb) != ESP_OK)
		xsUnknownError("the USB port did not start");
	/* The driver would empty the FIFO at once, and drop what its buffer cannot hold. */
	USB_SERIAL_JTAG.int_ena.serial_out_recv_pkt_int_ena = 0;
#endif
}

void xs_porthole_serial_read(xsMachine *the)
{
	void *into;
	xsUnsignedValue length;
	int count;

	xsmcGetBufferWritable(xsArg(0), &into, &length);
	count = uart_read_bytes(kUart, into, length, 0);
#if kUsb
	if (count > 0)
		gUsbSpokeLast = 0;
	else if ((count = readUsb(into, length)) > 0)
		gUsbSpokeLast = 1;
#endif
	xsmcSetInteger(xsResult, count > 0 ? count : 0);
}

void xs_porthole_serial_write(xsMachine *the)
{
	void *bytes;
	xsUnsignedValue length;
	int count;

	xsmcGetBufferReadable(xsArg(0), &bytes, &length);
#if kUsb
	/* This driver takes all or nothing, so it is offered what an empty buffer is sure to hold. */
	if (gUsbSpokeLast)
		count = usb_serial_jtag_write_bytes(bytes, length < kUsbTransmitBytes / 2 ? length : kUsbTransmitBytes / 2, 0);
	else
#endif
		count = uart_tx_chars(kUart, bytes, length);
	xsmcSetInteger(xsResult, count > 0 ? count : 0);
}

void xs_porthole_serial_drain(xsMachine *the)
{
#if kUsb
	if (gUsbSpokeLast)
		usb_serial_jtag_wait_tx_done(pdMS_TO_TICKS(kDrainMs));
#endif
	uart_wait_tx_done(kUart, pdMS_TO_TICKS(kDrainMs));
}
