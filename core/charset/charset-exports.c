#include "../base/export.h"
#include "charset-row.h"

EXPORT(charsetRowAt, INPUT_STRETCH(0, INTEGER(2)), INTEGER(3))
