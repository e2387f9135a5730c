// What a reader shares with the `CoreStage` that drives it, in modules/base/core/stage.ts.
#pragma once
#include "bytes.h"

// What a step returns.
enum {
  // It has taken all of its input. Once that has ended, this means STEP_DONE.
  STEP_INPUT,
  // It needs another step, when what it gave has been taken.
  STEP_ROOM,
  // It needs another step, in a later turn.
  STEP_FUEL,
  // It wants no more input.
  STEP_DONE,
  // From here on a reader names its own statuses. Script serves each, and steps it again.
  STEP_OWN,
};

// The first member of a reader's state, at the start of its block.
typedef struct {
  // What is left of the turn, in instructions of a chip, roughly. A reader may overdraw it by a bounded piece of work.
  int32_t fuel;
  // How much of this step's input has been taken. The next step is offered the rest.
  int32_t taken;
  // A stretch of the block that this step gives: to the next stage, or with a status of its own to script.
  int32_t givenAt, givenLength;
} Step;

static inline void stepBegin(Step *step, int32_t fuel) {
  *step = (Step){.fuel = fuel};
}

static inline void stepSpend(Step *step, int32_t instructions) {
  step->fuel -= instructions;
}

static inline bool stepHasFuel(const Step *step) {
  return step->fuel > 0;
}

// `bytes` lie in the block.
static inline void stepGive(Step *step, const uint8_t *bytes, int32_t length) {
  step->givenAt = (int32_t)(bytes - (const uint8_t *)step);
  step->givenLength = length;
}
