// Base64, in place. modules/base/text/base64.ts says what each gives.
#pragma once
#include "bytes.h"

int32_t base64Encode(Buffer buffer, int32_t length);
int32_t base64Decode(Buffer buffer);
