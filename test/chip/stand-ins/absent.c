/* What the SDK's modules link to and the firmware never calls. A call ends the run and names the function. */
#include "rig.h"

#define ABSENT(name) \
	void absent_##name(void) __asm__(#name); \
	void absent_##name(void) { linkReset(ESP_RST_UNKNOWN, "the rig has no " #name); }

/* The development board's button and LED */
ABSENT(esp_rom_gpio_pad_select_gpio)
ABSENT(gpio_get_level)
ABSENT(gpio_install_isr_service)
ABSENT(gpio_isr_handler_add)
ABSENT(gpio_isr_handler_remove)
ABSENT(gpio_reset_pin)
ABSENT(gpio_set_direction)
ABSENT(gpio_set_intr_type)
ABSENT(gpio_set_level)
ABSENT(gpio_set_pull_mode)
ABSENT(gpio_uninstall_isr_service)
ABSENT(rmt_del_channel)
ABSENT(rmt_del_encoder)
ABSENT(rmt_disable)
ABSENT(rmt_enable)
ABSENT(rmt_encoder_reset)
ABSENT(rmt_new_bytes_encoder)
ABSENT(rmt_new_copy_encoder)
ABSENT(rmt_new_tx_channel)
ABSENT(rmt_transmit)
ABSENT(rmt_tx_wait_all_done)
ABSENT(ulTaskGenericNotifyTake)
ABSENT(vTaskDelete)
ABSENT(xQueueGenericSendFromISR)
ABSENT(xTaskGenericNotify)

/* Closing the radio, static addresses and multicast */
ABSENT(esp_netif_dhcpc_start)
ABSENT(esp_netif_dhcpc_stop)
ABSENT(esp_netif_get_mac)
ABSENT(esp_netif_next_unsafe)
ABSENT(esp_netif_set_hostname)
ABSENT(esp_netif_set_ip_info)
ABSENT(esp_netif_str_to_ip4)
ABSENT(esp_wifi_get_channel)
ABSENT(esp_wifi_get_mac)
ABSENT(esp_wifi_scan_stop)

/* A reply to a line that came over USB */
ABSENT(usb_serial_jtag_wait_tx_done)
ABSENT(usb_serial_jtag_write_bytes)
