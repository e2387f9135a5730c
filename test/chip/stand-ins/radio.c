/*
 * Stands in for the Wi-Fi driver, esp_netif and the event loop. lwIP gets an interface that carries IPv4 packets to the
 * driver on Node, which is the access point and gives the address.
 */
#include <string.h>

#include "esp_event.h"
#include "esp_netif.h"
#include "esp_private/wifi_os_adapter.h"
#include "esp_wifi.h"
#include "lwip/dns.h"
#include "lwip/netif.h"
#include "lwip/tcpip.h"

#include "rig.h"

#define kMtu 1500
#define kRssi -50
#define kSsidBytes 32
#define kMaxFound 512

ESP_EVENT_DEFINE_BASE(WIFI_EVENT);
ESP_EVENT_DEFINE_BASE(IP_EVENT);

struct esp_netif_obj {
	struct netif lwip;
	esp_netif_ip_info_t addresses;
};

static esp_netif_t gStation;
static wifi_config_t gConfig;
static esp_event_handler_t gOnWifi, gOnIp;
static TaskHandle_t gLwipTask;
static bool gStarted, gIsJoining, gIsScanning;
static wifi_ap_record_t gFound[kMaxFound];
static size_t gFoundCount, gFoundTaken;

static bool isJoined(void)
{
	return gStation.addresses.ip.addr != 0;
}

static err_t transmit(struct netif *interface, struct pbuf *packet, const ip4_addr_t *to)
{
	static uint8_t bytes[kMtu];

	/* Tasks here never switch on a tick, so the race itself would not show. */
	if (xTaskGetCurrentTaskHandle() != gLwipTask)
		linkReset(ESP_RST_UNKNOWN, "a packet was sent from a task other than lwIP's, which has no lock");
	linkSend(kToDriverPacket, bytes, pbuf_copy_partial(packet, bytes, sizeof(bytes), 0), NULL, 0);
	return ERR_OK;
}

/* As with the real driver, a packet takes heap until it has been read, and is dropped if there is none. */
void radioReceive(const uint8_t *bytes, size_t length)
{
	struct pbuf *packet = isJoined() ? pbuf_alloc(PBUF_RAW, length, PBUF_RAM) : NULL;

	if (!packet)
		return;
	pbuf_take(packet, bytes, length);
	if (tcpip_input(packet, &gStation.lwip) != ERR_OK)
		pbuf_free(packet);
}

/* In lwIP's task. A change of address aborts every connection, as it does under esp_netif. */
static void applyAddresses(void *unused)
{
	const esp_netif_ip_info_t *given = &gStation.addresses;
	ip4_addr_t address = {given->ip.addr}, mask = {given->netmask.addr}, router = {given->gw.addr};
	ip_addr_t nameServer = IPADDR4_INIT(router.addr);

	netif_set_addr(&gStation.lwip, &address, &mask, &router);
	dns_setserver(0, &nameServer);
	if (isJoined())
		netif_set_up(&gStation.lwip);
	else
		netif_set_down(&gStation.lwip);
}

/* The address, the mask, and the router, which also answers DNS. */
void radioJoined(const uint32_t *addresses)
{
	gIsJoining = false;
	gStation.addresses = (esp_netif_ip_info_t){{addresses[0]}, {addresses[1]}, {addresses[2]}};
	tcpip_callback(applyAddresses, NULL);
	gOnWifi(NULL, WIFI_EVENT, WIFI_EVENT_STA_CONNECTED, NULL);
	gOnIp(NULL, IP_EVENT, IP_EVENT_STA_GOT_IP, NULL);
}

void radioLinkLost(void)
{
	esp_wifi_disconnect();
	gOnWifi(NULL, WIFI_EVENT, WIFI_EVENT_STA_DISCONNECTED, NULL);
}

/* The name, padded with zeros; the signal's strength; and whether it is secured. */
void radioFound(const uint8_t *accessPoint)
{
	if (gFoundCount == kMaxFound)
		linkReset(ESP_RST_UNKNOWN, "the driver has more than %d access points", kMaxFound);
	wifi_ap_record_t *record = &gFound[gFoundCount++];
	*record = (wifi_ap_record_t){
		.rssi = (int8_t)accessPoint[kSsidBytes],
		.authmode = accessPoint[kSsidBytes + 1] ? WIFI_AUTH_WPA2_PSK : WIFI_AUTH_OPEN,
	};
	memcpy(record->ssid, accessPoint, kSsidBytes);
}

void radioScanDone(void)
{
	gIsScanning = false;
	gOnWifi(NULL, WIFI_EVENT, WIFI_EVENT_SCAN_DONE, NULL);
}

static err_t setUpInterface(struct netif *interface)
{
	interface->output = transmit;
	interface->mtu = kMtu;
	interface->flags = NETIF_FLAG_LINK_UP;
	return ERR_OK;
}

static void addInterface(void *unused)
{
	gLwipTask = xTaskGetCurrentTaskHandle();
	netif_set_default(netif_add_noaddr(&gStation.lwip, NULL, setUpInterface, tcpip_input));
}

esp_err_t esp_netif_init(void)
{
	tcpip_init(addInterface, NULL);
	return ESP_OK;
}

esp_netif_t *esp_netif_create_default_wifi_sta(void)
{
	return &gStation;
}

esp_netif_t *esp_netif_get_default_netif(void)
{
	return &gStation;
}

esp_netif_t *esp_netif_get_handle_from_ifkey(const char *key)
{
	return strcmp(key, "WIFI_STA_DEF") ? NULL : &gStation;
}

bool esp_netif_is_netif_up(esp_netif_t *interface)
{
	return interface && isJoined();
}

esp_err_t esp_netif_get_ip_info(esp_netif_t *interface, esp_netif_ip_info_t *addresses)
{
	*addresses = interface->addresses;
	return ESP_OK;
}

esp_err_t esp_netif_dhcpc_get_status(esp_netif_t *interface, esp_netif_dhcp_status_t *status)
{
	*status = ESP_NETIF_DHCP_STARTED;
	return ESP_OK;
}

esp_err_t esp_netif_create_ip6_linklocal(esp_netif_t *interface)
{
	return ESP_ERR_NOT_SUPPORTED;
}

esp_err_t esp_netif_get_ip6_linklocal(esp_netif_t *interface, esp_ip6_addr_t *address)
{
	return ESP_ERR_NOT_SUPPORTED;
}

char *esp_ip4addr_ntoa(const esp_ip4_addr_t *address, char *text, int length)
{
	return ip4addr_ntoa_r(&(ip4_addr_t){address->addr}, text, length);
}

esp_err_t esp_event_handler_register(esp_event_base_t base, int32_t id, esp_event_handler_t handler, void *argument)
{
	*(base == WIFI_EVENT ? &gOnWifi : &gOnIp) = handler;
	return ESP_OK;
}

/* These have nothing to set up. */
wifi_osi_funcs_t g_wifi_osi_funcs;
const wpa_crypto_funcs_t g_wifi_default_wpa_crypto_funcs;
esp_err_t esp_event_loop_create_default(void) { return ESP_OK; }
esp_err_t esp_wifi_init(const wifi_init_config_t *config) { return ESP_OK; }
esp_err_t esp_wifi_set_storage(wifi_storage_t storage) { return ESP_OK; }
esp_err_t esp_wifi_set_mode(wifi_mode_t mode) { return ESP_OK; }

esp_err_t esp_wifi_start(void)
{
	if (!gStarted)
		heapStartWifi();
	gStarted = true;
	return ESP_OK;
}

esp_err_t esp_wifi_get_mode(wifi_mode_t *mode)
{
	*mode = WIFI_MODE_STA;
	return gStarted ? ESP_OK : ESP_ERR_WIFI_NOT_INIT;
}

esp_err_t esp_wifi_set_config(wifi_interface_t interface, wifi_config_t *config)
{
	gConfig = *config;
	return ESP_OK;
}

esp_err_t esp_wifi_scan_start(const wifi_scan_config_t *config, bool blocks)
{
	if (gIsJoining)
		return ESP_ERR_WIFI_STATE;
	gIsScanning = true;
	gFoundCount = gFoundTaken = 0;
	linkSend(kToDriverScan, NULL, 0, NULL, 0);
	return ESP_OK;
}

esp_err_t esp_wifi_scan_get_ap_record(wifi_ap_record_t *record)
{
	if (gFoundTaken == gFoundCount)
		return ESP_FAIL;
	*record = gFound[gFoundTaken++];
	return ESP_OK;
}

esp_err_t esp_wifi_connect(void)
{
	if (gIsScanning)
		linkReset(ESP_RST_UNKNOWN, "a join began during a scan, which the real driver would cut short");
	gIsJoining = true;
	linkSend(kToDriverJoin, gConfig.sta.ssid, sizeof(gConfig.sta.ssid), gConfig.sta.password, sizeof(gConfig.sta.password));
	return ESP_OK;
}

esp_err_t esp_wifi_disconnect(void)
{
	gIsJoining = false;
	gStation.addresses = (esp_netif_ip_info_t){0};
	tcpip_callback(applyAddresses, NULL);
	return ESP_OK;
}

esp_err_t esp_wifi_sta_get_ap_info(wifi_ap_record_t *accessPoint)
{
	*accessPoint = (wifi_ap_record_t){.rssi = kRssi};
	memcpy(accessPoint->ssid, gConfig.sta.ssid, sizeof(gConfig.sta.ssid));
	return isJoined() ? ESP_OK : ESP_ERR_WIFI_NOT_CONNECT;
}
