// Lays a page out as paragraphs, headings, list items, table rows and code.
#pragma once
#include "../markup/markup-reading.h"
#include "text-code.h"
#include "text-indent.h"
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
  // A row's entries or some code at the start, and the open link's URL at the end. Only a long URL shortens a row.
  uint8_t bytes[ROW_BYTES + MAX_URL_BYTES / 2];
} LayoutStore;

typedef struct {
  Indent indent;
  Line line;
  Code code;
  // Of the block that the row is taking.
  uint16_t heldCharacters;
  uint8_t style;
  // Line breaks owed before the next block.
  uint8_t breaks;
  // 0 outside a heading.
  uint8_t headingLevel;
  bool isInBlock, isInDataTable;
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

void layoutStart(Layout *layout, LayoutStore *store, Style style);
bool layoutIsIdle(const Layout *layout, const LayoutStore *store);
void layoutTake(Typesetter *setter, const Event *event);
// What follows starts a line of its own.
void layoutBreakLine(Typesetter *setter);
