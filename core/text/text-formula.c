#include "text-formula.h"
#include "text-math.h"

typedef enum {
  ELSEWHERE,
  AFTER_PICTURE,
  // Nothing has come yet in a hidden element.
  AT_HIDDEN_START,
  IN_MATH,
  AFTER_MATH,
} State;

static FormulaPart enterMath(Formula *formula, const Event *event) {
  formula->state = IN_MATH;
  formula->mathDepth = (uint8_t)event->depth;
  return FORMULA_SHOWN;
}

static FormulaPart takeOpen(Formula *formula, const Event *event, bool isInHidden, bool showsPictures) {
  State state = formula->state;
  bool isSibling = event->depth == formula->depth;
  formula->state = ELSEWHERE;
  if (state == AT_HIDDEN_START && mathElement(event) == ELEMENT_MATH) return enterMath(formula, event);
  // Flattening could end a hidden element that lies so deep.
  if (isInHidden || event->depth >= FLATTENED_DEPTH) return FORMULA_NONE;
  formula->depth = (uint8_t)event->depth;
  if (event->element == ELEMENT_IMG) {
    if (state == AFTER_MATH && isSibling) return FORMULA_DROPPED;
    if (showsPictures && eventAttribute(event, ATTRIBUTE_ALT).length > 0 && !eventIsHidden(event))
      formula->state = AFTER_PICTURE;
  } else if (eventIsHidden(event) && !(state == AFTER_PICTURE && isSibling)) {
    if (mathElement(event) == ELEMENT_MATH) return enterMath(formula, event);
    formula->state = AT_HIDDEN_START;
  }
  return FORMULA_NONE;
}

FormulaPart formulaTake(Formula *formula, const Event *event, bool isInHidden, bool showsPictures) {
  if (formula->state == IN_MATH) {
    // Nothing else that is hidden comes out with the formula.
    if (event->type == EVENT_OPEN && (event->kind & (KIND_BLOCK | KIND_SILENT) || eventIsHidden(event)))
      return FORMULA_DROPPED;
    if (event->type == EVENT_CLOSE && event->depth == formula->mathDepth) formula->state = AFTER_MATH;
    return FORMULA_SHOWN;
  }
  if (event->type == EVENT_OPEN) return takeOpen(formula, event, isInHidden, showsPictures);
  if (formula->state == ELSEWHERE) return FORMULA_NONE;
  bool staysBeside = event->type == EVENT_TEXT ? spanTrimStart(event->text).length == 0
                                               : formula->state != AT_HIDDEN_START && event->depth == formula->depth;
  if (!staysBeside) formula->state = ELSEWHERE;
  return FORMULA_NONE;
}
