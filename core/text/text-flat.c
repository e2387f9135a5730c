#include "text-flat.h"

typedef struct {
  FlatText *flat;
  FlatBuffer buffer;
} Flattening;

static void append(void *context, Span text, Role role) {
  (void)role;
  FlatText *flat = ((Flattening *)context)->flat;
  FlatBuffer buffer = ((Flattening *)context)->buffer;
  if (flat->isCut) return;
  Span kept = spanClip(text, flat->room);
  int32_t space = buffer.capacity - *buffer.length;
  if (kept.length > space) kept.length = utf8Boundary(kept.bytes, space);
  memcpy(buffer.bytes + *buffer.length, kept.bytes, (size_t)kept.length);
  *buffer.length += (uint16_t)kept.length;
  flat->room -= (uint16_t)spanCharacters(kept);
  flat->isCut = kept.length < text.length;
  if (flat->isCut) *buffer.length = (uint16_t)spanMarkCut((Buffer){buffer.bytes, *buffer.length}, buffer.capacity);
}

static void addMath(void *context, Span text) {
  lineAdd(&((Flattening *)context)->flat->line, &(LineOutput){.write = append, .context = context}, text);
}

void flatTextStart(FlatText *flat, int32_t limit) {
  *flat = (FlatText){.room = (uint16_t)limit};
}

Answer flatTextTake(FlatText *flat, const Event *event, FlatBuffer buffer) {
  Flattening flattening = {flat, buffer};
  LineOutput output = {.write = append, .context = &flattening};
  Line *line = &flat->line;
  if (event->type == EVENT_OPEN && event->kind & KIND_RAW) return ANSWER_DECLINED;
  if (mathTake(&flat->math, event, &(MathOutput){addMath, &flattening, line->endsInDigit})) return ANSWER_TAKEN;
  switch (event->type) {
    case EVENT_OPEN:
      if (event->kind & KIND_BLOCK || event->element == ELEMENT_BR) line->owesSpace = true;
      lineOpenMeaning(line, &output, event);
      break;
    case EVENT_CLOSE:
      lineClose(line, &output, event->depth);
      if (event->kind & KIND_BLOCK) line->owesSpace = true;
      break;
    case EVENT_TEXT:
      if (!flat->isCut) lineAdd(line, &output, event->text);
      break;
    case EVENT_END: lineEnd(line, &output); break;
  }
  return ANSWER_TAKEN;
}
