// Values to and from JSON text. These pay for their own work.
#pragma once

#include "jq_heap.h"

// Appends `value` as `tojson` writes it to `string`, which is the newest record.
void jq_append_json(Jq *jq, Ref string, Ref value);

// The value that a string spells.
Ref jq_parse_json(Jq *jq, Ref string);
