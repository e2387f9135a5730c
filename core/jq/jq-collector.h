#pragma once
#include "jq-heap.h"

// Frees what the stack does not reach. Any Ref that is held elsewhere is void afterwards.
// False if so little is free that a filter would do nothing but collect.
bool jqCollect(Jq *jq);
