#ifndef PORTHOLE_TLS_SOURCES_H
#define PORTHOLE_TLS_SOURCES_H

#include "portholeTls.h"

typedef struct {
	void *machine;
	/* PEM text: the `tls_ca` setting, and the host's `roots` option. */
	const char *stored, *given;
} RootSources;

/* A PortholeTlsRootSource, whose context is a RootSources. */
bool portholeTlsRootSource(void *context, int index, PortholeTlsRoots *roots);

#endif
