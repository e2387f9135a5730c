// Compiles a regular expression in one pass, straight into the newest record of the heap.
#include "jq-characters.h"
#include "jq-errors.h"
#include "jq-regex.h"
#include "jq-strings.h"
#include "jq-work.h"

#define MAX_GROUPS 24
#define MAX_NESTING 12
#define MAX_COUNT 100000
#define ENDLESS INT32_MAX
// No subject is wider than this, so wider patterns need not be told apart.
#define MAX_WIDTH JQ_SMALL_LIMIT
#define END_OF_PATTERN (-1)
#define INSTRUCTION_WORK 150

static const char CONTROL_LETTERS[] = "tnrfae", CONTROLS[] = "\t\n\r\f\a\033";
static const char POSIX_NAMES[] = "[:digit:]\0[:space:]\0[:word:]\0[:alpha:]\0[:alnum:]\0[:upper:]\0[:lower:]\0";
// For each name, the ends of its ASCII ranges, and then the letter of a class.
static const char POSIX_SETS[] = "d\0s\0w\0azAZ?\0azAZ09?\0AZ?\0az?";

// In the order of what follows `(?`.
typedef enum { PLAIN, AHEAD, NOT_AHEAD, BEHIND, NOT_BEHIND, CAPTURING } GroupKind;
static const char GROUP_OPENINGS[] = ":\0=\0!\0<=\0<!\0";

// A parenthesis that is open, or the whole expression.
typedef struct {
  int32_t start, alternative; // Where its instructions begin, and those of its last alternative.
  int32_t lastJump; // Ends the alternative before. Its operand is for now how far back the one before that is.
  int32_t width;    // The least characters in this alternative.
  uint8_t kind, number;
  bool mayBeEmpty; // An earlier alternative can match nothing.
  bool hasFixedWidth;
} Group;

// On the heap's stack lies, for each group that captures, where its name begins in the pattern, or zero.
typedef struct {
  Jq *jq;
  Ref pattern, program;
  int32_t at, flags;
  RegexInstruction *code;
  int32_t size;
  int32_t depth, groups;
  Group open[MAX_NESTING + 1];
} Compiler;

typedef struct {
  int32_t least, most, length;
} Quantifier;

static void refuse(Compiler *compiler) {
  jqFail(compiler->jq, JQ_ERROR_UNKNOWN_PATTERN, compiler->pattern, jqSmall(compiler->at));
}

static int32_t peek(const Compiler *compiler, int32_t ahead) {
  int32_t at = compiler->at + ahead;
  return at < jqLength(compiler->jq, compiler->pattern) ? jqBytes(compiler->jq, compiler->pattern)[at] : END_OF_PATTERN;
}

static bool isAmong(const Compiler *compiler, int32_t ahead, const char *letters) {
  return jqIndexAmong(letters, peek(compiler, ahead)) >= 0;
}

static bool isAtEscape(const Compiler *compiler, const char *letters) {
  return peek(compiler, 0) == '\\' && isAmong(compiler, 1, letters);
}

static int32_t takeEscaped(Compiler *compiler) {
  compiler->at += 2;
  return peek(compiler, -1);
}

static bool accept(Compiler *compiler, const char *text) {
  int32_t length = 0;
  for (; text[length]; length++) {
    if (peek(compiler, length) != text[length]) return false;
  }
  compiler->at += length;
  return true;
}

// The index of the word that it accepts, or -1.
static int32_t acceptOneOf(Compiler *compiler, const char *words) {
  for (int32_t index = 0; *words; index++, words = jqNthWord(words, 1)) {
    if (accept(compiler, words)) return index;
  }
  return -1;
}

static bool isNameByte(int32_t byte) {
  return byte == '_' || isAsciiDigit(byte) || isAsciiLetter(byte);
}

// False at the end of the pattern.
static bool skipSpace(Compiler *compiler) {
  int32_t byte, from = compiler->at;
  for (bool isComment = false; (byte = peek(compiler, 0)) != END_OF_PATTERN; compiler->at++) {
    isComment = byte == '#' || (isComment && byte != '\n');
    if (!(compiler->flags & JQ_REGEX_EXTENDED) || !(isComment || (byte < 0x80 && jqIsSpace(byte)))) break;
  }
  jqSpend(compiler->jq, JQ_REWRITE_WORK * (compiler->at - from));
  return byte != END_OF_PATTERN;
}

static int32_t takeCharacter(Compiler *compiler) {
  bool isEscaped = accept(compiler, "\\");
  int32_t byte = peek(compiler, 0), control = isEscaped ? jqIndexAmong(CONTROL_LETTERS, byte) : -1;
  if (byte == END_OF_PATTERN || (isEscaped && control < 0 && byte != '_' && isNameByte(byte))) {
    refuse(compiler);
    return 0;
  }
  int32_t code = control < 0 ? jqCodeAt(jqBytes(compiler->jq, compiler->pattern), compiler->at) : CONTROLS[control];
  compiler->at += utf8LeadLength((uint8_t)byte);
  return code;
}

// Gives -1 if there are no digits. A count that is too large stays so.
static int32_t peekCount(const Compiler *compiler, int32_t *ahead) {
  int32_t count = -1;
  for (; isAsciiDigit(peek(compiler, *ahead)); ++*ahead)
    count = smaller(10 * larger(0, count) + peek(compiler, *ahead) - '0', MAX_COUNT + 1);
  return count;
}

// Without a quantifier, its length is zero.
static Quantifier peekQuantifier(Compiler *compiler) {
  const Quantifier once = {1, 1, 0};
  int32_t mark = peek(compiler, 0), ahead = 1;
  if (isAmong(compiler, 0, "*+?")) return (Quantifier){mark == '+', mark == '?' ? 1 : ENDLESS, 1};
  if (mark != '{') return once;
  int32_t least = peekCount(compiler, &ahead), most = least;
  if (peek(compiler, ahead) == ',') ahead++, most = peekCount(compiler, &ahead);
  if (peek(compiler, ahead) != '}') return once;
  if (least < 0 && most >= 0) refuse(compiler);
  return least < 0 ? once : (Quantifier){least, most < 0 ? ENDLESS : most, ahead + 1};
}

// Adds room for `count` instructions, or gives false.
static bool grow(Compiler *compiler, int32_t count) {
  if (!jqExtend(compiler->jq, compiler->program, count * (int32_t)sizeof(RegexInstruction))) return false;
  compiler->size += count;
  return true;
}

static void move(Compiler *compiler, int32_t to, int32_t from, int32_t count) {
  jqSpend(compiler->jq, INSTRUCTION_WORK + 4 * JQ_SCAN_WORK * count);
  memmove(compiler->code + to, compiler->code + from, (size_t)count * sizeof(RegexInstruction));
}

static void insert(Compiler *compiler, int32_t at, int32_t operation, int32_t operand) {
  if (!grow(compiler, 1)) return;
  move(compiler, at + 1, at, compiler->size - 1 - at);
  compiler->code[at] = (RegexInstruction){operation, operand};
}

static void emit(Compiler *compiler, int32_t operation, int32_t operand) {
  insert(compiler, compiler->size, operation, operand);
}

static void setOperand(Compiler *compiler, int32_t at, int32_t operand) {
  if (!jqHasStopped(compiler->jq)) compiler->code[at].operand = operand;
}

// Writes the instructions from `start` on as often as they must match, and then as often as they may.
static void unroll(Compiler *compiler, int32_t start, Quantifier times, int32_t fork) {
  int32_t size = compiler->size - start;
  bool isEndless = times.most == ENDLESS;
  int32_t copies = isEndless ? times.least + 1 : times.most;
  for (int32_t copy = 0; copy < copies; copy++) {
    if (copy >= times.least) emit(compiler, fork, 0);
    if (!grow(compiler, size)) return;
    move(compiler, compiler->size - size, start, size);
  }
  if (isEndless) emit(compiler, REGEX_JUMP, -size - 1);
  for (int32_t copy = times.least, at = start + (copy + 1) * size; copy < copies; copy++, at += size + 1)
    setOperand(compiler, at, compiler->size - at);
  if (jqHasStopped(compiler->jq)) return;
  compiler->size -= size;
  move(compiler, start, start + size, compiler->size - start);
  jqTruncate(compiler->jq, compiler->program, compiler->size * (int32_t)sizeof(RegexInstruction));
}

// Applies the quantifier that follows, if there is one, to the instructions from `start` on.
static void quantify(Compiler *compiler, int32_t start, int32_t width, bool isOneCharacter) {
  skipSpace(compiler);
  Quantifier times = peekQuantifier(compiler);
  Group *group = &compiler->open[compiler->depth - 1];
  int64_t total = group->width + (int64_t)times.least * width;
  group->width = total < MAX_WIDTH ? (int32_t)total : MAX_WIDTH;
  group->hasFixedWidth &= times.least == times.most;
  if (!times.length) return;
  compiler->at += times.length;
  bool isLazy = accept(compiler, "?");
  // Engines differ on a loop that can match nothing, and on `{2}?`.
  bool isDoubtful = (!width && times.most > 1) || (isLazy && times.least == times.most);
  if (isDoubtful || times.most < times.least || larger(times.least, times.most % ENDLESS) > MAX_COUNT)
    refuse(compiler);
  else if (isLazy || !isOneCharacter)
    unroll(compiler, start, times, isLazy ? REGEX_LAZY_FORK : REGEX_FORK);
  else {
    insert(compiler, start, REGEX_REPEAT, times.most);
    insert(compiler, start, REGEX_REPEAT, times.least);
  }
}

static void compileSetItem(Compiler *compiler) {
  int32_t posix = peek(compiler, 0) == '[' ? acceptOneOf(compiler, POSIX_NAMES) : -1;
  if (posix >= 0) {
    const char *ends = jqNthWord(POSIX_SETS, posix);
    for (; ends[1]; ends += 2) emit(compiler, ends[0], ends[1]);
    emit(compiler, REGEX_CLASS, *ends);
  } else if (isAtEscape(compiler, "dDwWsS"))
    emit(compiler, REGEX_CLASS, takeEscaped(compiler));
  else if (peek(compiler, 0) == '[' || accept(compiler, "&&"))
    refuse(compiler);
  else {
    int32_t first = takeCharacter(compiler);
    int32_t last = peek(compiler, 1) != ']' && accept(compiler, "-") ? takeCharacter(compiler) : first;
    if (last < first) refuse(compiler);
    emit(compiler, first, last);
  }
}

// A class such as `\d`, or a set in brackets.
static void compileSet(Compiler *compiler) {
  int32_t start = compiler->size;
  bool hasBrackets = accept(compiler, "[");
  emit(compiler, REGEX_SET, 0);
  emit(compiler, REGEX_SET, hasBrackets && accept(compiler, "^"));
  do compileSetItem(compiler);
  while (hasBrackets && !jqHasStopped(compiler->jq) && !accept(compiler, "]"));
  setOperand(compiler, start, compiler->size - start - 1);
}

static void compileAtom(Compiler *compiler) {
  int32_t start = compiler->size, width = 1;
  if (accept(compiler, "."))
    emit(compiler, REGEX_ANY, 0);
  else if (peek(compiler, 0) == '[' || isAtEscape(compiler, "dDwWsS"))
    compileSet(compiler);
  else {
    int32_t code = takeCharacter(compiler);
    if (compiler->flags & JQ_REGEX_IGNORES_CASE) {
      code = jqFoldCase(compiler->jq, code);
      if (code == REGEX_SHARP_S) code = 's', width = 2;
    }
    for (int32_t count = 0; count < width; count++) emit(compiler, REGEX_CHARACTER, code);
  }
  quantify(compiler, start, width, width == 1);
}

static GroupKind takeGroupKind(Compiler *compiler) {
  bool isNamed = !isAmong(compiler, 2, "=!") && accept(compiler, "?<");
  if (!isNamed && accept(compiler, "?")) {
    int32_t kind = acceptOneOf(compiler, GROUP_OPENINGS);
    if (kind < 0) refuse(compiler);
    return (GroupKind)larger(kind, PLAIN);
  }
  int32_t start = compiler->at;
  while (isNamed && isNameByte(peek(compiler, 0))) compiler->at++;
  jqPush(compiler->jq, isNamed ? start : 0);
  compiler->groups++;
  if (isNamed && (compiler->at == start || !accept(compiler, ">"))) refuse(compiler);
  for (int32_t level = 0; level < compiler->depth; level++) {
    if (compiler->open[level].kind != CAPTURING && compiler->open[level].kind != PLAIN) refuse(compiler);
  }
  return CAPTURING;
}

static bool isBehind(GroupKind kind) {
  return kind == BEHIND || kind == NOT_BEHIND;
}

static void beginGroup(Compiler *compiler, GroupKind kind) {
  int32_t start = compiler->size;
  if (compiler->groups > MAX_GROUPS || compiler->depth > MAX_NESTING) {
    refuse(compiler);
    return;
  }
  if (kind == CAPTURING)
    emit(compiler, REGEX_SAVE, 2 * compiler->groups);
  else if (kind != PLAIN)
    emit(compiler, kind == AHEAD || kind == BEHIND ? REGEX_LOOK : REGEX_NEGATIVE_LOOK, 0);
  if (isBehind(kind)) emit(compiler, REGEX_BACK, 0);
  compiler->open[compiler->depth++] = (Group){.start = start,
                                              .alternative = compiler->size,
                                              .kind = (uint8_t)kind,
                                              .number = (uint8_t)compiler->groups,
                                              .hasFixedWidth = true};
}

static void beginAlternative(Compiler *compiler) {
  Group *group = &compiler->open[compiler->depth - 1];
  insert(compiler, group->alternative, REGEX_FORK, compiler->size + 2 - group->alternative);
  emit(compiler, REGEX_JUMP, group->lastJump ? compiler->size - group->lastJump : 0);
  group->lastJump = compiler->size - 1;
  group->alternative = compiler->size;
  group->mayBeEmpty |= !group->width;
  group->width = 0;
  group->hasFixedWidth = false;
}

static void endAlternatives(Compiler *compiler, const Group *group) {
  for (int32_t jump = group->lastJump; jump && !jqHasStopped(compiler->jq);) {
    int32_t back = compiler->code[jump].operand;
    compiler->code[jump].operand = compiler->size - jump;
    jump = back ? jump - back : 0;
  }
}

static void endGroup(Compiler *compiler) {
  Group *group = &compiler->open[compiler->depth - 1];
  if (compiler->depth == 1 || (isBehind(group->kind) && !group->hasFixedWidth)) {
    refuse(compiler);
    return;
  }
  endAlternatives(compiler, group);
  compiler->depth--;
  if (group->kind != CAPTURING && group->kind != PLAIN) {
    emit(compiler, REGEX_END_LOOK, 0);
    setOperand(compiler, group->start, compiler->size - group->start);
    if (isBehind(group->kind)) setOperand(compiler, group->start + 1, group->width);
    return;
  }
  int32_t width = group->mayBeEmpty ? 0 : group->width;
  group[-1].hasFixedWidth &= group->hasFixedWidth;
  if (group->kind == CAPTURING) emit(compiler, REGEX_SAVE, 2 * group->number + 1);
  // jq takes some of these for a quantifier on an assertion, and fails.
  else if (!width && isAmong(compiler, 0, "?{"))
    refuse(compiler);
  quantify(compiler, group->start, width, false);
}

static void compileNext(Compiler *compiler) {
  if (accept(compiler, "|"))
    beginAlternative(compiler);
  else if (accept(compiler, "("))
    beginGroup(compiler, takeGroupKind(compiler));
  else if (accept(compiler, ")"))
    endGroup(compiler);
  else if (accept(compiler, "^"))
    emit(compiler, REGEX_ASSERT, 'A');
  else if (accept(compiler, "$"))
    emit(compiler, REGEX_ASSERT, 'Z');
  else if (isAtEscape(compiler, "AzZbB"))
    emit(compiler, REGEX_ASSERT, takeEscaped(compiler));
  else if (peekQuantifier(compiler).length)
    refuse(compiler);
  else
    compileAtom(compiler);
}

// Makes the array of names from where they begin, which has been pushed since `mark`.
static Ref popNames(Compiler *compiler, int32_t mark) {
  Jq *jq = compiler->jq;
  for (Ref *name = jqPushed(jq); name < jq->words + mark; name++) {
    for (compiler->at = *name; *name && isNameByte(peek(compiler, 0));) compiler->at++;
    *name = *name ? jqSubstring(jq, compiler->pattern, *name, compiler->at) : JQ_NULL;
  }
  return jqPopRecord(jq, JQ_ARRAY, mark);
}

Ref jqCompileRegex(Jq *jq, Ref pattern, int32_t flags) {
  int32_t mark = jq->stack;
  Compiler compiler = {.jq = jq, .pattern = pattern, .flags = flags, .program = jqAllocate(jq, JQ_BLOB, 0)};
  compiler.code = (RegexInstruction *)jqFields(jq, compiler.program);
  if (accept(&compiler, "(?i)")) compiler.flags |= JQ_REGEX_IGNORES_CASE;
  emit(&compiler, 0, compiler.flags);
  beginGroup(&compiler, PLAIN);
  while (jqSpend(jq, 2 * INSTRUCTION_WORK) && skipSpace(&compiler)) compileNext(&compiler);
  if (compiler.depth > 1) refuse(&compiler);
  endAlternatives(&compiler, compiler.open);
  emit(&compiler, REGEX_MATCH, 0);
  return jqPair(jq, JQ_TUPLE, compiler.program, popNames(&compiler, mark));
}
