/* The native side of lwip.ts. lwIP's resolver has no lock, and the SDK's `Net.resolve` enters it from XS's task. */
#include "xsmc.h"
#include "xsHost.h"

#include <stdlib.h>
#include <string.h>

#include "lwip/dns.h"
#include "lwip/tcpip.h"

/* One task has it at a time: XS's, then lwIP's, then XS's again. */
typedef struct {
	xsMachine *the;
	xsSlot onAnswer;
	/* As text. Empty if there is none. */
	char address[IPADDR_STRLEN_MAX];
	char name[];
} Query;

/* On XS's task. */
static void deliver(void *machine, void *refcon, uint8_t *message, uint16_t messageLength)
{
	Query *query = refcon;

	xsBeginHost(query->the);
	xsmcVars(2);
	xsVar(0) = xsAccess(query->onAnswer);
	xsForget(query->onAnswer);
	if (query->address[0])
		xsmcSetString(xsVar(1), query->address);
	free(query);
	xsCallFunction1(xsVar(0), xsUndefined, xsVar(1));
	xsEndHost(the);
}

/* On lwIP's task. */
static void answer(const char *name, const ip_addr_t *address, void *refcon)
{
	Query *query = refcon;

	if (address)
		ipaddr_ntoa_r(address, query->address, sizeof(query->address));
	modMessagePostToMachine(query->the, NULL, 0, deliver, query);
}

/* On lwIP's task. Sockets are IPv4 only. */
static void ask(void *refcon)
{
	Query *query = refcon;
	ip_addr_t cached;
	err_t status = dns_gethostbyname_addrtype(query->name, &cached, answer, query, LWIP_DNS_ADDRTYPE_IPV4);

	if (status != ERR_INPROGRESS)
		answer(query->name, status == ERR_OK ? &cached : NULL, query);
}

void xs_porthole_look_up(xsMachine *the)
{
	const char *name = xsmcToString(xsArg(0));
	Query *query = calloc(1, sizeof(Query) + strlen(name) + 1);

	if (query) {
		query->the = the;
		query->onAnswer = xsArg(1);
		strcpy(query->name, name);
	}
	if (!query || tcpip_callback(ask, query) != ERR_OK) {
		free(query);
		xsUnknownError("no memory for a DNS query");
	}
	/* The answer comes in a later turn, so this is in time. */
	xsRemember(query->onAnswer);
}
