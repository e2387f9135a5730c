#include "markup-selector.h"
#include "markup-entities.h"

// A selector is a run of clauses. Each is a sign, a name and a value, and the last two end in a zero. The sign of a
// step is its combinator, with the tag's name if it has one. Its tests follow it, each signed by the first byte of its
// operator.
typedef struct {
  uint8_t sign;
  Span name, value;
} Clause;

enum { SIGN_FIRST = ',', SIGN_CHILD = '>', SIGN_DESCENDANT = ' ', SIGN_PRESENT = '[' };

static Span takeField(Span *rest) {
  int32_t length = 0;
  while (length < rest->length && rest->bytes[length]) length++;
  Span field = {rest->bytes, length};
  *rest = spanFrom(*rest, smaller(length + 1, rest->length));
  return field;
}

// The end of the selector reads as the start of another alternative.
static Clause takeClause(Span *rest) {
  if (rest->length == 0) return (Clause){.sign = SIGN_FIRST};
  Clause clause = {.sign = rest->bytes[0]};
  *rest = spanFrom(*rest, 1);
  clause.name = takeField(rest);
  clause.value = takeField(rest);
  return clause;
}

static bool isStep(Clause clause) {
  return clause.sign == SIGN_FIRST || clause.sign == SIGN_CHILD || clause.sign == SIGN_DESCENDANT;
}

// A match is written as it was sent, so values are decoded as they are compared. This takes a byte or a reference.
static Meaning takeDecoded(Span *text) {
  Meaning meaning;
  int32_t length = text->bytes[0] == '&' ? entitiesRead(*text, &meaning) : 0;
  if (length == 0) meaning = (Meaning){{text->bytes[0]}, length = 1};
  *text = spanFrom(*text, length);
  return meaning;
}

// What follows `start` in the text, or NO_SPAN if the text does not start so.
static Span after(Span text, Span start) {
  while (start.length > 0) {
    int32_t at = 0, most = smaller(text.length, start.length);
    while (at < most && text.bytes[at] == start.bytes[at] && text.bytes[at] != '&') at++;
    text = spanFrom(text, at);
    start = spanFrom(start, at);
    if (start.length == 0) break;
    if (text.length == 0 || text.bytes[0] != '&') return NO_SPAN;
    Meaning meaning = takeDecoded(&text);
    if (meaning.length > start.length || memcmp(meaning.bytes, start.bytes, meaning.length) != 0) return NO_SPAN;
    start = spanFrom(start, meaning.length);
  }
  return text;
}

static bool passes(Clause test, Span actual) {
  if (test.sign == SIGN_PRESENT) return true;
  Span rest = after(actual, test.value);
  if (test.sign == '=') return rest.bytes && rest.length == 0;
  if (test.sign == '|') return rest.bytes && (rest.length == 0 || takeDecoded(&rest).bytes[0] == '-');
  if (test.value.length == 0 || (test.sign == '~' && spanHas(test.value, " "))) return false;
  if (test.sign == '^') return rest.bytes;
  for (bool startsWord = true; actual.length > 0; startsWord = takeDecoded(&actual).bytes[0] <= ' ') {
    if ((test.sign == '~' && !startsWord) || !(rest = after(actual, test.value)).bytes) continue;
    if (test.sign == '*' || rest.length == 0 || (test.sign == '~' && takeDecoded(&rest).bytes[0] <= ' ')) return true;
  }
  return false;
}

static bool hasAttribute(const Event *event, Clause test) {
  for (AttributeCursor cursor = attributesOf(event->source); attributesNext(&cursor);) {
    if (cursor.name.length == test.name.length && spanIs(cursor.name, (const char *)test.name.bytes)) {
      return passes(test, cursor.value);
    }
  }
  return false;
}

bool selectorMatches(Span selector, const Event *event, Steps ofParent, Steps ofAncestors, Steps *satisfied) {
  *satisfied = 0;
  Clause clause = takeClause(&selector);
  for (Steps step = 1; clause.name.bytes; step <<= 1) {
    Steps earlier = clause.sign == SIGN_CHILD ? ofParent : ofAncestors;
    bool isSatisfied = (clause.sign == SIGN_FIRST || earlier & step >> 1) &&
                       (clause.name.length == 0 || spanEquals(clause.name, event->name));
    while (!isStep(clause = takeClause(&selector))) isSatisfied = isSatisfied && hasAttribute(event, clause);
    if (isSatisfied && clause.sign == SIGN_FIRST) return true;
    if (isSatisfied) *satisfied |= step;
  }
  return false;
}
