// The inline content of a block: words with one space between them, and a span's marks only round words.
#pragma once
#include "../markup/markup-event.h"

// What a piece of a line is.
typedef enum {
  ROLE_WORDS,
  ROLE_LINK_WORDS,
  // Markdown's signs, and a picture's label.
  ROLE_MARKS,
  // A URL in its brackets.
  ROLE_TARGET,
} Role;

static inline bool isWords(Role role) {
  return role <= ROLE_LINK_WORDS;
}

// Where a line goes. It is made for each event, since a block keeps no pointers.
typedef struct {
  void (*write)(void *context, Span text, Role role);
  void *context;
  // Writes what follows the label of the open link. Only a line that opens links needs it.
  void (*endLink)(void *context);
} LineOutput;

typedef enum { MARK_LINK, MARK_CODE, MARK_STRONG, MARK_EMPHASIS, MARK_STRUCK, MARK_COUNT } Mark;

// A longer superscript is small print, not an exponent.
enum { MAX_SCRIPT_CHARACTERS = 24, MAX_SCRIPT_BYTES = 3 * MAX_SCRIPT_CHARACTERS };

// All zeros is an empty line.
typedef struct {
  bool hasWords;
  // White space has come since the last word.
  bool owesSpace;
  bool endsInDigit;
  bool isInAnchor, isInLink;
  // The anchor leads to a place on the same page.
  bool isLocal;
  uint8_t anchorDepth;
  // A span does not nest in its own kind, so there is at most one for each mark.
  struct {
    uint8_t mark, depth;
  } spans[MARK_COUNT];
  // How many spans are open, and how many of those have had their start written.
  uint8_t spanCount, startedCount;
  // A superscript or subscript is held until it is known how it has to be written.
  struct {
    bool isOpen, isLowered, followsSpace;
    uint8_t depth, length;
    uint8_t text[MAX_SCRIPT_BYTES];
  } script;
} Line;

void lineAdd(Line *line, const LineOutput *output, Span text);
// Starts something that is Markdown already, whose other pieces the caller writes to the output.
void lineAddMarks(Line *line, const LineOutput *output, Span marks);
// Writes a link's or a picture's label, in which a bracket would end it somewhere else.
void lineWriteLabel(const LineOutput *output, Span label, Role role);

// Returns false if the span is left out: in its own kind, in code, or in a superscript.
bool lineOpenSpan(Line *line, Mark mark, int32_t depth);
// An anchor that is no link is written as its words alone.
void lineOpenAnchor(Line *line, const LineOutput *output, int32_t depth, bool isLocal, bool isLink);
// Takes the start of any element, for what changes the meaning of text and so is written in every style.
void lineOpenMeaning(Line *line, const LineOutput *output, const Event *event);
void lineClose(Line *line, const LineOutput *output, int32_t depth);
// Ends the open spans. They start again at the next word.
void lineEnd(Line *line, const LineOutput *output);
