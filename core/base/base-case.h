#pragma once
#include "host.h"

// A letter beyond ASCII as one capital, or one small letter. Anything else stays as it is. Adds the search's cost, in
// instructions, to `work`.
int32_t caseOther(int32_t code, bool isToUpper, int32_t *work);
