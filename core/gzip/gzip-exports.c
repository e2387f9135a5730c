#include "../base/export.h"
#include "gzip-body.h"
#include "gzip-deflate.h"

EXPORT(gzipBlockBytes, )
EXPORT(gzipStep, BUFFER(0), INPUT(1), INTEGER(2), INTEGER(3), BUFFERS(4, DEFLATE_PIECES), INTEGER(5))
