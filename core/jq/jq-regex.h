// Regular expressions, which are compiled to a program and matched by backtracking.
#pragma once

#include "jq-heap.h"

// The flags, in the order of their letters.
#define JQ_REGEX_FLAG_LETTERS "ixnpgs"
enum { JQ_REGEX_IGNORES_CASE = 1, JQ_REGEX_EXTENDED = 2, JQ_REGEX_SKIPS_EMPTY = 4, JQ_REGEX_DOT_IS_ALL = 8 };

// The fields of a compiled expression. The second is an array with each group's name, or null.
enum { JQ_REGEX_PROGRAM, JQ_REGEX_NAMES };
// The fields of a match. The offsets in bytes of the start and end of the whole and of each group follow, as small
// integers, or -1 for a group that took no part.
enum { JQ_MATCH_REGEX, JQ_MATCH_SUBJECT, JQ_MATCH_OFFSETS };

// What it does not know, it refuses.
Ref jqCompileRegex(Jq *jq, Ref pattern, int32_t flags);

// The first match from a byte's offset on, or null. It pauses, and uses all of `progress`.
Ref jqSearch(Jq *jq, Ref regex, Ref subject, int32_t offset);

// A program is a JQ_BLOB of instructions. The first holds the flags as its operand. Jumps count instructions.
typedef struct {
  int32_t operation, operand;
} RegexInstruction;

typedef enum {
  // These three take one character.
  REGEX_CHARACTER, // The operand is a code point, with its case folded if case is ignored.
  REGEX_ANY,
  REGEX_SET, // The operand counts the instructions that follow for it: whether it is negated, and then its ranges.

  REGEX_REPEAT,    // The operand is the least count, and the next has the most. The one after that is taken so often.
  REGEX_FORK,      // Goes on, and jumps if that fails.
  REGEX_LAZY_FORK, // Jumps, and goes on if that fails.
  REGEX_JUMP,
  REGEX_SAVE,   // Notes the position in a slot: twice a group's number for its start, and one more for its end.
  REGEX_ASSERT, // The operand is one of the letters in `\A`, `\z`, `\Z`, `\b` and `\B`.
  REGEX_LOOK,   // What follows, up to REGEX_END_LOOK, has to match. The operand jumps past that.
  REGEX_NEGATIVE_LOOK,
  REGEX_END_LOOK,
  REGEX_BACK, // Steps back a number of characters.
  REGEX_MATCH,

  // A range of a set is its first and last code point, or this and the letter of `\d`, `\w`, `\s` or their negations.
  REGEX_CLASS = -1,
} RegexOperation;

// In place of a class's letter: the set can judge only ASCII.
#define REGEX_ASCII_ONLY '?'
// Where case is ignored, ß is the same as "ss".
#define REGEX_SHARP_S 0xdf
