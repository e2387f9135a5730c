// The content of a `<pre>`, or of an element that is styled like one, with its lines and white space kept.
#pragma once
#include "text-gutter.h"
#include "text-line.h"

enum {
  // So much is seen before the fence is chosen.
  CODE_SAMPLE_BYTES = 512,
  // What has counted up for so long is surely a gutter.
  SURE_GUTTER_BYTES = 64,
  CODE_HELD_BYTES = CODE_SAMPLE_BYTES + SURE_GUTTER_BYTES + MAX_TEXT_BYTES,
  MAX_LANGUAGE_BYTES = 16,
};

typedef struct {
  bool isOpen, isFenced, hasBegun, hasTildes;
  // The last line has text, and an element that was a line of its own has ended.
  bool isInLine, owesBreak;
  uint8_t depth;
  // Of the open inline element that is a line of its own, or NO_DEPTH.
  uint8_t lineDepth;
  uint8_t languageLength;
  uint8_t language[MAX_LANGUAGE_BYTES];
  uint16_t heldLength;
  // The open element that may be a gutter, or NO_DEPTH, and how things stood at its start.
  struct {
    uint8_t depth;
    bool wasInLine, owedBreak;
    uint16_t start;
    Count count;
  } gutter;
} Code;

// Where code goes. `held` has CODE_HELD_BYTES, which last from its start to its end.
typedef struct {
  uint8_t *held;
  LineOutput output;
} CodeOutput;

// Of EVENT_OPEN: whether an inline element in code is a line of its own.
bool codeIsLine(const Event *event);

// `isInGutter` says that the cell round it is named like a gutter.
void codeStart(Code *code, const Event *event, bool isFenced, bool isInGutter);
// Takes the events inside it, and its own EVENT_CLOSE.
void codeTake(Code *code, const Event *event, const CodeOutput *output);
void codeAdd(Code *code, Span text, const CodeOutput *output);
// After its EVENT_CLOSE: all of it if that is at most one line and none has been written, else NO_SPAN.
Span codeOnlyLine(const Code *code, const uint8_t *held);
// After its EVENT_CLOSE: writes the rest.
void codeEnd(Code *code, const CodeOutput *output);
