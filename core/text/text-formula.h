// A page may give a formula twice: as hidden MathML, and beside that as a picture. One of the two is read.
#pragma once
#include "../markup/markup-event.h"

// All zeros is the start of a page.
typedef struct {
  uint8_t state;
  // Of the picture or the hidden element, and of the `<math>`.
  uint8_t depth, mathDepth;
} Formula;

typedef enum {
  FORMULA_NONE,
  // It is part of the MathML, and is visible although it is in a hidden element.
  FORMULA_SHOWN,
  // Of EVENT_OPEN: the element is to be declined.
  FORMULA_DROPPED,
} FormulaPart;

// Takes every event. `isInHidden` says that it is in a hidden element, and `showsPictures` that their labels are
// written.
FormulaPart formulaTake(Formula *formula, const Event *event, bool isInHidden, bool showsPictures);
