/* Where the roots that an app trusts are: the owner's settings, its `root-*` resources, and the platform's own. */
#if PORTHOLE_MBEDTLS

#include "xsPlatform.h"
#include "xsmc.h"
#include "mc.defines.h"

#include "portholeTlsSources.h"

#define kResourcePrefix "root-"
/*
	An app may drop the default roots with `"~": "$(MODULES)/crypt/data/ca*"`. None comes from there any more, but that
	also takes out this file of the SDK's, which manifest.json lists for no other reason. It is not a certificate.
*/
#define kDefaultRootsMark "ca.ski"

#ifndef MODDEF_PORTHOLE_DEFAULT_ROOTS
	#define MODDEF_PORTHOLE_DEFAULT_ROOTS 1
#endif

extern const void *mcGetResource(void *machine, const char *path, size_t *size);
extern const char *mcGetResourceName(void *machine, int index);
extern int mcCountResources(void *machine);

#if !MODDEF_PORTHOLE_DEFAULT_ROOTS

static void findDefaultRoots(PortholeTlsRoots *roots)
{
}

#elif ESP32

extern const uint8_t kBundleStart[] asm("_binary_x509_crt_bundle_start");
extern const uint8_t kBundleEnd[] asm("_binary_x509_crt_bundle_end");

static void findDefaultRoots(PortholeTlsRoots *roots)
{
	*roots = (PortholeTlsRoots){ "ESP-IDF's bundle", kBundleStart, (size_t)(kBundleEnd - kBundleStart), true };
}

#else

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Debian and Arch, Fedora, openSUSE, and macOS and Alpine. */
static const char *const kSystemFiles[] = {
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"
};

static bool mapFile(const char *path, PortholeTlsRoots *roots)
{
	int file = open(path, O_RDONLY);
	struct stat about;
	void *bytes;

	if (file < 0)
		return false;
	bytes = fstat(file, &about) ? MAP_FAILED : mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
	close(file);
	if (bytes != MAP_FAILED)
		*roots = (PortholeTlsRoots){ path, bytes, (size_t)about.st_size, false };
	return bytes != MAP_FAILED;
}

static void findDefaultRoots(PortholeTlsRoots *roots)
{
	/* Mapped once, for the life of the simulator. */
	static PortholeTlsRoots system;
	const char *chosen = getenv("SSL_CERT_FILE");

	for (size_t index = 0; !system.bytes && index < sizeof(kSystemFiles) / sizeof(*kSystemFiles); index++)
		mapFile(chosen && *chosen ? chosen : kSystemFiles[index], &system);
	*roots = system;
}

#endif

static void findResource(const char *name, const void *bytes, size_t size, PortholeTlsRoots *roots)
{
	if (!c_strncmp(name, kResourcePrefix, sizeof(kResourcePrefix) - 1))
		*roots = (PortholeTlsRoots){ name, bytes, size, false };
}

bool portholeTlsRootSource(void *context, int index, PortholeTlsRoots *roots)
{
	const RootSources *sources = context;
	xsMachine *the = sources->machine;
	int inMod = fxGetArchiveDataCount(the, the->archive), inHost = mcCountResources(the);
	const char *name;
	const void *bytes;
	size_t size = 0;

	*roots = (PortholeTlsRoots){ 0 };
	if (index < 2) {
		const char *text = index ? sources->given : sources->stored;
		*roots = (PortholeTlsRoots){ "the owner's CA setting", (const uint8_t *)text, c_strlen(text), false };
	}
	else if ((index -= 2) < inMod) {
		name = fxGetArchiveDataName(the, the->archive, index);
		bytes = fxGetArchiveData(the, the->archive, (char *)name, &size);
		findResource(name, bytes, size, roots);
	}
	else if ((index -= inMod) < inHost) {
		name = mcGetResourceName(the, index);
		bytes = mcGetResource(the, name, &size);
		findResource(name, bytes, size, roots);
	}
	else if (index > inHost)
		return false;
	else if (mcGetResource(the, kDefaultRootsMark, &size))
		findDefaultRoots(roots);
	return true;
}

#endif
