#include "text-typesetter.h"

// A cell with more text is a part of the page's layout.
enum { MAX_CELL_CHARACTERS = 1024 };
// Roughly the instructions that it takes to write a byte of a URL. A link over many lines has its URL written for each.
enum { URL_BYTE_COST = 16 };

_Static_assert(sizeof((LayoutStore *)0)->bytes >= CODE_HELD_BYTES + MAX_URL_BYTES, "Code can be inside a link.");

Buffer layoutRowEntries(LayoutStore *store) {
  int32_t taken = store->urlLength + (store->holdsCode ? CODE_HELD_BYTES : 0);
  return (Buffer){store->bytes, smaller(ROW_BYTES, COUNT_OF(store->bytes) - taken)};
}

// Blocks

static void writeMarks(Typesetter *setter, Span marks) {
  if (marks.length > 0) setter->blocks->write(setter->context, marks, ROLE_MARKS);
}

static void beginBlock(Typesetter *setter, Kind kind) {
  Layout *layout = setter->layout;
  uint8_t gap[INDENT_BYTES + BLANK_LINE];
  int32_t length = 0;
  gap[length++] = '\n';
  if (layout->breaks == BLANK_LINE) {
    Span quotes = indentOfBlankLine(&layout->indent);
    for (int32_t at = 0; at < quotes.length; at++) gap[length++] = quotes.bytes[at];
    gap[length++] = '\n';
  }
  setter->blocks->begin(setter->context, (Span){gap, length}, kind);
  Span prefix = indentBeginLine(&layout->indent);
  // Code is never indented: that could make a block many times longer, and it is copied more easily as it is.
  if (kind != KIND_PRE) writeMarks(setter, prefix);
  Span hashes = SPAN("###### ");
  if (kind == KIND_HEADING && layoutIsMarked(layout))
    writeMarks(setter, spanFrom(hashes, hashes.length - 1 - layout->headingLevel));
  layout->isInBlock = true;
  layout->breaks = 0;
}

static void writeToBlock(void *context, Span text, Role role) {
  Typesetter *setter = context;
  Layout *layout = setter->layout;
  if (!layout->isInBlock)
    beginBlock(setter, layout->isInCodeBlock ? KIND_PRE : layout->headingLevel ? KIND_HEADING : 0);
  // A heading that links to itself leads nowhere.
  if (role == ROLE_LINK_WORDS && layout->headingLevel && layout->line.isLocal) role = ROLE_WORDS;
  setter->blocks->write(setter->context, text, role);
}

static void finishBlock(Typesetter *setter, uint8_t breaks) {
  Layout *layout = setter->layout;
  if (layout->isInBlock && setter->blocks->end) setter->blocks->end(setter->context);
  layout->isInBlock = false;
  if (breaks > layout->breaks) layout->breaks = breaks;
}

// Rows

static void finishParagraph(void *context) {
  finishBlock(context, BLANK_LINE);
}

static void writeRowAsParagraphs(Typesetter *setter) {
  LayoutStore *store = setter->store;
  store->row.isOpen = false;
  if (!store->row.hasText) return;
  setter->layout->breaks = BLANK_LINE;
  setter->layout->isInDataTable = false;
  rowWriteBlocks(&store->row, store->bytes, &(LineOutput){.write = writeToBlock, .context = setter}, finishParagraph);
}

void typesetterAbandonRow(Typesetter *setter) {
  if (setter->store->row.isOpen) writeRowAsParagraphs(setter);
}

static void writeRowAsCells(Typesetter *setter) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  layout->breaks = layout->isInDataTable ? LINE_BREAK : BLANK_LINE;
  beginBlock(setter, KIND_ROW);
  LineOutput output = {.write = setter->blocks->write, .context = setter->context};
  rowWriteCells(&store->row, store->bytes, &output, layoutIsMarked(layout));
  if (!layout->isInDataTable && layoutIsMarked(layout)) {
    writeMarks(setter, SPAN("\n"));
    writeMarks(setter, indentBeginLine(&layout->indent));
    writeMarks(setter, SPAN("|"));
    for (int32_t column = 0; column < store->row.columns; column++) writeMarks(setter, SPAN(" --- |"));
  }
  layout->isInDataTable = true;
  finishBlock(setter, LINE_BREAK);
}

void typesetterEndRow(Typesetter *setter) {
  Row *row = &setter->store->row;
  bool wasHeld = row->isOpen;
  rowClose(row, layoutRowEntries(setter->store));
  if (!wasHeld) return;
  if (row->hasText && !row->hasLooseText && (row->columns > 1 || setter->layout->isInDataTable))
    writeRowAsCells(setter);
  else
    writeRowAsParagraphs(setter);
}

// Lines

static void writePiece(void *context, Span text, Role role) {
  Typesetter *setter = context;
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  if (store->row.isOpen) {
    if (isWords(role)) layout->heldCharacters += (uint16_t)spanCharacters(text);
    if (layout->heldCharacters <= MAX_CELL_CHARACTERS && rowAdd(&store->row, layoutRowEntries(store), text, role))
      return;
    typesetterAbandonRow(setter);
  }
  writeToBlock(setter, text, role);
}

void typesetterWriteTarget(Typesetter *setter, Span url) {
  // A parenthesis in a URL would end the link somewhere else.
  bool isBracketed = false;
  readingSpend(setter->reading, URL_BYTE_COST * url.length);
  for (int32_t at = 0; at < url.length && !isBracketed; at++)
    isBracketed = url.bytes[at] == '(' || url.bytes[at] == ')';
  writePiece(setter, isBracketed ? SPAN("](<") : SPAN("]("), ROLE_TARGET);
  writePiece(setter, url, ROLE_TARGET);
  writePiece(setter, isBracketed ? SPAN(">)") : SPAN(")"), ROLE_TARGET);
}

static uint8_t *heldUrl(LayoutStore *store) {
  return store->bytes + COUNT_OF(store->bytes) - store->urlLength;
}

static void endLink(void *context) {
  LayoutStore *store = ((Typesetter *)context)->store;
  typesetterWriteTarget(context, (Span){heldUrl(store), store->urlLength});
}

void typesetterHoldUrl(Typesetter *setter, Span url) {
  LayoutStore *store = setter->store;
  store->urlLength = (uint16_t)url.length;
  if (store->row.length > layoutRowEntries(store).length) typesetterAbandonRow(setter);
  if (url.length > 0) memcpy(heldUrl(store), url.bytes, (size_t)url.length);
}

LineOutput typesetterLineOutput(Typesetter *setter) {
  return (LineOutput){writePiece, setter, endLink};
}

void typesetterEndBlock(Typesetter *setter, uint8_t breaks) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  LineOutput output = typesetterLineOutput(setter);
  bool hadWords = layout->line.hasWords;
  lineEnd(&layout->line, &output);
  layout->heldCharacters = 0;
  if (hadWords && store->row.isOpen && !rowEndBlock(&store->row, layoutRowEntries(store))) typesetterAbandonRow(setter);
  finishBlock(setter, breaks);
}

// Code

static void writeCode(void *context, Span text, Role role) {
  Typesetter *setter = context;
  if (!setter->layout->isInCodeBlock) {
    typesetterAbandonRow(setter);
    typesetterEndBlock(setter, BLANK_LINE);
    setter->layout->isInCodeBlock = true;
  }
  writeToBlock(setter, text, role);
}

void typesetterHoldCode(Typesetter *setter) {
  LayoutStore *store = setter->store;
  store->holdsCode = true;
  if (store->row.length > layoutRowEntries(store).length) typesetterAbandonRow(setter);
}

CodeOutput typesetterCodeOutput(Typesetter *setter) {
  return (CodeOutput){heldUrl(setter->store) - CODE_HELD_BYTES, {.write = writeCode, .context = setter}};
}

void typesetterEndCode(Typesetter *setter) {
  setter->store->holdsCode = false;
  if (setter->layout->isInCodeBlock) finishBlock(setter, BLANK_LINE);
  setter->layout->isInCodeBlock = false;
}
