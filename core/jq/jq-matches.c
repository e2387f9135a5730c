// What `test`, `match`, `capture`, `scan`, `split` and `sub` are made of.
#include "jq-functions.h"
#include "jq-regex.h"

static bool expectText(Jq *jq, Ref value) {
  return jqTag(jq, value) == JQ_STRING || jqFail(jq, JQ_ERROR_CANNOT_MATCH, value, JQ_NONE);
}

// Where there is no argument for the flags, the pattern may be an array of itself and them.
static Ref partOfPattern(Jq *jq, Ref pattern, int32_t index, Ref otherwise) {
  return jqTag(jq, pattern) == JQ_ARRAY && jqLength(jq, pattern) > index ? jqFields(jq, pattern)[index] : otherwise;
}

Ref jqRunRegex(Jq *jq, const Ref *arguments) {
  bool isAlone = jq->argumentCount == 1;
  Ref pattern = isAlone ? partOfPattern(jq, arguments[0], 0, arguments[0]) : arguments[0];
  Ref letters = isAlone ? partOfPattern(jq, arguments[0], 1, JQ_NULL) : arguments[1];
  if (letters != JQ_NULL && !expectText(jq, letters)) return JQ_NONE;
  int32_t flags = 0;
  for (int32_t at = 0; at < jqLength(jq, letters) && jqSpend(jq, JQ_REWRITE_WORK); at++) {
    int32_t letter = jqBytes(jq, letters)[at], index = jqIndexAmong(JQ_REGEX_FLAG_LETTERS, letter);
    JqError error = letter == 'l' || letter == 'm' ? JQ_ERROR_UNSUPPORTED_FLAG : JQ_ERROR_BAD_FLAG;
    if (index < 0) return jqFail(jq, error, jqCharAt(jq, letters, at), JQ_NONE);
    flags |= 1 << index;
  }
  return expectText(jq, pattern) ? jqCompileRegex(jq, pattern, flags) : JQ_NONE;
}

Ref jqRunIsGlobal(Jq *jq, const Ref *arguments) {
  Ref letters = arguments[1] == JQ_NULL ? partOfPattern(jq, arguments[0], 1, JQ_NULL) : arguments[1];
  return jqBoolean(jqTag(jq, letters) == JQ_STRING && jqFindPart(jq, letters, jqAscii(jq, "g"), 0) >= 0);
}

Ref jqRunSearch(Jq *jq, const Ref *arguments) {
  return expectText(jq, arguments[0]) ? jqSearch(jq, arguments[1], arguments[0], 0) : JQ_NONE;
}

Ref jqRunTest(Jq *jq, const Ref *arguments) {
  return jqBoolean(jqRunSearch(jq, arguments) != JQ_NULL);
}

static Ref subjectOf(Jq *jq, Ref match) {
  return jqFields(jq, match)[JQ_MATCH_SUBJECT];
}

static Ref namesOf(Jq *jq, Ref match) {
  return jqFields(jq, jqFields(jq, match)[JQ_MATCH_REGEX])[JQ_REGEX_NAMES];
}

// Group 0 is the whole match.
static JqRange rangeOfGroup(Jq *jq, Ref match, int32_t group) {
  const Ref *offsets = jqFields(jq, match) + JQ_MATCH_OFFSETS + 2 * group;
  return (JqRange){jqFromSmall(offsets[0]), jqFromSmall(offsets[1])};
}

static Ref textOfGroup(Jq *jq, Ref match, int32_t group) {
  JqRange range = rangeOfGroup(jq, match, group);
  return range.from < 0 ? JQ_NULL : jqSubstring(jq, subjectOf(jq, match), range.from, range.to);
}

// After an empty match jq goes on from the next byte, even if that is inside a character.
Ref jqRunSearchOn(Jq *jq, const Ref *arguments) {
  Ref match = arguments[0], subject = subjectOf(jq, match);
  JqRange range = rangeOfGroup(jq, match, 0);
  if (range.from == range.to) {
    if (range.to == jqLength(jq, subject)) return JQ_NULL;
    if (jqBytes(jq, subject)[range.to++] >= 0x80) return jqRefuse(jq, JQ_ERROR_EMPTY_MATCH);
  }
  return jqSearch(jq, jqFields(jq, match)[JQ_MATCH_REGEX], subject, range.to);
}

// `last` is a group's name, or the groups of the whole.
static Ref describeGroup(Jq *jq, Ref match, int32_t group, Ref last) {
  int32_t start = rangeOfGroup(jq, match, group).from;
  jqSpend(jq, 16 * JQ_ITEM_WORK + JQ_SCAN_WORK * start);
  Ref offset = jqSmall(start < 0 ? -1 : jqCountChars(jqBytes(jq, subjectOf(jq, match)), start));
  Ref text = textOfGroup(jq, match, group), length = jqSmall(jqLengthInChars(jq, text));
  // jq has the members of a group that is empty or absent in another order.
  if (group && !jqFromSmall(length))
    return jqObjectOf(jq, "offset\0string\0length\0name", (Ref[]){offset, text, length, last}, 4);
  const char *names = group ? "offset\0length\0string\0name" : "offset\0length\0string\0captures";
  return jqObjectOf(jq, names, (Ref[]){offset, length, text, last}, 4);
}

Ref jqRunDescribe(Jq *jq, const Ref *arguments) {
  Ref match = arguments[0], names = namesOf(jq, match);
  for (int32_t *at = &jq->progress[0]; *at < jqLength(jq, names); ++*at) {
    if (jqPauses(jq)) return JQ_NONE;
    jqPush(jq, describeGroup(jq, match, *at + 1, jqFields(jq, names)[*at]));
  }
  return describeGroup(jq, match, 0, jqPopRecord(jq, JQ_ARRAY, jq->mark));
}

Ref jqRunNamed(Jq *jq, const Ref *arguments) {
  Ref match = arguments[0], names = namesOf(jq, match);
  for (int32_t at = 0; at < jqLength(jq, names); at++) {
    Ref name = jqFields(jq, names)[at];
    if (name != JQ_NULL) jqPushMember(jq, jq->mark, name, textOfGroup(jq, match, at + 1));
  }
  return jqPopRecord(jq, JQ_OBJECT, jq->mark);
}

Ref jqRunScanned(Jq *jq, const Ref *arguments) {
  Ref match = arguments[0];
  int32_t groups = jqLength(jq, namesOf(jq, match));
  for (int32_t group = 1; group <= groups; group++) jqPush(jq, textOfGroup(jq, match, group));
  return groups ? jqPopRecord(jq, JQ_ARRAY, jq->mark) : textOfGroup(jq, match, 0);
}

// A span is an array that begins with the two offsets of a match.
Ref jqRunSpan(Jq *jq, const Ref *arguments) {
  return jqRecord(jq, JQ_ARRAY, jqFields(jq, arguments[0]) + JQ_MATCH_OFFSETS, 2);
}

// Appends the text before the span at `index`, or after the last.
static Ref appendGap(Jq *jq, Ref string, Ref text, Ref spans, int32_t index) {
  const Ref *span = jqFields(jq, spans) + index;
  int32_t from = index ? jqFromSmall(jqFields(jq, span[-1])[1]) : 0;
  int32_t to = index < jqLength(jq, spans) ? jqFromSmall(jqFields(jq, *span)[0]) : jqLength(jq, text);
  jqSpend(jq, 4 * JQ_ITEM_WORK);
  jqAppend(jq, string, jqBytes(jq, text) + from, to - from);
  return string;
}

Ref jqRunPieces(Jq *jq, const Ref *arguments) {
  Ref text = arguments[0], spans = arguments[1];
  for (int32_t at = 0; at <= jqLength(jq, spans); at++) jqPush(jq, appendGap(jq, jqBeginString(jq), text, spans, at));
  return jqPopRecord(jq, JQ_ARRAY, jq->mark);
}

// Each span has, after its offsets, the outputs of the replacement.
Ref jqRunSpliced(Jq *jq, const Ref *arguments) {
  Ref text = arguments[0], spans = arguments[1], result = jqBeginString(jq);
  for (int32_t at = 0; at < jqLength(jq, spans); at++) {
    Ref span = jqFields(jq, spans)[at];
    if (jqLength(jq, span) != 3) return jqRefuse(jq, JQ_ERROR_SEVERAL_REPLACEMENTS);
    Ref replacement = jqFields(jq, span)[2];
    appendGap(jq, result, text, spans, at);
    if (jqTag(jq, replacement) == JQ_STRING)
      jqAppendString(jq, result, replacement);
    else if (replacement != JQ_NULL)
      return jqFail(jq, JQ_ERROR_BAD_REPLACEMENT, replacement, JQ_NONE);
  }
  return appendGap(jq, result, text, spans, jqLength(jq, spans));
}
