// Writes MathML as a line of plain text with the same value, such as `3/4`, `10^3` or `√(x+1)`.
#pragma once
#include "../markup/markup-event.h"

enum {
  // A fraction, root, script or matrix inside so many others is written as `…`.
  MAX_MATH_NESTING = 10,
  // A longer operand has brackets whether it needs them or not.
  MAX_TERM_BYTES = 20,
};

typedef struct {
  void (*add)(void *context, Span text);
  void *context;
  // What comes next would run on from a digit.
  bool followsDigit;
} MathOutput;

// An open element that puts signs between its children.
typedef struct {
  uint8_t form, depth;
  // 0 before its first child, and then 1 and 2 in turn.
  uint8_t children;
  // The opening bracket of its present operand has been written.
  bool isBracketed;
  // Of an `<mfenced>`.
  uint16_t closingCode;
} MathFrame;

// All zeros is outside a formula.
typedef struct {
  bool isOpen, isDisplayed, isSkipping;
  uint8_t depth, skippedDepth;
  // The `Element` that the next text is in.
  uint8_t token;
  uint8_t last;
  uint8_t frameCount;
  MathFrame frames[MAX_MATH_NESTING];
  // An operand is held until it is known whether it needs brackets.
  struct {
    bool isOpen;
    uint8_t frame, pieces, length;
    uint8_t text[MAX_TERM_BYTES];
  } operand;
} Math;

// Of EVENT_OPEN: its element, minding a prefix such as `mml:`.
Element mathElement(const Event *event);
// Returns false if the event is no part of a formula.
bool mathTake(Math *math, const Event *event, const MathOutput *output);
