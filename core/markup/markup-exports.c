#include "../base/export.h"
#include "markup-reader.h"

EXPORT(markupBytes, (Mode)INTEGER(0))
EXPORT(markupStart, BUFFER(0), (Mode)INTEGER(1), (Language)INTEGER(2), INPUT(3))
EXPORT(markupStep, BUFFER(0), INPUT(1), INTEGER(2), INTEGER(3), BUFFERS(4, MAX_PAGE_BLOCKS), INPUT(5), BUFFER(6))
EXPORT(markupAnswer, BUFFER(0), INTEGER(1), INPUT(2), INTEGER(3))
EXPORT(urlTidy, INPUT(0), BUFFER(1))
