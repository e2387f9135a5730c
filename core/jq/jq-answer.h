// Turns a filter's outputs into the stretches that modules/read/pages/value-page.ts makes a page of.
//
// The answer's first token is its shape. Of an array or object, the stretches have the items, with their commas and
// without the brackets; of a string, its text; and of anything else, its JSON.
#pragma once
#include "../json/json-writer.h"
#include "jq-heap.h"

// An app that gets the answer as an object may go through it by recursion, on a small stack.
#define JQ_MAX_ANSWER_DEPTH 24
#define JQ_STRETCH_BYTES 320

typedef struct {
  int32_t shape;     // A JsonKind.
  int32_t begun;     // The items that begin in the stretch.
  int32_t lastStart; // Where the last of them begins.

  int32_t firstWanted; // The page's first item. It begins a stretch, and has no comma.
  int32_t items, depth, length;
  bool hasBegun, hasNews;
  JsonWriter writer;

  // What did not fit of the last token, by its distance from a base that the caller chooses.
  bool isRestPartial;
  uint8_t restKind;
  int32_t restAt, restLength;

  uint8_t stretch[JQ_STRETCH_BYTES];
} JqAnswer;

void jqAnswerStart(JqAnswer *answer, int32_t firstWanted, bool isList);

// From now on it is an array of all outputs, any earlier one included.
void jqAnswerBecomeList(JqAnswer *answer);

// Whether the stretch has to be given before more is written, to a page that has `room` bytes left.
// If not, there is room for a few brackets and a token that is not long.
bool jqAnswerIsDue(const JqAnswer *answer, int32_t room);
void jqAnswerBeginStretch(JqAnswer *answer);

// A token that may be long lies in the block at `base`. While `restLength` is not 0, `jqAnswerWriteRest` has to follow.
void jqAnswerWrite(JqAnswer *answer, Jq *jq, JsonToken token, const void *base);
void jqAnswerWriteRest(JqAnswer *answer, Jq *jq, const void *base);
