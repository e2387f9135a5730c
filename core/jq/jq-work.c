#include "jq-work.h"
#include "jq-errors.h"

// A step gets on by this much however little fuel the turn had left.
#define LEAST_STEP_WORK 20000

Ref jqFail(Jq *jq, JqError error, Ref first, Ref second) {
  if (jqHasStopped(jq)) return JQ_NONE;
  jq->stop = JQ_FAILED;
  jq->error = error;
  jq->subjects[0] = first;
  jq->subjects[1] = second;
  return JQ_NONE;
}

bool jqSpend(Jq *jq, int32_t work) {
  if (jqHasStopped(jq)) return false;
  jq->fuel -= work;
  if (jq->fuel < -jq->overdraft) return jqFail(jq, JQ_ERROR_TOO_MUCH_WORK, JQ_NONE, JQ_NONE);
  return true;
}

bool jqPauses(Jq *jq) {
  if (jq->fuel <= -LEAST_STEP_WORK && !jqHasStopped(jq)) jq->stop = JQ_PAUSED;
  return jqHasStopped(jq);
}
