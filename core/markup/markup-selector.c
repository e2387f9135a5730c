#include "markup-selector.h"
#include "markup-tag.h"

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

// A match is written as it was sent, so a value is decoded as it is compared.
typedef struct {
  Span rest;
  EntityPlace place;
  Meaning meaning;
  int32_t taken;
} Decoder;

enum { NO_BYTE = -1, HASH_FACTOR = 16777619 };

static int32_t nextByte(Decoder *decoder) {
  if (decoder->taken < decoder->meaning.length) return decoder->meaning.bytes[decoder->taken++];
  if (decoder->rest.length == 0) return NO_BYTE;
  int32_t byte = decoder->rest.bytes[0],
          length = byte == '&' ? entitiesRead(decoder->rest, decoder->place, &decoder->meaning) : 0;
  decoder->rest = spanFrom(decoder->rest, larger(length, 1));
  decoder->taken = length > 0 ? 1 : MAX_MEANING_BYTES;
  return length > 0 ? decoder->meaning.bytes[0] : byte;
}

static bool isNext(Decoder decoder, Span wanted) {
  int32_t at = 0;
  while (at < wanted.length && nextByte(&decoder) == wanted.bytes[at]) at++;
  return at == wanted.length;
}

// Whether an operator lets its value stand between these two bytes.
static bool allows(uint8_t sign, int32_t before, int32_t after) {
  switch (sign) {
    case '=': return before == NO_BYTE && after == NO_BYTE;
    case '|': return before == NO_BYTE && (after == NO_BYTE || after == '-');
    case '^': return before == NO_BYTE;
    case '$': return after == NO_BYTE;
    case '~': return before <= ' ' && after <= ' ';
    default: return true;
  }
}

// Slides a window along the attribute's value, as Rabin and Karp do, so that the time is in line with its length.
static bool passes(Clause test, Decoder start) {
  if (test.sign == SIGN_PRESENT) return true;
  if (test.value.length == 0 && test.sign != '=' && test.sign != '|') return false;
  if (test.sign == '~' && spanHas(test.value, " ")) return false;
  Decoder end = start;
  uint32_t wanted = 0, hash = 0, weight = 1;
  int32_t before = NO_BYTE, after = nextByte(&end);
  for (int32_t at = 0; at < test.value.length; at++, after = nextByte(&end)) {
    if (after == NO_BYTE) return false;
    wanted = wanted * HASH_FACTOR + test.value.bytes[at];
    hash = hash * HASH_FACTOR + (uint32_t)after;
    weight *= HASH_FACTOR;
  }
  for (;; after = nextByte(&end)) {
    if (hash == wanted && allows(test.sign, before, after) && isNext(start, test.value)) return true;
    if (after == NO_BYTE) return false;
    before = nextByte(&start);
    hash = hash * HASH_FACTOR + (uint32_t)after - (uint32_t)before * weight;
  }
}

static bool isSearch(Clause test) {
  return test.sign == '~' || test.sign == '*';
}

static bool hasAttribute(const Candidate *candidate, Clause test, bool isWhole) {
  for (AttributeCursor cursor = attributesOf(candidate->source); attributesNext(&cursor);) {
    if (!spanIsAlike(cursor.name, test.name)) continue;
    Span value = cursor.value;
    // The last word may go on.
    if (!isWhole && test.sign == '~' && cursor.rest.length == 0) {
      while (value.length > 0 && value.bytes[value.length - 1] > ' ') value.length--;
    }
    return passes(test, (Decoder){.rest = value, .place = candidate->isXml ? PLACE_XML : PLACE_ATTRIBUTE});
  }
  return false;
}

// In XML a name is that of the element in any namespace.
static bool hasName(const Candidate *candidate, Span wanted) {
  Span name = tagName(candidate->source);
  return wanted.length == 0 ||
         spanIsAlike(candidate->isXml ? spanFrom(name, spanFind(name, SPAN(":")) + 1) : name, wanted);
}

bool selectorMatches(Span selector, const Candidate *candidate, Steps *satisfied) {
  *satisfied = 0;
  Searches found = candidate->found;
  Clause clause = takeClause(&selector);
  for (Steps step = 1; clause.name.bytes; step <<= 1) {
    Steps earlier = clause.sign == SIGN_CHILD ? candidate->ofParent : candidate->ofAncestors;
    bool isSatisfied = (clause.sign == SIGN_FIRST || earlier & step >> 1) && hasName(candidate, clause.name);
    while (!isStep(clause = takeClause(&selector))) {
      isSatisfied = isSatisfied && ((isSearch(clause) && found & 1) || hasAttribute(candidate, clause, true));
      found >>= isSearch(clause);
    }
    if (isSatisfied && clause.sign == SIGN_FIRST) return true;
    if (isSatisfied) *satisfied |= step;
  }
  return false;
}

Searches selectorSearch(Span selector, const Candidate *candidate) {
  Searches found = 0;
  for (Searches search = 1; search && selector.length > 0;) {
    Clause clause = takeClause(&selector);
    if (!isSearch(clause)) continue;
    if (hasAttribute(candidate, clause, false)) found |= search;
    search <<= 1;
  }
  return found;
}
