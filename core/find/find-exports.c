#include "../base/export.h"
#include "find-passages.h"

EXPORT(findBytes)
EXPORT(findStart, BUFFER(0), INPUT(1))
EXPORT(findWrite, BUFFER(0), INPUT(1), BUFFERS(2, MAX_PAGE_BLOCKS))
EXPORT(findEnd, BUFFER(0), BUFFERS(1, MAX_PAGE_BLOCKS))
