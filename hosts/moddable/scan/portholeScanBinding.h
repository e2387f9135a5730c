/* What the bindings of scanners share. */
#include "xsmc.h"
#include "portholeScan.h"

/* Runs `scan` on the first argument, from the position that the second gives. */
void portholeRunScan(xsMachine *the, PortholeScan *scan);
/* Makes the result a string of `length` bytes, for the caller to fill in. All else in the heap may move. */
char *portholeNewString(xsMachine *the, int32_t length);
