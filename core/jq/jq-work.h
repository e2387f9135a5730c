// A filter's work is counted in units of about one instruction of a 32-bit core. A turn ends when its fuel is spent.
//
// The machine pauses between steps. A step pays for each loop with `jqSpend`, and may overdraw the fuel by a few
// million units, after which it fails as JQ_ERROR_TOO_MUCH_WORK. That is enough for a pass over the whole heap. A
// builtin whose work can grow faster than its input has to pause:
//
//   for (int32_t *at = &jq->progress[0]; *at < length; ++*at) {
//     if (jqPauses(jq)) return JQ_NONE;
//     ... jqSpend, jqPush ...
//   }
//   return jqPopRecord(jq, JQ_ARRAY, jq->mark);
//
// It is then called again in a later turn, with fuel, and finds its arguments, the stack, the newest record and
// `progress` as it left them. `progress` is all zeros when a step begins afresh. Only pointers do not outlast a pause.
#pragma once

#include "jq-heap.h"

// False if the step has stopped, for this or any other cause. So it can be the condition of a loop.
bool jqSpend(Jq *jq, int32_t work);

// True if the step has stopped, as it now does if the fuel is spent. Not for a function that the machine itself calls.
bool jqPauses(Jq *jq);
