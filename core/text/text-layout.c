#include "text-layout.h"

enum { MAX_ALT_CHARACTERS = 200, MAX_NUMBER_DIGITS = 9 };
// Roughly the instructions that it takes to search a byte of a style or class, and to break a line.
enum { SEARCH_COST = 100, BREAK_COST = 1000 };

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

static void crossTableEdge(Typesetter *setter, Kind kind) {
  rowForgetSpans(&setter->store->row);
  if (kind & KIND_TABLE) setter->layout->isInDataTable = false;
}

static void openBlock(Typesetter *setter, const Event *event) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  Kind kind = event->kind;
  if (kind & KIND_CELL && gutterIsNamed(event)) layout->gutterCellDepth = (uint8_t)event->depth;
  // A row that holds any of these is a page's layout.
  if (kind & (KIND_TABLE | KIND_HEADING | KIND_PRE | KIND_ROW)) typesetterAbandonRow(setter);
  typesetterEndBlock(setter, breaksRound(layout, kind));
  if (kind & KIND_HEADING) {
    layout->headingLevel = (uint8_t)(event->element - ELEMENT_H1 + 1);
  } else if (kind & KIND_LIST) {
    indentOpenList(&layout->indent, event->element == ELEMENT_OL ? numberIn(event, ATTRIBUTE_START) : NO_NUMBER);
  } else if (kind & KIND_QUOTE) {
    if (layoutIsMarked(layout)) indentOpenQuote(&layout->indent);
  } else if (event->element == ELEMENT_LI) {
    if (layoutIsMarked(layout)) indentOpenItem(&layout->indent);
  } else if (kind & (KIND_TABLE | KIND_ROW_GROUP)) {
    crossTableEdge(setter, kind);
  } else if (kind & KIND_ROW) {
    rowOpen(&store->row);
  } else if (kind & KIND_CELL && store->row.isOpen) {
    int32_t columns = numberIn(event, ATTRIBUTE_COLSPAN), rows = numberIn(event, ATTRIBUTE_ROWSPAN);
    if (!rowOpenCell(&store->row, layoutRowEntries(store), columns, rows)) typesetterAbandonRow(setter);
  }
}

static void closeBlock(Typesetter *setter, const Event *event) {
  Layout *layout = setter->layout;
  LayoutStore *store = setter->store;
  Kind kind = event->kind;
  if (kind & KIND_LIST) indentCloseList(&layout->indent);
  typesetterEndBlock(setter, breaksRound(layout, kind));
  if (kind & KIND_HEADING) {
    layout->headingLevel = 0;
  } else if (kind & KIND_QUOTE || event->element == ELEMENT_LI) {
    if (layoutIsMarked(layout)) indentClose(&layout->indent);
  } else if (kind & KIND_CELL) {
    if (store->row.isOpen && !rowEndCell(&store->row, layoutRowEntries(store))) typesetterAbandonRow(setter);
  } else if (kind & KIND_ROW) {
    typesetterEndRow(setter);
  } else if (kind & (KIND_TABLE | KIND_ROW_GROUP)) {
    crossTableEdge(setter, kind);
  }
}

static void openAnchor(Typesetter *setter, const Event *event, const LineOutput *output) {
  Line *line = &setter->layout->line;
  Span reference = eventAttribute(event, ATTRIBUTE_HREF);
  if (line->isInAnchor || reference.length == 0) return;
  Span url = setter->wantsLinks ? readingUrl(setter->reading) : NO_SPAN;
  typesetterHoldUrl(setter, url);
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
  typesetterWriteTarget(setter, url);
}

static void breakLine(Typesetter *setter) {
  Layout *layout = setter->layout;
  if (layout->headingLevel)
    layout->line.owesSpace = true;
  else
    typesetterEndBlock(setter, layout->line.hasWords || layout->breaks == 0 ? LINE_BREAK : BLANK_LINE);
}

typedef enum { SPACE_COLLAPSED, SPACE_BREAKS_KEPT, SPACE_OF_CODE } WhiteSpace;

// Editors put `pre-wrap` on prose, so that alone does not make code.
static WhiteSpace whiteSpaceOf(const Event *event) {
  if (event->kind & KIND_PRE) return SPACE_OF_CODE;
  Span style = eventAttribute(event, ATTRIBUTE_STYLE);
  Span value = style.bytes ? attributesStyle(style, "white-space") : NO_SPAN;
  if (!value.bytes || !(spanStarts(value, "pre") || spanStarts(value, "break-spaces"))) return SPACE_COLLAPSED;
  Kind role = event->kind & ~(Kind)(KIND_BLOCK | KIND_PARAGRAPH);
  bool looksLikeCode = spanHas(style, "monospace") || (event->kind & KIND_BLOCK && !spanHas(value, "-"));
  return role == KIND_CODE || (role == 0 && looksLikeCode) ? SPACE_OF_CODE : SPACE_BREAKS_KEPT;
}

static void openInline(Typesetter *setter, const Event *event, const LineOutput *output) {
  Layout *layout = setter->layout;
  Line *line = &layout->line;
  Kind kind = event->kind;
  if (layout->inlineCodeDepth != NO_DEPTH && codeIsLine(event)) {
    layout->codeLineDepth = (uint8_t)event->depth;
    typesetterEndBlock(setter, LINE_BREAK);
  }
  if (event->element == ELEMENT_BR) {
    breakLine(setter);
  } else if (kind & KIND_ANCHOR) {
    openAnchor(setter, event, output);
  } else if (kind & KIND_CODE) {
    if (layout->inlineCodeDepth == NO_DEPTH) layout->inlineCodeDepth = (uint8_t)event->depth;
    if (layoutIsMarked(layout)) lineOpenSpan(line, MARK_CODE, event->depth);
  } else if (layout->style == STYLE_MARKDOWN) {
    Span alt = event->element == ELEMENT_IMG ? eventAttribute(event, ATTRIBUTE_ALT) : NO_SPAN;
    if (alt.length > 0)
      addPicture(setter, alt, output);
    else if (kind & KIND_STRONG)
      lineOpenSpan(line, MARK_STRONG, event->depth);
    else if (kind & KIND_EMPHASIS)
      lineOpenSpan(line, MARK_EMPHASIS, event->depth);
  }
}

static void openElement(Typesetter *setter, const Event *event, const LineOutput *output) {
  Layout *layout = setter->layout;
  if (event->kind & KIND_BLOCK)
    openBlock(setter, event);
  else
    openInline(setter, event, output);
  lineOpenMeaning(&layout->line, output, event);
  WhiteSpace whiteSpace = whiteSpaceOf(event);
  if (whiteSpace == SPACE_OF_CODE) {
    typesetterHoldCode(setter);
    codeStart(&layout->code, event, layoutIsMarked(layout), layout->gutterCellDepth != NO_DEPTH);
  } else if (whiteSpace == SPACE_BREAKS_KEPT && layout->breakingDepth == NO_DEPTH) {
    layout->breakingDepth = (uint8_t)event->depth;
  }
}

// Returns true if the element that `depth` tells of is the one that ends.
static bool leaves(uint8_t *depth, const Event *event) {
  if (*depth != event->depth) return false;
  *depth = NO_DEPTH;
  return true;
}

static void closeElement(Typesetter *setter, const Event *event, const LineOutput *output) {
  Layout *layout = setter->layout;
  lineClose(&layout->line, output, event->depth);
  leaves(&layout->breakingDepth, event);
  leaves(&layout->inlineCodeDepth, event);
  leaves(&layout->gutterCellDepth, event);
  if (leaves(&layout->codeLineDepth, event)) typesetterEndBlock(setter, LINE_BREAK);
  if (event->kind & KIND_BLOCK) closeBlock(setter, event);
}

static void addText(Typesetter *setter, Span text, const LineOutput *output) {
  Layout *layout = setter->layout;
  for (int32_t end; layout->breakingDepth != NO_DEPTH && (end = spanFind(text, SPAN("\n"))) >= 0;) {
    lineAdd(&layout->line, output, spanSlice(text, 0, end));
    breakLine(setter);
    readingSpend(setter->reading, BREAK_COST);
    text = spanFrom(text, end + 1);
  }
  lineAdd(&layout->line, output, text);
}

// Returns false for the end of the code, which ends its element too. Only a `<pre>` makes a block of one line.
static bool takeInCode(Typesetter *setter, const Event *event, const LineOutput *output) {
  Code *code = &setter->layout->code;
  CodeOutput codeOutput = typesetterCodeOutput(setter);
  codeTake(code, event, &codeOutput);
  if (event->type != EVENT_CLOSE || event->depth != code->depth) return true;
  Span onlyLine = event->kind & KIND_PRE ? NO_SPAN : codeOnlyLine(code, codeOutput.held);
  if (onlyLine.bytes)
    lineAdd(&setter->layout->line, output, onlyLine);
  else
    codeEnd(code, &codeOutput);
  code->isOpen = false;
  typesetterEndCode(setter);
  return false;
}

static void addMath(void *context, Span text) {
  Typesetter *setter = context;
  if (setter->layout->code.isOpen) {
    CodeOutput output = typesetterCodeOutput(setter);
    codeAdd(&setter->layout->code, text, &output);
  } else {
    LineOutput output = typesetterLineOutput(setter);
    lineAdd(&setter->layout->line, &output, text);
  }
}

// A class is searched only where it may name a gutter or a line of code.
static void payForSearches(Typesetter *setter, const Event *event) {
  const Layout *layout = setter->layout;
  int32_t length = eventAttribute(event, ATTRIBUTE_STYLE).length;
  if (layout->code.isOpen || layout->inlineCodeDepth != NO_DEPTH || event->kind & KIND_CELL)
    length += 2 * eventAttribute(event, ATTRIBUTE_CLASS).length;
  readingSpend(setter->reading, SEARCH_COST * length);
}

void layoutStart(Layout *layout, LayoutStore *store, Style style) {
  *layout = (Layout){.style = (uint8_t)style, .breaks = BLANK_LINE};
  layout->breakingDepth = layout->inlineCodeDepth = layout->codeLineDepth = layout->gutterCellDepth = NO_DEPTH;
  rowForgetSpans(&store->row);
}

bool layoutIsIdle(const Layout *layout, const LayoutStore *store) {
  return !store->row.isOpen && !layout->isInDataTable && !layout->code.isOpen && !layout->line.isInAnchor;
}

void layoutTake(Typesetter *setter, const Event *event) {
  Layout *layout = setter->layout;
  LineOutput output = typesetterLineOutput(setter);
  if (event->type == EVENT_OPEN) payForSearches(setter, event);
  if (mathTake(&layout->math, event, &(MathOutput){addMath, setter, layout->line.endsInDigit})) return;
  if (layout->code.isOpen && takeInCode(setter, event, &output)) return;
  switch (event->type) {
    case EVENT_OPEN: openElement(setter, event, &output); break;
    case EVENT_CLOSE: closeElement(setter, event, &output); break;
    case EVENT_TEXT: addText(setter, event->text, &output); break;
    case EVENT_END: typesetterEndBlock(setter, BLANK_LINE); break;
  }
}
