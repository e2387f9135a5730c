// A regular expression is a BLOB of words. Each instruction has an operation and an operand, and jumps are relative.

export const Op = Object.freeze({
  /** The operand is a code point, with its case folded if case is ignored. */
  CHARACTER: 0,
  /** The operand says whether a line feed counts. */
  ANY: 1,
  /** The operand is the length of the set: whether it is negated, and then ranges. A range from CLASS names a class. */
  SET: 2,
  /** Takes the one-character instruction that follows as often as it can. The operand is the least, and the next word the most. */
  REPEAT: 3,
  /** Goes on, and jumps if that fails. */
  FORK: 4,
  /** Jumps, and goes on if that fails. */
  LAZY_FORK: 5,
  JUMP: 6,
  /** Notes the position in a slot: twice a group's number for its start, and one more for its end. */
  SAVE: 7,
  /** The operand is one of the letters in `\A`, `\z`, `\Z`, `\b` and `\B`. */
  ASSERT: 8,
  /** What follows, up to END_LOOK, has to match, or must not. The operand jumps past that. */
  LOOK: 9,
  NEGATIVE_LOOK: 10,
  END_LOOK: 11,
  /** Steps back a number of characters. */
  BACK: 12,
  MATCH: 13,

  /** With the letter of `\d`, `\w`, `\s` or their negations, or else `?`, where only ASCII can be judged. */
  CLASS: -1,

  // The words before the first instruction.
  IGNORES_CASE: 1,
  SKIPS_EMPTY: 2,
  FIRST_INSTRUCTION: 3,
});

// The fields of a compiled expression.
export const PROGRAM = 0;
/** For each group, its name or null. */
export const GROUP_NAMES = 1;
