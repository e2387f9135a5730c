// Matches by backtracking, one move at a time, so that it can pause after any. On the heap's stack lie the fields of
// the match, and above them the ways back.
#include "jq-characters.h"
#include "jq-regex.h"
#include "jq-strings.h"
#include "jq-work.h"

#define MOVE_WORK 90
#define RANGE_WORK 20
// The one before holds the flags.
#define FIRST_INSTRUCTION 1

// What outlasts a pause.
typedef struct {
  int32_t next;     // The instruction. Zero until an attempt has begun.
  int32_t from, at; // Where this attempt began in the subject, and where it is.
  // Within REGEX_REPEAT: how many characters it has taken, and where it had taken the least that it needs.
  int32_t count, leastEnd;
} Position;

_Static_assert(sizeof(Position) <= sizeof(int32_t) * JQ_PROGRESS_WORDS, "a position is kept in `progress`");

// As it lies on the stack.
typedef struct {
  int32_t instruction, at;
  int32_t extra; // For REGEX_REPEAT the least position, and for REGEX_SAVE what the slot held.
} WayBack;

#define WAY_BACK_WORDS ((int32_t)(sizeof(WayBack) / sizeof(Ref)))

typedef struct {
  Jq *jq;
  Position *position;
  const RegexInstruction *code;
  const uint8_t *text;
  int32_t length, flags;
  Ref *slots;     // Slot n is at -n, as the stack grows downwards.
  int32_t bottom; // Where the stack is with no way back on it.
} Matcher;

static bool isInClass(Jq *jq, int32_t letter, int32_t code) {
  bool isPlain = letter >= 'a';
  switch (asciiLower(letter)) {
    case 'd': return jqIsDigit(jq, code) == isPlain;
    case 's': return jqIsSpace(code) == isPlain;
    case 'w': return jqIsWordCharacter(jq, code) == isPlain;
    default: return code >= 0x80 && jqCannotJudge(jq, code);
  }
}

static bool isInRange(const RegexInstruction *range, int32_t code) {
  return code >= range->operation && code <= range->operand;
}

static bool isInSet(const Matcher *matcher, const RegexInstruction *set, int32_t code) {
  Jq *jq = matcher->jq;
  bool isNegated = set[1].operand, isOneClass = set->operand == 2 && set[2].operation == REGEX_CLASS;
  bool ignoresCase = matcher->flags & JQ_REGEX_IGNORES_CASE && !isOneClass;
  int32_t lower = ignoresCase ? jqFoldCase(jq, code) : code, upper = ignoresCase ? jqUpperCase(jq, lower) : code;
  jqSpend(jq, RANGE_WORK * set->operand);
  for (const RegexInstruction *range = set + 2; range <= set + set->operand && !jqHasStopped(jq); range++) {
    if (range->operation == REGEX_CLASS ? isInClass(jq, range->operand, code)
                                        : isInRange(range, code) || isInRange(range, lower) || isInRange(range, upper))
      return !isNegated;
  }
  return isNegated;
}

static int32_t after(const Matcher *matcher, int32_t index) {
  return index + 1 + (matcher->code[index].operation == REGEX_SET ? matcher->code[index].operand : 0);
}

static bool isLetterS(const RegexInstruction *instruction) {
  return instruction->operation == REGEX_CHARACTER && instruction->operand == 's';
}

// Takes a character if it fits the instruction. Gives how many instructions it stands for: none, one, or two for a ß.
static int32_t takeCharacter(const Matcher *matcher, int32_t index, bool mayBeSharpS) {
  const RegexInstruction *instruction = &matcher->code[index];
  int32_t at = matcher->position->at, taken;
  if (at >= matcher->length) return 0;
  int32_t code = jqCodeAt(matcher->text, at);
  if (instruction->operation == REGEX_SET)
    taken = isInSet(matcher, instruction, code);
  else if (instruction->operation == REGEX_ANY)
    taken = code != '\n' || matcher->flags & JQ_REGEX_DOT_IS_ALL;
  else if (!(matcher->flags & JQ_REGEX_IGNORES_CASE))
    taken = code == instruction->operand;
  else {
    code = jqFoldCase(matcher->jq, code);
    bool isDoubleS = mayBeSharpS && code == REGEX_SHARP_S && isLetterS(instruction) && isLetterS(instruction + 1);
    taken = isDoubleS ? 2 : code == instruction->operand;
  }
  if (taken) matcher->position->at += utf8LeadLength(matcher->text[at]);
  return taken;
}

static void remember(const Matcher *matcher, int32_t instruction, int32_t extra) {
  jqPush(matcher->jq, extra);
  jqPush(matcher->jq, matcher->position->at);
  jqPush(matcher->jq, instruction);
}

static WayBack popWayBack(const Matcher *matcher) {
  WayBack way = *(WayBack *)jqPushed(matcher->jq);
  matcher->jq->stack += WAY_BACK_WORDS;
  jqSpend(matcher->jq, MOVE_WORK / 2);
  matcher->position->at = way.at;
  return way;
}

// Leaves REGEX_REPEAT where it is, with a way back to one character less if it may give one up.
static void leaveRepeat(const Matcher *matcher, int32_t index, int32_t leastEnd) {
  if (matcher->position->at > leastEnd) remember(matcher, index, leastEnd);
  matcher->position->next = after(matcher, index + 2);
}

static bool repeat(const Matcher *matcher, int32_t index) {
  Position *position = matcher->position;
  int32_t least = matcher->code[index].operand, most = matcher->code[index + 1].operand;
  if (position->count <= least) position->leastEnd = position->at;
  if (position->count < most && takeCharacter(matcher, index + 2, false)) {
    position->count++;
    position->next = index;
    return true;
  }
  bool isEnough = position->count >= least;
  position->count = 0;
  if (isEnough) leaveRepeat(matcher, index, position->leastEnd);
  return isEnough;
}

static bool holds(const Matcher *matcher, int32_t letter) {
  const uint8_t *text = matcher->text;
  int32_t at = matcher->position->at, left = matcher->length - at;
  if (letter == 'A') return !at;
  if (letter == 'z' || letter == 'Z') return !left || (letter == 'Z' && left == 1 && text[at] == '\n');
  bool followsWord = at && jqIsWordCharacter(matcher->jq, jqCodeAt(text, jqPreviousChar(text, at)));
  return (followsWord != (left && jqIsWordCharacter(matcher->jq, jqCodeAt(text, at)))) == (letter == 'b');
}

// The look has matched, so the ways back into it are dropped.
static bool endLook(const Matcher *matcher) {
  for (;;) {
    int32_t operation = matcher->code[popWayBack(matcher).instruction].operation;
    if (operation == REGEX_LOOK || operation == REGEX_NEGATIVE_LOOK) return operation == REGEX_LOOK;
  }
}

static bool stepBack(const Matcher *matcher, int32_t count) {
  int32_t *at = &matcher->position->at;
  if (count > *at) return false;
  jqSpend(matcher->jq, JQ_SCAN_WORK * count);
  for (; count && *at; count--) *at = jqPreviousChar(matcher->text, *at);
  return !count;
}

// False if the instruction fails here.
static bool makeMove(const Matcher *matcher) {
  Position *position = matcher->position;
  int32_t index = position->next, operand = matcher->code[index].operand;
  position->next = after(matcher, index);
  switch (matcher->code[index].operation) {
    case REGEX_CHARACTER:
    case REGEX_ANY:
    case REGEX_SET: {
      int32_t taken = takeCharacter(matcher, index, true);
      position->next += taken - 1;
      return taken;
    }
    case REGEX_REPEAT: return repeat(matcher, index);
    case REGEX_ASSERT: return holds(matcher, operand);
    case REGEX_END_LOOK: return endLook(matcher);
    case REGEX_BACK: return stepBack(matcher, operand);
    case REGEX_MATCH: return false;
    case REGEX_SAVE:
      remember(matcher, index, matcher->slots[-operand]);
      matcher->slots[-operand] = jqSmall(position->at);
      return true;
    case REGEX_JUMP: position->next = index + operand; return true;
    case REGEX_LAZY_FORK: position->next = index + operand; break;
    default: break;
  }
  remember(matcher, index, 0);
  return true;
}

// False if there is no way left.
static bool backtrack(const Matcher *matcher) {
  Position *position = matcher->position;
  while (matcher->jq->stack < matcher->bottom) {
    WayBack way = popWayBack(matcher);
    const RegexInstruction *instruction = &matcher->code[way.instruction];
    switch (instruction->operation) {
      case REGEX_SAVE: matcher->slots[-instruction->operand] = way.extra; continue;
      case REGEX_LOOK: continue;
      case REGEX_LAZY_FORK: position->next = way.instruction + 1; return true;
      case REGEX_REPEAT:
        position->at = jqPreviousChar(matcher->text, way.at);
        leaveRepeat(matcher, way.instruction, way.extra);
        return true;
      default: position->next = way.instruction + instruction->operand; return true;
    }
  }
  return false;
}

// Begins an attempt at the first place from `from` on where a match could begin, or gives false.
static bool beginAttempt(const Matcher *matcher, int32_t from) {
  const RegexInstruction *first = &matcher->code[FIRST_INSTRUCTION];
  if (from && first->operation == REGEX_ASSERT && first->operand == 'A') return false;
  int32_t at = from;
  if (first->operation == REGEX_CHARACTER && first->operand < 0x80 && !(matcher->flags & JQ_REGEX_IGNORES_CASE)) {
    while (at < matcher->length && matcher->text[at] != first->operand) at++;
    jqSpend(matcher->jq, JQ_SCAN_WORK * (at - from));
  }
  *matcher->position = (Position){.next = FIRST_INSTRUCTION, .from = at, .at = at};
  return true;
}

static bool hasMatched(const Matcher *matcher) {
  const Position *position = matcher->position;
  return matcher->code[position->next].operation == REGEX_MATCH &&
         (position->at > position->from || !(matcher->flags & JQ_REGEX_SKIPS_EMPTY));
}

Ref jqSearch(Jq *jq, Ref regex, Ref subject, int32_t offset) {
  Position *position = (Position *)jq->progress;
  const RegexInstruction *code = (RegexInstruction *)jqFields(jq, jqFields(jq, regex)[JQ_REGEX_PROGRAM]);
  int32_t slotCount = 2 * (1 + jqLength(jq, jqFields(jq, regex)[JQ_REGEX_NAMES]));
  int32_t slotsEnd = jq->mark - JQ_MATCH_OFFSETS;
  const Matcher matcher = {jq,
                           position,
                           code,
                           jqBytes(jq, subject),
                           jqLength(jq, subject),
                           code->operand,
                           &jq->words[slotsEnd - 1],
                           slotsEnd - slotCount};
  if (!position->next) {
    jqPush(jq, regex);
    jqPush(jq, subject);
    for (int32_t slot = 0; slot < slotCount; slot++) jqPush(jq, jqSmall(-1));
    if (!beginAttempt(&matcher, offset)) return JQ_NULL;
  }
  while (!jqPauses(jq)) {
    if (hasMatched(&matcher)) {
      matcher.slots[0] = jqSmall(position->from);
      matcher.slots[-1] = jqSmall(position->at);
      jq->stack = matcher.bottom;
      return jqPopRecord(jq, JQ_TUPLE, jq->mark);
    }
    if (!jqSpend(jq, MOVE_WORK) || makeMove(&matcher) || backtrack(&matcher)) continue;
    int32_t from = position->from;
    if (from == matcher.length || !beginAttempt(&matcher, from + utf8LeadLength(matcher.text[from]))) return JQ_NULL;
  }
  return JQ_NONE;
}
