/*
	The code in this folder reaches into XS. Each file names the SDK versions that need it, and
	test/sdk/workarounds.test.ts fails once an SDK no longer has the fault.
*/
#include "xsAll.h"

#if XS_MAJOR_VERSION != 17 || XS_MINOR_VERSION != 7
	#pragma message("Porthole's workarounds were checked with XS 17.7 (Moddable SDK 8.2.3) alone. Run its `npm run test:sdk` with this SDK.")
#endif
#if XS_MAJOR_VERSION < 17
	#error Porthole needs XS 17, as in Moddable SDK 8.2.3.
#endif
