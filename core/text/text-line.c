#include "text-line.h"

static const char *const SIGNS[MARK_COUNT] = {
    [MARK_LINK] = "[", [MARK_CODE] = "`", [MARK_STRONG] = "**", [MARK_EMPHASIS] = "*", [MARK_STRUCK] = "~~",
};

// A superscript that is one of these cannot be taken for a part of what it follows.
static const char SIGNS_APART[] = "® ™ © ℠ * † ‡ ° +";

static void put(const LineOutput *output, Span text, Role role) {
  output->write(output->context, text, role);
}

// Writes the space and the starts of spans that have waited for a word.
static void beginWord(Line *line, const LineOutput *output, Role role) {
  bool startsSpans = line->startedCount < line->spanCount;
  bool needsSpace = line->owesSpace && line->hasWords;
  line->owesSpace = false;
  line->hasWords = true;
  if (needsSpace) put(output, SPAN(" "), startsSpans ? ROLE_MARKS : role);
  while (line->startedCount < line->spanCount)
    put(output, spanOf(SIGNS[line->spans[line->startedCount++].mark]), ROLE_MARKS);
}

static void endSpan(Line *line, const LineOutput *output) {
  Mark mark = line->spans[--line->startedCount].mark;
  if (mark == MARK_LINK)
    output->endLink(output->context);
  else
    put(output, spanOf(SIGNS[mark]), ROLE_MARKS);
}

void lineWriteLabel(const LineOutput *output, Span label, Role role) {
  int32_t from = 0;
  for (int32_t at = 0; at < label.length; at++) {
    if (label.bytes[at] != '[' && label.bytes[at] != ']') continue;
    if (at > from) put(output, spanSlice(label, from, at), role);
    put(output, SPAN("\\"), role);
    from = at;
  }
  put(output, spanFrom(label, from), role);
}

static void writeWords(Line *line, const LineOutput *output, Span words) {
  Role role = line->isInAnchor ? ROLE_LINK_WORDS : ROLE_WORDS;
  beginWord(line, output, role);
  if (line->isInLink)
    lineWriteLabel(output, words, role);
  else
    put(output, words, role);
  line->endsInDigit = isAsciiDigit(words.bytes[words.length - 1]);
}

static Span heldScript(const Line *line) {
  return (Span){line->script.text, line->script.length};
}

// Whether an exponent needs no brackets: it has no space and no operator but a sign.
static bool isOneTerm(Span text) {
  int32_t at = 0;
  for (int32_t code; at < text.length;) {
    bool isFirst = at == 0;
    if (spanLeadingSpace(spanFrom(text, at))) return false;
    at += utf8Decode(text.bytes + at, text.length - at, &code);
    bool isSign = code == '-' || code == '+' || code == u'−';
    if (isSign ? !isFirst || at == text.length : code == '*' || code == '/' || code == '=' || code == u'×')
      return false;
  }
  return true;
}

// Writes `10^5` and `2^(n+1)`. `H2O` is clear as it is, but `101_2` needs its sign.
static void endScript(Line *line, const LineOutput *output) {
  Span script = heldScript(line);
  line->script.isOpen = false;
  line->script.length = 0;
  if (script.length == 0) return;
  bool owedSpace = line->owesSpace, isBracketed = false;
  line->owesSpace = line->script.followsSpace;
  if (line->script.isLowered) {
    if (line->endsInDigit && isAsciiDigit(script.bytes[0])) writeWords(line, output, SPAN("_"));
  } else if (script.bytes[0] != '[' && script.bytes[0] != '(' && spanIndexIn(script, SIGNS_APART) < 0) {
    isBracketed = !isOneTerm(script);
    writeWords(line, output, isBracketed ? SPAN("^(") : SPAN("^"));
  }
  writeWords(line, output, script);
  if (isBracketed) writeWords(line, output, SPAN(")"));
  line->owesSpace = owedSpace;
}

// Returns false if the words make the script too long. What was held is then written as plain words.
static bool holdInScript(Line *line, const LineOutput *output, Span words) {
  Span held = heldScript(line);
  bool owedSpace = line->owesSpace, addsSpace = owedSpace && held.length > 0;
  int32_t characters = spanCharacters(held) + addsSpace + spanCharacters(words);
  if (characters > MAX_SCRIPT_CHARACTERS || held.length + addsSpace + words.length > MAX_SCRIPT_BYTES) {
    line->script.isOpen = false;
    line->script.length = 0;
    line->owesSpace = true;
    if (held.length == 0) return false;
    writeWords(line, output, held);
    line->owesSpace = owedSpace;
    return false;
  }
  if (held.length == 0) line->script.followsSpace = owedSpace;
  if (addsSpace) line->script.text[line->script.length++] = ' ';
  memcpy(line->script.text + line->script.length, words.bytes, (size_t)words.length);
  line->script.length += (uint8_t)words.length;
  return true;
}

// How much of a trimmed text can be written as it is: all up to the first white space that is not a lone space.
static int32_t tidyLength(Span text) {
  const uint8_t *at = text.bytes, *end = at + text.length;
  while (at < end && (*at > ' ' || (*at == ' ' && at + 1 < end && at[1] > ' '))) at++;
  return (int32_t)(at - text.bytes);
}

void lineAdd(Line *line, const LineOutput *output, Span text) {
  if (text.length == 0) return;
  Span words = spanTrim(text);
  if (words.length == 0 || words.bytes > text.bytes) line->owesSpace = true;
  // A permalink's sign is not worth keeping without its link.
  if (words.length == 0 || (line->isLocal && (spanIs(words, "¶") || spanIs(words, "#")))) return;
  bool endsInSpace = words.bytes + words.length < text.bytes + text.length;
  for (;;) {
    Span run = spanSlice(words, 0, tidyLength(words));
    if (run.length > 0 && !(line->script.isOpen && holdInScript(line, output, run))) writeWords(line, output, run);
    if (run.length == words.length) break;
    words = spanTrimStart(spanFrom(words, run.length + 1));
    line->owesSpace = true;
  }
  line->owesSpace = endsInSpace;
}

void lineAddMarks(Line *line, const LineOutput *output, Span marks) {
  endScript(line, output);
  beginWord(line, output, ROLE_MARKS);
  put(output, marks, ROLE_MARKS);
}

bool lineOpenSpan(Line *line, Mark mark, int32_t depth) {
  if (line->script.isOpen) return false;
  for (int32_t at = 0; at < line->spanCount; at++) {
    if (line->spans[at].mark == mark || line->spans[at].mark == MARK_CODE) return false;
  }
  line->spans[line->spanCount].mark = (uint8_t)mark;
  line->spans[line->spanCount++].depth = (uint8_t)depth;
  return true;
}

void lineOpenAnchor(Line *line, const LineOutput *output, int32_t depth, bool isLocal, bool isLink) {
  line->isInAnchor = true;
  line->anchorDepth = (uint8_t)depth;
  line->isLocal = isLocal;
  if (!isLink) return;
  endScript(line, output);
  line->isInLink = lineOpenSpan(line, MARK_LINK, depth);
}

// Such as `[x]` for a ticked checkbox, or `( )` for a radio button that is not chosen. NO_SPAN for any other element.
static Span tickOf(const Event *event) {
  bool isInput = event->element == ELEMENT_INPUT;
  Span type = eventAttribute(event, isInput ? ATTRIBUTE_TYPE : ATTRIBUTE_ROLE);
  if (!type.bytes) return NO_SPAN;
  Span state = eventAttribute(event, isInput ? ATTRIBUTE_CHECKED : ATTRIBUTE_ARIA_CHECKED);
  bool isTicked = isInput ? state.bytes != NULL : spanIs(state, "true");
  if (!isInput && !isTicked && !spanIs(state, "false")) return NO_SPAN;
  if (spanIs(type, "checkbox") || spanIs(type, "switch")) return isTicked ? SPAN("[x]") : SPAN("[ ]");
  return !spanIs(type, "radio") ? NO_SPAN : isTicked ? SPAN("(x)") : SPAN("( )");
}

void lineOpenMeaning(Line *line, const LineOutput *output, const Event *event) {
  Span tick = tickOf(event);
  if (tick.bytes) {
    line->owesSpace = true;
    lineAddMarks(line, output, tick);
    line->owesSpace = true;
  }
  if (event->kind & KIND_STRUCK || spanHas(eventAttribute(event, ATTRIBUTE_STYLE), "line-through")) {
    lineOpenSpan(line, MARK_STRUCK, event->depth);
  } else if (event->kind & (KIND_SUPERSCRIPT | KIND_SUBSCRIPT) && !line->script.isOpen) {
    line->script.isOpen = true;
    line->script.isLowered = event->kind & KIND_SUBSCRIPT;
    line->script.depth = (uint8_t)event->depth;
  }
}

void lineClose(Line *line, const LineOutput *output, int32_t depth) {
  if (line->script.isOpen && depth == line->script.depth) endScript(line, output);
  for (; line->spanCount > 0 && line->spans[line->spanCount - 1].depth == depth; line->spanCount--) {
    if (line->startedCount == line->spanCount) endSpan(line, output);
  }
  if (depth == line->anchorDepth) line->isInAnchor = line->isInLink = line->isLocal = false;
}

void lineEnd(Line *line, const LineOutput *output) {
  if (line->script.length > 0) endScript(line, output);
  while (line->startedCount > 0) endSpan(line, output);
  line->hasWords = line->endsInDigit = false;
}
