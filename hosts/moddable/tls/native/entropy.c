// Random bytes for keys. The SDK's `rng` module is RC4 seeded from rand(), which a desktop never seeds.

#if defined(_WIN32)
	#define _CRT_RAND_S
	#include <stdlib.h>
#endif

#include "xsPlatform.h"
#include "xsmc.h"

#if ESP32
	#include "esp_random.h"
#elif defined(__linux__) || defined(__APPLE__)
	#include <sys/random.h>
#elif !defined(_WIN32)
	#error "Porthole knows no source of entropy on this platform"
#endif

void porthole_fill_random(xsMachine *the)
{
	uint8_t *bytes;
	xsUnsignedValue count;

	xsmcGetBufferWritable(xsArg(0), (void **)&bytes, &count);
#if ESP32
	// Truly random while the radio is on, as it is for any connection over Wi-Fi.
	esp_fill_random(bytes, count);
#elif defined(_WIN32)
	while (count--) {
		unsigned int word;
		if (rand_s(&word))
			xsUnknownError("no entropy");
		*bytes++ = (uint8_t)word;
	}
#else
	if (getentropy(bytes, count))
		xsUnknownError("no entropy");
#endif
}
