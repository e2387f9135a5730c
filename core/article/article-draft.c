#include "article-draft.h"

// How much accepted text is released at a time, when the draft needs room.
enum { RELEASED_BYTES = 1024 };
// Roughly the instructions that it takes to move a byte.
enum { MOVE_COST = 6 };

static int32_t heldLength(const Draft *draft) {
  return (int32_t)(draft->end - draft->released);
}

static void beginOutput(const Draft *draft, const DraftOutput *output) {
  readingRestart(output->reading);
  if (draft->hasHeadline || output->title.length == 0) return;
  readingWrite(output->reading, SPAN("# "));
  readingWrite(output->reading, output->title);
  readingWrite(output->reading, SPAN("\n\n"));
}

// Returns false if nothing is accepted that is still held.
static bool release(Draft *draft, const DraftOutput *output, int32_t most) {
  int32_t start = 0, end = utf8Boundary(draft->held, smaller(most, (int32_t)(draft->accepted - draft->released)));
  if (end == 0) return false;
  if (draft->released == 0) {
    beginOutput(draft, output);
    // The first block has a gap before it like any other.
    while (start < end && draft->held[start] == '\n') start++;
  }
  if (!readingWrite(output->reading, (Span){draft->held + start, end - start})) draft->isFull = true;
  draft->released += (uint32_t)end;
  memmove(draft->held, draft->held + end, (size_t)heldLength(draft));
  readingSpend(output->reading, MOVE_COST * heldLength(draft));
  return true;
}

Span draftAdd(Draft *draft, const DraftOutput *output, Span text) {
  while (heldLength(draft) + text.length > DRAFT_BYTES && release(draft, output, RELEASED_BYTES)) continue;
  int32_t room = DRAFT_BYTES - heldLength(draft);
  int32_t count = text.length <= room ? text.length : utf8Boundary(text.bytes, room);
  memcpy(draft->held + heldLength(draft), text.bytes, (size_t)count);
  draft->end += (uint32_t)count;
  return spanFrom(text, count);
}

void draftStrikeFrom(Draft *draft, uint32_t place) {
  if (place < draft->end) draft->end = place > draft->released ? place : draft->released;
  if (draft->accepted > draft->end) draft->accepted = draft->end;
}

void draftStartAt(Draft *draft, uint32_t place) {
  if (place > draft->end) place = draft->end;
  draft->end -= place;
  memmove(draft->held, draft->held + place, draft->end);
  draft->accepted = 0;
  draft->hasHeadline = true;
}

void draftFinish(Draft *draft, const DraftOutput *output) {
  release(draft, output, DRAFT_BYTES);
}
