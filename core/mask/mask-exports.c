#include "../base/export.h"
#include "mask-search.h"

EXPORT(maskFind, INPUT(0), INTEGER(1), INTEGER(2), INPUT(3))
EXPORT(maskSpellingAt, INPUT(0), INTEGER(1), INPUT(2))
EXPORT(maskJsonState, INPUT_STRETCH(0, INTEGER(2)), INTEGER(3))
