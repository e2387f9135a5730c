// Values to and from JSON text. These pay for their own work.
#pragma once

#include "jq-heap.h"

// Appends `value` as `tojson` writes it to `string`, which is the newest record.
void jqAppendJson(Jq *jq, Ref string, Ref value);

// The value that a string spells.
Ref jqParseJson(Jq *jq, Ref string);
