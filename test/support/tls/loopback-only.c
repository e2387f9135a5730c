/* gnutls-serv has no option for its address. Preloaded into it, this makes it bind to loopback or not at all. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <netinet/in.h>

int bind(int socket, __CONST_SOCKADDR_ARG address, socklen_t size)
{
	int (*realBind)(int, const void *, socklen_t) = dlsym(RTLD_NEXT, "bind");
	struct sockaddr_in loopback;

	if (address.__sockaddr__->sa_family != AF_INET) {
		errno = EAFNOSUPPORT;
		return -1;
	}
	loopback = *address.__sockaddr_in__;
	loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	return realBind(socket, &loopback, sizeof(loopback));
}
