#include "../base/export.h"
#include "charset-decoders.h"

EXPORT(charsetConvert, INPUT(0), INTEGER(1), INPUT(2), BUFFER(3), INTEGER(4))
