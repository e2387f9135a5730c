/* The benchmark's yardstick: one request through Mbed TLS alone, with its default settings, on a socket that blocks. */
#include <stdlib.h>
#include <string.h>

#include "lwip/sockets.h"
#include "mbedtls/ssl.h"

#include "rig.h"

#define kHost "api.example.test"
#define kAddress "1.2.3.4"
#define kRequest "GET / HTTP/1.1\r\nHost: " kHost "\r\n\r\n"

/* With no root, it is plain TCP. */
static struct {
	uint32_t replyBytes;
	uint8_t root[kMaxMessageBytes];
} gJob;
static size_t gRootBytes;
static int gSocket;

void bareTlsLoad(const void *message, size_t length)
{
	memcpy(&gJob, message, length);
	gRootBytes = length - sizeof(gJob.replyBytes);
}

static int check(int result)
{
	if (result < 0)
		linkReset(ESP_RST_UNKNOWN, "bare Mbed TLS failed with -0x%x", -result);
	return result;
}

static int sendBytes(void *unused, const unsigned char *bytes, size_t length)
{
	return lwip_send(gSocket, bytes, length, 0);
}

static int receiveBytes(void *unused, unsigned char *into, size_t length)
{
	return lwip_recv(gSocket, into, length, 0);
}

static void exchange(mbedtls_ssl_context *tls)
{
	static uint8_t block[1536];
	const uint8_t request[] = kRequest;

	check(tls ? mbedtls_ssl_write(tls, request, sizeof(request) - 1) : sendBytes(NULL, request, sizeof(request) - 1));
	for (uint32_t received = 0; received < gJob.replyBytes;) {
		int count = tls ? mbedtls_ssl_read(tls, block, sizeof(block)) : receiveBytes(NULL, block, sizeof(block));
		if (count != MBEDTLS_ERR_SSL_WANT_READ && count != MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET)
			received += check(count ? count : MBEDTLS_ERR_SSL_CONN_EOF);
	}
}

static void exchangeOverTls(void)
{
	static mbedtls_x509_crt root;
	static mbedtls_ssl_config settings;
	static mbedtls_ssl_context tls;

	mbedtls_x509_crt_init(&root);
	mbedtls_ssl_config_init(&settings);
	mbedtls_ssl_init(&tls);
	check(mbedtls_x509_crt_parse_der(&root, gJob.root, gRootBytes));
	check(mbedtls_ssl_config_defaults(&settings, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT));
	mbedtls_ssl_conf_ca_chain(&settings, &root, NULL);
	check(mbedtls_ssl_setup(&tls, &settings));
	check(mbedtls_ssl_set_hostname(&tls, kHost));
	mbedtls_ssl_set_bio(&tls, NULL, sendBytes, receiveBytes, NULL);
	check(mbedtls_ssl_handshake(&tls));
	exchange(&tls);
	mbedtls_ssl_free(&tls);
	mbedtls_ssl_config_free(&settings);
	mbedtls_x509_crt_free(&root);
}

void bareTlsRun(void)
{
	struct sockaddr_in server = {.sin_family = AF_INET, .sin_port = htons(gRootBytes ? 443 : 80)};

	server.sin_addr.s_addr = ipaddr_addr(kAddress);
	gSocket = check(lwip_socket(AF_INET, SOCK_STREAM, 0));
	check(lwip_connect(gSocket, (struct sockaddr *)&server, sizeof(server)));
	if (gRootBytes)
		exchangeOverTls();
	else
		exchange(NULL);
	lwip_close(gSocket);
}
