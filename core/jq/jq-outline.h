// The stage that writes a document's shape, a line for each jq path: `.days[].high: number 21.5`, `.days: array of 7`.
#pragma once
#include "jq-tokens.h"

enum { JQ_OUTLINE_BYTES = 6360 };

int32_t jqOutlineStart(Buffer block);
int32_t jqOutlineStep(Buffer block, Input input, bool isEnded, int32_t fuel);
