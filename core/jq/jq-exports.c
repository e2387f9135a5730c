#include "../base/export.h"
#include "jq-compiler.h"
#include "jq-outline.h"
#include "jq-reader.h"

EXPORT(jqBeginHeap, BUFFER(0))
EXPORT(jqCollectHeap, BUFFER(0))
EXPORT(jqFindBuiltin, TEXT(0))
EXPORT(jqTakesInput, INTEGER(0))
EXPORT(jqApply, BUFFER(0), INTEGER(1), INTEGER(2))
EXPORT(jqNameBuiltin, BUFFER(0), BUFFER(1))
EXPORT(jqShowValue, BUFFER(0), INTEGER(1), BUFFER(2))
EXPORT(jqStart, BUFFER(0), BUFFER(1), INTEGER(2), INTEGER(3), INTEGER(4), INTEGER(5), INTEGER(6))
EXPORT(jqStep, BUFFER(0), INPUT(1), INTEGER(2), INTEGER(3), BUFFER(4), INTEGER(5))
EXPORT(jqOutlineStart, BUFFER(0))
EXPORT(jqOutlineStep, BUFFER(0), INPUT(1), INTEGER(2), INTEGER(3))
