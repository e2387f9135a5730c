// Puts a layout's lines into blocks, and holds a table row back until it is known how it has to be written.
#pragma once
#include "../markup/markup-reading.h"
#include "text-code.h"
#include "text-indent.h"
#include "text-math.h"
#include "text-row.h"

typedef enum {
  STYLE_TEXT,
  // Markdown without emphasis or pictures.
  STYLE_LEAN,
  STYLE_MARKDOWN,
} Style;

// Takes a page block by block, and each block piece by piece.
typedef struct {
  // `gap` is what goes between this block and the one before. `kind` is KIND_HEADING, KIND_PRE, KIND_ROW or 0.
  void (*begin)(void *context, Span gap, Kind kind);
  void (*write)(void *context, Span text, Role role);
  // May be NULL.
  void (*end)(void *context);
} BlockReader;

// What a layout holds back. A layout that is idle holds nothing, so another can use the store meanwhile.
typedef struct {
  Row row;
  uint16_t urlLength;
  bool holdsCode;
  // A row's entries at the start. At the end are the code that is held and the last link's URL, which may shorten a
  // row.
  uint8_t bytes[ROW_BYTES + MAX_URL_BYTES / 2];
} LayoutStore;

typedef struct {
  Indent indent;
  Line line;
  Code code;
  Math math;
  // Of the block that the row is taking.
  uint16_t heldCharacters;
  uint8_t style;
  // Line breaks owed before the next block.
  uint8_t breaks;
  // 0 outside a heading.
  uint8_t headingLevel;
  // The depths of these elements, or NO_DEPTH: one whose line breaks are kept, code inside a line, an inline element
  // that is a line of that code, and a cell that is named like a gutter.
  uint8_t breakingDepth, inlineCodeDepth, codeLineDepth, gutterCellDepth;
  bool isInBlock, isInCodeBlock, isInDataTable;
} Layout;

// A layout with all that it works with. It is made for each event, since a block keeps no pointers.
typedef struct {
  Layout *layout;
  LayoutStore *store;
  Reading *reading;
  const BlockReader *blocks;
  void *context;
  // Else links are their words alone.
  bool wantsLinks;
} Typesetter;

enum { LINE_BREAK = 1, BLANK_LINE = 2 };

static inline bool layoutIsMarked(const Layout *layout) {
  return layout->style != STYLE_TEXT;
}

Buffer layoutRowEntries(LayoutStore *store);

LineOutput typesetterLineOutput(Typesetter *setter);
// Ends the line and its block. At least `breaks` go before the next.
void typesetterEndBlock(Typesetter *setter, uint8_t breaks);

// Keeps the URL of the link that opens.
void typesetterHoldUrl(Typesetter *setter, Span url);
// Writes what follows a link's or a picture's label.
void typesetterWriteTarget(Typesetter *setter, Span url);

// If a row is held, it is taken for a page's layout and written as paragraphs.
void typesetterAbandonRow(Typesetter *setter);
void typesetterEndRow(Typesetter *setter);

// Between these two the store has room for code. What is written to its output is a block of its own.
void typesetterHoldCode(Typesetter *setter);
void typesetterEndCode(Typesetter *setter);
CodeOutput typesetterCodeOutput(Typesetter *setter);
