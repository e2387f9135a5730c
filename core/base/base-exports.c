#include "base-base64.h"
#include "base-declaration.h"
#include "base-scan.h"
#include "export.h"

EXPORT(scanFind, INPUT(0), TEXT(1), INTEGER(2))
EXPORT(scanLineEnd, INPUT(0), INTEGER(1))
EXPORT(scanAsciiEnd, INPUT(0), INTEGER(1))
EXPORT(scanUtf8End, INPUT(0), INTEGER(1))
EXPORT(scanSoundEnd, INPUT(0), INTEGER(1))
EXPORT(scanSameLength, INPUT_STRETCH(0, INTEGER(2)), INPUT_STRETCH(3, INTEGER(2)))
EXPORT(scanCopy, INPUT_STRETCH(0, INTEGER(2)), BUFFER_STRETCH(3, INTEGER(2)))
EXPORT(scanWiden, INPUT(0), TEXT(1), BUFFER(2))
EXPORT(base64Encode, BUFFER(0), INTEGER(1))
EXPORT(base64Decode, BUFFER(0))
EXPORT(declarationFind, BUFFER(0), INPUT(1))
