#include "text-layout.h"

enum { LINE_BREAK = 1, BLANK_LINE = 2 };
enum { MAX_ALT_CHARACTERS = 200, MAX_NUMBER_DIGITS = 9 };
// A cell with more text is a part of the page's layout.
enum { MAX_CELL_CHARACTERS = 1024 };

_Static_assert(sizeof((LayoutStore *)0)->bytes >= CODE_HELD_BYTES + MAX_URL_BYTES, "Code can be inside a link.");

static bool isMarked(const Layout *layout) {
  return layout->style != STYLE_TEXT;
}

static Buffer rowEntries(LayoutStore *store) {
  return (Buffer){store->bytes, smaller(ROW_BYTES, COUNT_OF(store->bytes) - store->urlLength)};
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
  if (kind == KIND_HEADING && isMarked(layout))
    writeMarks(setter, spanFrom(hashes, hashes.length - 1 - layout->headingLevel));
  layout->isInBlock = true;
  layout->breaks = 0;
}

static void writeToBlock(void *context, Span text, Role role) {
  Typesetter *setter = context;
  Layout *layout = setter->layout;
  if (!layout->isInBlock) beginBlock(setter, layout->code.isOpen ? KIND_PRE : layout->headingLevel ? KIND_HEADING : 0);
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

// A row that holds headings, tables or long text is a page's layout.
static void abandonRow(Typesetter *setter) {
  if (setter->store->row.isOpen) writeRowAsParagraphs(setter);
}

static void writeRowAsCells(Typesetter *setter) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  layout->breaks = layout->isInDataTable ? LINE_BREAK : BLANK_LINE;
  beginBlock(setter, KIND_ROW);
  LineOutput output = {.write = setter->blocks->write, .context = setter->context};
  rowWriteCells(&store->row, store->bytes, &output, isMarked(layout));
  if (!layout->isInDataTable && isMarked(layout)) {
    writeMarks(setter, SPAN("\n"));
    writeMarks(setter, indentBeginLine(&layout->indent));
    writeMarks(setter, SPAN("|"));
    for (int32_t column = 0; column < store->row.columns; column++) writeMarks(setter, SPAN(" --- |"));
  }
  layout->isInDataTable = true;
  finishBlock(setter, LINE_BREAK);
}

static void endRow(Typesetter *setter) {
  Row *row = &setter->store->row;
  bool wasHeld = row->isOpen;
  rowClose(row, rowEntries(setter->store));
  if (!wasHeld) return;
  if (row->hasText && !row->hasLooseText && (row->columns > 1 || setter->layout->isInDataTable))
    writeRowAsCells(setter);
  else
    writeRowAsParagraphs(setter);
}

static void crossTableEdge(Typesetter *setter, Kind kind) {
  rowForgetSpans(&setter->store->row);
  if (kind & KIND_TABLE) setter->layout->isInDataTable = false;
}

// Lines

static void writePiece(void *context, Span text, Role role) {
  Typesetter *setter = context;
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  if (store->row.isOpen) {
    if (isWords(role)) layout->heldCharacters += (uint16_t)spanCharacters(text);
    if (layout->heldCharacters <= MAX_CELL_CHARACTERS && rowAdd(&store->row, rowEntries(store), text, role)) return;
    abandonRow(setter);
  }
  writeToBlock(setter, text, role);
}

static void writeTarget(Typesetter *setter, Span url) {
  // A parenthesis in a URL would end the link somewhere else.
  bool isBracketed = false;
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
  writeTarget(context, (Span){heldUrl(store), store->urlLength});
}

static LineOutput lineOutput(Typesetter *setter) {
  return (LineOutput){writePiece, setter, endLink};
}

static void endBlock(Typesetter *setter, uint8_t breaks) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  LineOutput output = lineOutput(setter);
  bool hadWords = layout->line.hasWords;
  lineEnd(&layout->line, &output);
  layout->heldCharacters = 0;
  if (hadWords && store->row.isOpen && !rowEndBlock(&store->row, rowEntries(store))) {
    abandonRow(setter);
  }
  finishBlock(setter, breaks);
}

// Elements

// NO_NUMBER if the attribute is there, but does not start with one.
static int32_t numberIn(const Event *event, Attribute attribute) {
  Span value = eventAttribute(event, attribute);
  if (!value.bytes) return 1;
  value = spanTrimStart(value);
  bool isNegative = spanStarts(value, "-");
  if (isNegative || spanStarts(value, "+")) value = spanFrom(value, 1);
  int32_t number = 0, digits = 0;
  while (digits < smaller(value.length, MAX_NUMBER_DIGITS) && isAsciiDigit(value.bytes[digits]))
    number = 10 * number + value.bytes[digits++] - '0';
  return digits == 0 ? NO_NUMBER : isNegative ? -number : number;
}

static uint8_t breaksRound(const Layout *layout, Kind kind) {
  if (kind & (KIND_ITEM | KIND_ROW | KIND_ROW_GROUP | KIND_CELL)) return LINE_BREAK;
  return layout->indent.lists > 0 && (kind & KIND_LIST || kind == KIND_BLOCK) ? LINE_BREAK : BLANK_LINE;
}

static void openBlock(Typesetter *setter, const Event *event, const LineOutput *output) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  Kind kind = event->kind;
  if (kind & (KIND_TABLE | KIND_HEADING | KIND_PRE | KIND_ROW)) abandonRow(setter);
  endBlock(setter, breaksRound(layout, kind));
  if (kind & KIND_HEADING) {
    layout->headingLevel = (uint8_t)(event->element - ELEMENT_H1 + 1);
  } else if (kind & KIND_LIST) {
    indentOpenList(&layout->indent, event->element == ELEMENT_OL ? numberIn(event, ATTRIBUTE_START) : NO_NUMBER);
  } else if (kind & KIND_QUOTE) {
    if (isMarked(layout)) indentOpenQuote(&layout->indent);
  } else if (event->element == ELEMENT_LI) {
    if (isMarked(layout)) indentOpenItem(&layout->indent);
  } else if (kind & KIND_PRE) {
    codeStart(&layout->code, event->depth, isMarked(layout));
    codeTake(&layout->code, event, store->bytes, output);
  } else if (kind & (KIND_TABLE | KIND_ROW_GROUP)) {
    crossTableEdge(setter, kind);
  } else if (kind & KIND_ROW) {
    rowOpen(&store->row);
  } else if (kind & KIND_CELL && store->row.isOpen) {
    int32_t columns = numberIn(event, ATTRIBUTE_COLSPAN), rows = numberIn(event, ATTRIBUTE_ROWSPAN);
    if (!rowOpenCell(&store->row, rowEntries(store), columns, rows)) abandonRow(setter);
  }
}

static void closeBlock(Typesetter *setter, const Event *event) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  Kind kind = event->kind;
  if (kind & KIND_LIST) indentCloseList(&layout->indent);
  endBlock(setter, breaksRound(layout, kind));
  if (kind & KIND_HEADING) {
    layout->headingLevel = 0;
  } else if (kind & KIND_QUOTE || event->element == ELEMENT_LI) {
    if (isMarked(layout)) indentClose(&layout->indent);
  } else if (kind & KIND_CELL) {
    if (store->row.isOpen && !rowEndCell(&store->row, rowEntries(store))) abandonRow(setter);
  } else if (kind & KIND_ROW) {
    endRow(setter);
  } else if (kind & (KIND_TABLE | KIND_ROW_GROUP)) {
    crossTableEdge(setter, kind);
  }
}

static void openAnchor(Typesetter *setter, const Event *event, const LineOutput *output) {
  Line *line = &setter->layout->line;
  LayoutStore *store = setter->store;
  Span reference = eventAttribute(event, ATTRIBUTE_HREF);
  if (line->isInAnchor || reference.length == 0) return;
  Span url = setter->wantsLinks ? readingUrl(setter->reading) : NO_SPAN;
  store->urlLength = (uint16_t)url.length;
  if (store->row.length > rowEntries(store).length) abandonRow(setter);
  if (url.bytes) memcpy(heldUrl(store), url.bytes, (size_t)url.length);
  lineOpenAnchor(line, output, event->depth, reference.bytes[0] == '#', url.bytes != NULL);
}

// It is not inlined, so that only a picture takes stack for its label.
__attribute__((noinline)) static void addPicture(Typesetter *setter, Span alt, const LineOutput *output) {
  Line *line = &setter->layout->line;
  uint8_t excerpt[MAX_ALT_CHARACTERS * UTF8_MAX_BYTES];
  Span label = spanExcerpt(alt, MAX_ALT_CHARACTERS, excerpt);
  Span url = label.length > 0 ? readingUrl(setter->reading) : NO_SPAN;
  if (!url.bytes) {
    lineAdd(line, output, label);
    return;
  }
  lineAddMarks(line, output, SPAN("!["));
  lineWriteLabel(output, label, ROLE_MARKS);
  writeTarget(setter, url);
}

static void openElement(Typesetter *setter, const Event *event, const LineOutput *output) {
  Layout *layout = setter->layout;
  Line *line = &layout->line;
  Kind kind = event->kind;
  if (kind & KIND_BLOCK) {
    openBlock(setter, event, output);
  } else if (event->element == ELEMENT_BR) {
    if (layout->headingLevel)
      line->owesSpace = true;
    else
      endBlock(setter, line->hasWords || layout->breaks == 0 ? LINE_BREAK : BLANK_LINE);
  } else if (kind & KIND_ANCHOR) {
    openAnchor(setter, event, output);
  } else if (kind & KIND_CODE) {
    if (isMarked(layout)) lineOpenSpan(line, MARK_CODE, event->depth);
  } else if (layout->style == STYLE_MARKDOWN) {
    Span alt = event->element == ELEMENT_IMG ? eventAttribute(event, ATTRIBUTE_ALT) : NO_SPAN;
    if (alt.length > 0)
      addPicture(setter, alt, output);
    else if (kind & KIND_STRONG)
      lineOpenSpan(line, MARK_STRONG, event->depth);
    else if (kind & KIND_EMPHASIS)
      lineOpenSpan(line, MARK_EMPHASIS, event->depth);
  }
  lineOpenMeaning(line, event);
}

void layoutStart(Layout *layout, LayoutStore *store, Style style) {
  *layout = (Layout){.style = (uint8_t)style, .breaks = BLANK_LINE};
  rowForgetSpans(&store->row);
}

bool layoutIsIdle(const Layout *layout, const LayoutStore *store) {
  return !store->row.isOpen && !layout->isInDataTable && !layout->code.isOpen && !layout->line.isInAnchor;
}

void layoutTake(Typesetter *setter, const Event *event) {
  Layout *layout = setter->layout;
  LineOutput output = lineOutput(setter);
  if (layout->code.isOpen) {
    codeTake(&layout->code, event, setter->store->bytes, &output);
    if (layout->code.isOpen) return;
  }
  switch (event->type) {
    case EVENT_OPEN: openElement(setter, event, &output); break;
    case EVENT_CLOSE:
      lineClose(&layout->line, &output, event->depth);
      if (event->kind & KIND_BLOCK) closeBlock(setter, event);
      break;
    case EVENT_TEXT: lineAdd(&layout->line, &output, event->text); break;
    case EVENT_END: endBlock(setter, BLANK_LINE); break;
  }
}

void layoutBreakLine(Typesetter *setter) {
  endBlock(setter, LINE_BREAK);
}
