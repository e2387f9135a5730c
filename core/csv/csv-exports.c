#include "../base/export.h"
#include "csv-reader.h"

EXPORT(csvBlockBytes, )
EXPORT(csvStep, BUFFER(0), INPUT(1), INTEGER(2), INTEGER(3))
