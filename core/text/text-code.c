#include "text-code.h"

static void put(const CodeOutput *output, Span text, Role role) {
  if (text.length > 0) output->output.write(output->output.context, text, role);
}

static Span fenceOf(const Code *code) {
  return code->hasTildes ? SPAN("~~~~") : SPAN("```");
}

static void release(Code *code, Span text, const CodeOutput *output) {
  if (!code->hasBegun) {
    while (text.length > 0 && text.bytes[0] == '\n') text = spanFrom(text, 1);
    if (text.length == 0) return;
    code->hasBegun = true;
    code->hasTildes = spanFind(text, SPAN("```")) >= 0;
    if (code->isFenced) {
      put(output, fenceOf(code), ROLE_MARKS);
      put(output, (Span){code->language, code->languageLength}, ROLE_MARKS);
      put(output, SPAN("\n"), ROLE_MARKS);
    }
  }
  put(output, text, ROLE_WORDS);
}

// White space at the end is kept back, since the code may end with it.
static void releaseIfFull(Code *code, const CodeOutput *output) {
  if (code->heldLength <= CODE_SAMPLE_BYTES) return;
  Span text = spanTrimEnd((Span){output->held, code->heldLength});
  if (code->heldLength - text.length > CODE_SAMPLE_BYTES) text.length = code->heldLength;
  release(code, text, output);
  code->heldLength -= (uint16_t)text.length;
  memmove(output->held, output->held + text.length, code->heldLength);
}

static void hold(Code *code, Span text, const CodeOutput *output) {
  memcpy(output->held + code->heldLength, text.bytes, (size_t)text.length);
  code->heldLength += (uint16_t)text.length;
  code->isInLine = text.bytes[text.length - 1] != '\n';
  code->owesBreak = false;
  if (code->gutter.depth != NO_DEPTH && !gutterAdd(&code->gutter.count, text)) code->gutter.depth = NO_DEPTH;
  if (code->gutter.depth == NO_DEPTH)
    releaseIfFull(code, output);
  else if (code->heldLength > CODE_SAMPLE_BYTES + SURE_GUTTER_BYTES)
    code->heldLength = code->gutter.start;
}

void codeAdd(Code *code, Span text, const CodeOutput *output) {
  if (code->owesBreak && text.bytes[0] != '\n') hold(code, SPAN("\n"), output);
  hold(code, text, output);
}

static void openGutter(Code *code, int32_t depth) {
  code->gutter.depth = (uint8_t)depth;
  code->gutter.start = code->heldLength;
  code->gutter.wasInLine = code->isInLine;
  code->gutter.owedBreak = code->owesBreak;
  code->gutter.count = (Count){0};
}

static void dropGutter(Code *code) {
  code->gutter.depth = NO_DEPTH;
  code->heldLength = code->gutter.start;
  code->isInLine = code->gutter.wasInLine;
  code->owesBreak = code->gutter.owedBreak;
}

// Takes the name from a class such as `language-c`.
static void noteLanguage(Code *code, Span classes) {
  Span prefix = SPAN("language-");
  int32_t at = spanFind(classes, prefix);
  if (at < 0) return;
  code->languageLength = 0;
  for (at += prefix.length; at < classes.length && code->languageLength < MAX_LANGUAGE_BYTES; at++) {
    uint8_t byte = classes.bytes[at];
    if (byte <= ' ' || byte > '~' || byte == '`') break;
    code->language[code->languageLength++] = byte;
  }
}

// Highlighters make these blocks in a style sheet.
static bool hasLineClass(const Event *event) {
  Span classes = eventAttribute(event, ATTRIBUTE_CLASS);
  int32_t space = spanFind(classes, SPAN(" "));
  return spanIndexIn(space < 0 ? classes : spanSlice(classes, 0, space), "line code-line token-line") >= 0;
}

bool codeIsLine(const Event *event) {
  Span display = attributesStyle(eventAttribute(event, ATTRIBUTE_STYLE), "display");
  if (!display.bytes) return hasLineClass(event);
  return spanStarts(display, "block") || spanStarts(display, "flex") || spanIs(display, "table-row");
}

// A line, or a list of lines, that is named like a gutter holds the code that is numbered.
static bool mayBeGutter(const Event *event) {
  return event->element != ELEMENT_OL && gutterIsNamed(event) && !hasLineClass(event);
}

static void openElement(Code *code, const Event *event, const CodeOutput *output) {
  bool isLine = !(event->kind & KIND_BLOCK) && codeIsLine(event);
  if (isLine) code->lineDepth = (uint8_t)event->depth;
  if (isLine || event->kind & KIND_BLOCK) code->owesBreak = code->isInLine;
  if (event->element == ELEMENT_BR)
    codeAdd(code, SPAN("\n"), output);
  else if (event->kind & KIND_SUPERSCRIPT)
    codeAdd(code, SPAN("^"), output);
  if (event->kind & (KIND_CODE | KIND_PRE))
    noteLanguage(code, eventAttribute(event, ATTRIBUTE_CLASS));
  else if (code->heldLength <= CODE_SAMPLE_BYTES && mayBeGutter(event))
    openGutter(code, event->depth);
}

void codeStart(Code *code, const Event *event, bool isFenced, bool isInGutter) {
  *code = (Code){.isOpen = true, .isFenced = isFenced, .depth = (uint8_t)event->depth};
  code->lineDepth = code->gutter.depth = NO_DEPTH;
  Span classes = eventAttribute(event, ATTRIBUTE_CLASS);
  noteLanguage(code, classes);
  if (isInGutter || spanIs(classes, "lineno")) openGutter(code, event->depth);
}

void codeTake(Code *code, const Event *event, const CodeOutput *output) {
  if (event->type == EVENT_TEXT) {
    codeAdd(code, event->text, output);
    return;
  }
  Count *count = &code->gutter.count;
  bool endsGutter = event->type == EVENT_CLOSE && event->depth == code->gutter.depth;
  if (code->gutter.depth != NO_DEPTH && (!gutterEndNumber(count) || (endsGutter && !count->hasPrevious))) {
    code->gutter.depth = NO_DEPTH;
    releaseIfFull(code, output);
  }
  if (event->type == EVENT_OPEN) {
    openElement(code, event, output);
    return;
  }
  if (event->kind & KIND_BLOCK || event->depth == code->lineDepth) code->owesBreak = code->isInLine;
  if (event->depth == code->lineDepth) code->lineDepth = NO_DEPTH;
  if (event->depth == code->gutter.depth) dropGutter(code);
}

Span codeOnlyLine(const Code *code, const uint8_t *held) {
  Span text = {held, code->heldLength};
  return code->hasBegun || spanFind(spanTrim(text), SPAN("\n")) >= 0 ? NO_SPAN : text;
}

void codeEnd(Code *code, const CodeOutput *output) {
  release(code, spanTrimEnd((Span){output->held, code->heldLength}), output);
  if (!code->hasBegun || !code->isFenced) return;
  put(output, SPAN("\n"), ROLE_MARKS);
  put(output, fenceOf(code), ROLE_MARKS);
}
