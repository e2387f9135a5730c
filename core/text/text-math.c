#include "text-math.h"

typedef enum {
  FORM_FRACTION,
  // A fraction after a sign of division or a function's name.
  FORM_ENCLOSED_FRACTION,
  // A fraction with no bar, as in a binomial coefficient.
  FORM_STACK,
  FORM_RAISED,
  FORM_LOWERED,
  FORM_SCRIPTS,
  FORM_ROOT,
  // The forms from here on do not bracket their children.
  FORM_SQUARE_ROOT,
  FORM_MATRIX,
  FORM_MATRIX_ROW,
  FORM_FENCED,
  FORM_APPLY,
  FORM_NONE,
} Form;

// What stands at a form's start, before its second, fourth and so on child, before its third and so on, and at its end.
static const struct {
  char opening[4], odd[8], even[4], closing[2];
} SIGNS[FORM_NONE] = {
    [FORM_FRACTION] = {"", "/", "/", ""},   [FORM_ENCLOSED_FRACTION] = {"(", "/", "/", ")"},
    [FORM_STACK] = {"", " atop ", " ", ""}, [FORM_RAISED] = {"", "^", "^", ""},
    [FORM_LOWERED] = {"", "_", "_", ""},    [FORM_SCRIPTS] = {"", "_", "^", ""},
    [FORM_ROOT] = {"", "^(1/", " ", ")"},   [FORM_SQUARE_ROOT] = {"√", "", "", ""},
    [FORM_MATRIX] = {"[", "; ", "; ", "]"}, [FORM_MATRIX_ROW] = {"", ", ", ", ", ""},
    [FORM_FENCED] = {"", ", ", ", ", ""},   [FORM_APPLY] = {"(", " ", " ", ")"},
};

// What was written last, as far as it decides whether a space has to follow.
enum {
  LAST_SIGN,
  LAST_DIVISION,
  LAST_TERM,
  // A term that came straight after these would seem to be part of them.
  LAST_FORM,
  LAST_WORD,
};

// These operators begin a term, and these end one.
static const char OPENERS[] = "( [ { | ⟨ ∑ ∏ ∫ ∂ ∇";
static const char CLOSERS[] = ") ] } ⟩ ! ′";
// Function application and multiplication, which have no glyph.
static const char INVISIBLE_OPERATORS[] = "\u2061 \u2062 \u2063 \u2064";

// Operands

static Span heldOperand(const Math *math) {
  return (Span){math->operand.text, math->operand.length};
}

static void releaseOperand(Math *math, const MathOutput *output, bool isBracketed) {
  if (!math->operand.isOpen) return;
  math->operand.isOpen = false;
  math->frames[math->operand.frame].isBracketed = isBracketed;
  if (isBracketed) output->add(output->context, SPAN("("));
  if (math->operand.length > 0) output->add(output->context, heldOperand(math));
}

static void put(Math *math, const MathOutput *output, Span text) {
  if (text.length == 0) return;
  if (math->operand.length + text.length > MAX_TERM_BYTES) releaseOperand(math, output, true);
  if (!math->operand.isOpen) {
    output->add(output->context, text);
    return;
  }
  memcpy(math->operand.text + math->operand.length, text.bytes, (size_t)text.length);
  math->operand.length += (uint8_t)text.length;
  math->operand.pieces++;
}

static void putSign(Math *math, const MathOutput *output, Span sign) {
  put(math, output, sign);
  if (sign.length > 0) math->last = LAST_SIGN;
}

// Whether the held operand is one symbol, one plain number or name, or in brackets already.
static bool isOneTerm(const Math *math) {
  Span text = heldOperand(math);
  if (spanCharacters(text) <= 1) return true;
  if (text.bytes[0] == '(') return spanFind(text, SPAN(")")) == text.length - 1;
  for (int32_t at = 0; at < text.length; at++) {
    if (!isAsciiDigit(text.bytes[at]) && !isAsciiLetter(text.bytes[at]) && text.bytes[at] != '.') return false;
  }
  return math->operand.pieces == 1;
}

// Of the innermost frame. An operand that has another inside it is never one term.
static void beginOperand(Math *math, const MathOutput *output) {
  releaseOperand(math, output, true);
  math->operand.isOpen = true;
  math->operand.frame = (uint8_t)(math->frameCount - 1);
  math->operand.length = math->operand.pieces = 0;
  math->last = LAST_SIGN;
}

static void endOperand(Math *math, const MathOutput *output, MathFrame *frame) {
  releaseOperand(math, output, !isOneTerm(math));
  if (frame->isBracketed) put(math, output, SPAN(")"));
  frame->isBracketed = false;
}

// Tokens

static void addText(Math *math, const MathOutput *output, Span text) {
  Span token = math->token == ELEMENT_MTEXT ? text : spanTrim(text);
  if (token.length == 0) return;
  if (spanIndexIn(token, INVISIBLE_OPERATORS) >= 0) {
    if (math->last == LAST_TERM) math->last = LAST_FORM;
    return;
  }
  bool isWord = token.length > 1 && isAsciiLetter(token.bytes[0]) && isAsciiLetter(token.bytes[1]);
  bool isOperator = math->token == ELEMENT_MO && !isWord;
  bool beginsTerm = !isOperator || spanIndexIn(token, OPENERS) >= 0;
  if (math->last >= LAST_FORM ? beginsTerm : math->last == LAST_TERM && isWord) put(math, output, SPAN(" "));
  put(math, output, token);
  if (!isOperator || spanIndexIn(token, CLOSERS) >= 0)
    math->last = isWord ? LAST_WORD : LAST_TERM;
  else
    math->last = spanIndexIn(token, "/ ÷ ∕") >= 0 ? LAST_DIVISION : LAST_SIGN;
}

// Forms

static bool hasNoBar(const Event *event) {
  Span thickness = eventAttribute(event, ATTRIBUTE_LINETHICKNESS);
  int32_t at = 0;
  while (at < thickness.length && (thickness.bytes[at] == '0' || thickness.bytes[at] == '.')) at++;
  return at > 0 && (at == thickness.length || !isAsciiDigit(thickness.bytes[at]));
}

static Form formOf(const Math *math, const Event *event, Element element) {
  switch (element) {
    case ELEMENT_MFRAC:
      if (hasNoBar(event)) return FORM_STACK;
      return math->last == LAST_DIVISION || math->last == LAST_WORD ? FORM_ENCLOSED_FRACTION : FORM_FRACTION;
    case ELEMENT_MSUP:
    case ELEMENT_MOVER: return FORM_RAISED;
    case ELEMENT_MSUB:
    case ELEMENT_MUNDER: return FORM_LOWERED;
    case ELEMENT_MSUBSUP:
    case ELEMENT_MUNDEROVER:
    case ELEMENT_MMULTISCRIPTS: return FORM_SCRIPTS;
    case ELEMENT_MROOT: return FORM_ROOT;
    case ELEMENT_MSQRT: return FORM_SQUARE_ROOT;
    case ELEMENT_MTABLE: return FORM_MATRIX;
    case ELEMENT_MTR: return FORM_MATRIX_ROW;
    case ELEMENT_MFENCED: return FORM_FENCED;
    case ELEMENT_APPLY: return FORM_APPLY;
    default: return FORM_NONE;
  }
}

// Its first character, unless that is a control.
static Span fenceIn(Span value, uint8_t *to) {
  return spanExcerpt(spanClip(spanTrimStart(value), 1), 1, to);
}

static void openFence(Math *math, const MathOutput *output, const Event *event, MathFrame *frame) {
  Span opening = eventAttribute(event, ATTRIBUTE_OPEN), closing = eventAttribute(event, ATTRIBUTE_CLOSE);
  uint8_t character[UTF8_MAX_BYTES];
  putSign(math, output, opening.bytes ? fenceIn(opening, character) : SPAN("("));
  closing = closing.bytes ? fenceIn(closing, character) : SPAN(")");
  int32_t code = 0;
  if (closing.length > 0) utf8Decode(closing.bytes, closing.length, &code);
  frame->closingCode = code == (uint16_t)code ? (uint16_t)code : ')';
}

static void openFrame(Math *math, const MathOutput *output, const Event *event, Form form) {
  // Two and a half is not 21/2.
  if (math->last >= LAST_FORM || (math->last == LAST_TERM && form <= FORM_ROOT)) putSign(math, output, SPAN(" "));
  MathFrame *frame = &math->frames[math->frameCount++];
  *frame = (MathFrame){.form = (uint8_t)form, .depth = (uint8_t)event->depth};
  putSign(math, output, spanOf(SIGNS[form].opening));
  if (form == FORM_SQUARE_ROOT)
    beginOperand(math, output);
  else if (form == FORM_FENCED)
    openFence(math, output, event, frame);
}

static void closeFrame(Math *math, const MathOutput *output) {
  MathFrame *frame = &math->frames[math->frameCount - 1];
  if (frame->form <= FORM_SQUARE_ROOT) endOperand(math, output, frame);
  uint8_t character[UTF8_MAX_BYTES];
  if (frame->closingCode) put(math, output, (Span){character, utf8Encode(frame->closingCode, character)});
  put(math, output, spanOf(SIGNS[frame->form].closing));
  math->last = frame->form <= FORM_SQUARE_ROOT ? LAST_FORM : LAST_TERM;
  math->frameCount--;
}

// The innermost frame, if it is the parent of the element at `depth`.
static MathFrame *parentFrame(Math *math, int32_t depth) {
  MathFrame *frame = math->frameCount > 0 ? &math->frames[math->frameCount - 1] : NULL;
  return frame && frame->depth == depth - 1 ? frame : NULL;
}

static void beginChild(Math *math, const MathOutput *output, const Event *event, Element element, MathFrame *frame) {
  if (element == ELEMENT_MPRESCRIPTS) {
    putSign(math, output, SPAN(" with prescripts "));
    return;
  }
  int32_t index = frame->children;
  frame->children = (uint8_t)(index == 2 ? 1 : index + 1);
  if (index > 0 && element != ELEMENT_NONE)
    putSign(math, output, spanOf(index == 1 ? SIGNS[frame->form].odd : SIGNS[frame->form].even));
  if (frame->form < FORM_SQUARE_ROOT) beginOperand(math, output);
  // In content markup an operator is an empty element.
  else if (frame->form == FORM_APPLY && event->kind & KIND_VOID)
    put(math, output, event->name);
}

// Elements

static void openElement(Math *math, const MathOutput *output, const Event *event) {
  Element element = mathElement(event);
  MathFrame *parent = parentFrame(math, event->depth);
  if (parent) beginChild(math, output, event, element, parent);
  Form form = formOf(math, event, element);
  bool isTooDeep = form != FORM_NONE && math->frameCount == MAX_MATH_NESTING;
  math->token = (uint8_t)element;
  math->skippedDepth = (uint8_t)event->depth;
  math->isSkipping = isTooDeep || elementKind(element) & KIND_SILENT || element == ELEMENT_ANNOTATION_XML ||
                     element == ELEMENT_MPHANTOM;
  if (isTooDeep)
    addText(math, output, SPAN("…"));
  else if (form != FORM_NONE)
    openFrame(math, output, event, form);
  else if (element == ELEMENT_MSPACE && math->last == LAST_TERM)
    math->last = LAST_FORM;
}

static void closeElement(Math *math, const MathOutput *output, int32_t depth) {
  if (parentFrame(math, depth + 1)) closeFrame(math, output);
  MathFrame *parent = parentFrame(math, depth);
  if (parent && parent->form < FORM_SQUARE_ROOT) endOperand(math, output, parent);
  math->token = ELEMENT_UNKNOWN;
}

static void endFormula(Math *math, const MathOutput *output) {
  while (math->frameCount > 0) closeFrame(math, output);
  if (math->isDisplayed) put(math, output, SPAN(" "));
  math->isOpen = false;
}

Element mathElement(const Event *event) {
  int32_t colon = event->element == ELEMENT_UNKNOWN ? spanFind(event->name, SPAN(":")) : -1;
  return colon < 0 ? event->element : elementNamed(spanFrom(event->name, colon + 1));
}

bool mathTake(Math *math, const Event *event, const MathOutput *output) {
  if (!math->isOpen) {
    if (event->type != EVENT_OPEN || mathElement(event) != ELEMENT_MATH) return false;
    *math =
        (Math){.isOpen = true, .depth = (uint8_t)event->depth, .last = output->followsDigit ? LAST_TERM : LAST_SIGN};
    math->isDisplayed = spanIs(eventAttribute(event, ATTRIBUTE_DISPLAY), "block");
    if (math->isDisplayed) putSign(math, output, SPAN(" "));
    return true;
  }
  if (math->isSkipping) {
    math->isSkipping = event->type != EVENT_CLOSE || event->depth > math->skippedDepth;
    if (math->isSkipping) return true;
  }
  // As in a browser, a block ends a formula that was left open.
  if (event->type == EVENT_END || (event->type == EVENT_OPEN && event->kind & KIND_BLOCK)) {
    endFormula(math, output);
    return false;
  }
  if (event->type == EVENT_OPEN)
    openElement(math, output, event);
  else if (event->type == EVENT_TEXT)
    addText(math, output, event->text);
  else if (event->depth > math->depth)
    closeElement(math, output, event->depth);
  else
    endFormula(math, output);
  return true;
}
