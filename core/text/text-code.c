#include "text-code.h"

static void writeMarks(const LineOutput *output, Span marks) {
  if (marks.length > 0) output->write(output->context, marks, ROLE_MARKS);
}

static Span fenceOf(const Code *code) {
  return code->hasTildes ? SPAN("~~~~") : SPAN("```");
}

static void release(Code *code, Span text, const LineOutput *output) {
  code->heldLength = 0;
  if (text.length == 0) return;
  if (!code->hasBegun) {
    code->hasBegun = true;
    if (text.bytes[0] == '\n') text = spanFrom(text, 1);
    code->hasTildes = spanFind(text, SPAN("```")) >= 0;
    if (code->isFenced) {
      writeMarks(output, fenceOf(code));
      writeMarks(output, (Span){code->language, code->languageLength});
      writeMarks(output, SPAN("\n"));
    }
  }
  output->write(output->context, text, ROLE_WORDS);
}

static void add(Code *code, Span text, uint8_t *held, const LineOutput *output) {
  memcpy(held + code->heldLength, text.bytes, (size_t)text.length);
  code->heldLength += (uint16_t)text.length;
  code->isInLine = text.bytes[text.length - 1] != '\n';
  if (code->heldLength > CODE_SAMPLE_BYTES) release(code, (Span){held, code->heldLength}, output);
}

static void end(Code *code, const uint8_t *held, const LineOutput *output) {
  release(code, spanTrimEnd((Span){held, code->heldLength}), output);
  if (code->hasBegun && code->isFenced) {
    writeMarks(output, SPAN("\n"));
    writeMarks(output, fenceOf(code));
  }
  code->isOpen = false;
}

// Takes the name from a class such as `language-c`.
static void noteLanguage(Code *code, Span classes) {
  Span prefix = SPAN("language-");
  int32_t at = classes.length > 0 ? spanFind(classes, prefix) : -1;
  if (at < 0) return;
  code->languageLength = 0;
  for (at += prefix.length; at < classes.length && code->languageLength < MAX_LANGUAGE_BYTES; at++) {
    uint8_t byte = classes.bytes[at];
    if (byte <= ' ' || byte > '~' || byte == '`') break;
    code->language[code->languageLength++] = byte;
  }
}

void codeStart(Code *code, int32_t depth, bool isFenced) {
  *code = (Code){.isOpen = true, .isFenced = isFenced, .depth = (uint8_t)depth};
}

void codeTake(Code *code, const Event *event, uint8_t *held, const LineOutput *output) {
  if (event->type == EVENT_TEXT) {
    add(code, event->text, held, output);
  } else if (event->type == EVENT_OPEN) {
    if (event->element == ELEMENT_BR || (event->kind & KIND_BLOCK && code->isInLine))
      add(code, SPAN("\n"), held, output);
    else if (event->kind & KIND_SUPERSCRIPT)
      add(code, SPAN("^"), held, output);
    if (event->kind & (KIND_CODE | KIND_PRE)) noteLanguage(code, eventAttribute(event, ATTRIBUTE_CLASS));
  } else if (event->depth == code->depth) {
    end(code, held, output);
  }
}
