// Compiles a regular expression in one pass, straight into the newest record of the heap.
#include "jq-characters.h"
#include "jq-regex-pattern.h"
#include "jq-regex.h"
#include "jq-strings.h"
#include "jq-work.h"

#define MAX_GROUPS 24
#define MAX_NESTING 12
// No subject is wider than this, so wider patterns need not be told apart.
#define MAX_WIDTH JQ_SMALL_LIMIT
#define INSTRUCTION_WORK 150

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
  Pattern pattern;
  Ref program;
  int32_t flags;
  RegexInstruction *code;
  int32_t size;
  int32_t depth, groups;
  Group open[MAX_NESTING + 1];
} Compiler;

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
  bool isEndless = times.most == PATTERN_ENDLESS;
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
  Pattern *pattern = &compiler->pattern;
  patternSkipSpace(pattern);
  Quantifier times = patternPeekQuantifier(pattern);
  Group *group = &compiler->open[compiler->depth - 1];
  int64_t total = group->width + (int64_t)times.least * width;
  group->width = total < MAX_WIDTH ? (int32_t)total : MAX_WIDTH;
  group->hasFixedWidth &= times.least == times.most;
  if (!times.length) return;
  pattern->at += times.length;
  bool isLazy = patternAccept(pattern, "?");
  // Engines differ on a loop that can match nothing, and on `{2}?`.
  bool isDoubtful = (!width && times.most > 1) || (isLazy && times.least == times.most);
  if (isDoubtful || times.most < times.least || larger(times.least, times.most % PATTERN_ENDLESS) > PATTERN_MAX_COUNT)
    patternRefuse(pattern);
  else if (isLazy || !isOneCharacter)
    unroll(compiler, start, times, isLazy ? REGEX_LAZY_FORK : REGEX_FORK);
  else {
    insert(compiler, start, REGEX_REPEAT, times.most);
    insert(compiler, start, REGEX_REPEAT, times.least);
  }
}

static void compileSetItem(Compiler *compiler) {
  Pattern *pattern = &compiler->pattern;
  int32_t posix = patternPeek(pattern, 0) == '[' ? patternAcceptOneOf(pattern, POSIX_NAMES) : -1;
  if (posix >= 0) {
    const char *ends = jqNthWord(POSIX_SETS, posix);
    for (; ends[1]; ends += 2) emit(compiler, ends[0], ends[1]);
    emit(compiler, REGEX_CLASS, *ends);
  } else if (patternIsAtEscape(pattern, "dDwWsS"))
    emit(compiler, REGEX_CLASS, patternTakeEscaped(pattern));
  else if (patternPeek(pattern, 0) == '[' || patternAccept(pattern, "&&"))
    patternRefuse(pattern);
  else {
    int32_t first = patternTakeCharacter(pattern);
    int32_t last =
        patternPeek(pattern, 1) != ']' && patternAccept(pattern, "-") ? patternTakeCharacter(pattern) : first;
    if (last < first) patternRefuse(pattern);
    emit(compiler, first, last);
  }
}

// A class such as `\d`, or a set in brackets.
static void compileSet(Compiler *compiler) {
  Pattern *pattern = &compiler->pattern;
  int32_t start = compiler->size;
  bool hasBrackets = patternAccept(pattern, "[");
  emit(compiler, REGEX_SET, 0);
  emit(compiler, REGEX_SET, hasBrackets && patternAccept(pattern, "^"));
  do compileSetItem(compiler);
  while (hasBrackets && !jqHasStopped(compiler->jq) && !patternAccept(pattern, "]"));
  setOperand(compiler, start, compiler->size - start - 1);
}

static void compileAtom(Compiler *compiler) {
  Pattern *pattern = &compiler->pattern;
  int32_t start = compiler->size, width = 1;
  if (patternAccept(pattern, "."))
    emit(compiler, REGEX_ANY, 0);
  else if (patternPeek(pattern, 0) == '[' || patternIsAtEscape(pattern, "dDwWsS"))
    compileSet(compiler);
  else {
    int32_t code = patternTakeCharacter(pattern);
    if (compiler->flags & JQ_REGEX_IGNORES_CASE) {
      code = jqFoldCase(compiler->jq, code);
      if (code == REGEX_SHARP_S) code = 's', width = 2;
    }
    for (int32_t count = 0; count < width; count++) emit(compiler, REGEX_CHARACTER, code);
  }
  quantify(compiler, start, width, width == 1);
}

static GroupKind takeGroupKind(Compiler *compiler) {
  Pattern *pattern = &compiler->pattern;
  bool isNamed = !patternIsAmong(pattern, 2, "=!") && patternAccept(pattern, "?<");
  if (!isNamed && patternAccept(pattern, "?")) {
    int32_t kind = patternAcceptOneOf(pattern, GROUP_OPENINGS);
    if (kind < 0) patternRefuse(pattern);
    return (GroupKind)larger(kind, PLAIN);
  }
  int32_t start = pattern->at;
  while (isNamed && patternIsNameByte(patternPeek(pattern, 0))) pattern->at++;
  jqPush(compiler->jq, isNamed ? start : 0);
  compiler->groups++;
  if (isNamed && (pattern->at == start || !patternAccept(pattern, ">"))) patternRefuse(pattern);
  for (int32_t level = 0; level < compiler->depth; level++) {
    if (compiler->open[level].kind != CAPTURING && compiler->open[level].kind != PLAIN) patternRefuse(pattern);
  }
  return CAPTURING;
}

static bool isBehind(GroupKind kind) {
  return kind == BEHIND || kind == NOT_BEHIND;
}

static void beginGroup(Compiler *compiler, GroupKind kind) {
  int32_t start = compiler->size;
  if (compiler->groups > MAX_GROUPS || compiler->depth > MAX_NESTING) {
    patternRefuse(&compiler->pattern);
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
  Pattern *pattern = &compiler->pattern;
  Group *group = &compiler->open[compiler->depth - 1];
  if (compiler->depth == 1 || (isBehind(group->kind) && !group->hasFixedWidth)) {
    patternRefuse(pattern);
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
  else if (!width && patternIsAmong(pattern, 0, "?{"))
    patternRefuse(pattern);
  quantify(compiler, group->start, width, false);
}

static void compileNext(Compiler *compiler) {
  Pattern *pattern = &compiler->pattern;
  if (patternAccept(pattern, "|"))
    beginAlternative(compiler);
  else if (patternAccept(pattern, "("))
    beginGroup(compiler, takeGroupKind(compiler));
  else if (patternAccept(pattern, ")"))
    endGroup(compiler);
  else if (patternAccept(pattern, "^"))
    emit(compiler, REGEX_ASSERT, 'A');
  else if (patternAccept(pattern, "$"))
    emit(compiler, REGEX_ASSERT, 'Z');
  else if (patternIsAtEscape(pattern, "AzZbB"))
    emit(compiler, REGEX_ASSERT, patternTakeEscaped(pattern));
  else if (patternPeekQuantifier(pattern).length)
    patternRefuse(pattern);
  else
    compileAtom(compiler);
}

// Makes the array of names from where they begin, which has been pushed since `mark`.
static Ref popNames(Compiler *compiler, int32_t mark) {
  Jq *jq = compiler->jq;
  for (Ref *name = jqPushed(jq); name < jq->words + mark; name++) {
    for (compiler->pattern.at = *name; *name && patternIsNameByte(patternPeek(&compiler->pattern, 0));)
      compiler->pattern.at++;
    *name = *name ? jqSubstring(jq, compiler->pattern.text, *name, compiler->pattern.at) : JQ_NULL;
  }
  return jqPopRecord(jq, JQ_ARRAY, mark);
}

Ref jqCompileRegex(Jq *jq, Ref pattern, int32_t flags) {
  int32_t mark = jq->stack;
  Compiler compiler = {.jq = jq,
                       .pattern = {jq, pattern, 0, flags & JQ_REGEX_EXTENDED},
                       .flags = flags,
                       .program = jqAllocate(jq, JQ_BLOB, 0)};
  compiler.code = (RegexInstruction *)jqFields(jq, compiler.program);
  if (patternAccept(&compiler.pattern, "(?i)")) compiler.flags |= JQ_REGEX_IGNORES_CASE;
  emit(&compiler, 0, compiler.flags);
  beginGroup(&compiler, PLAIN);
  while (jqSpend(jq, 2 * INSTRUCTION_WORK) && patternSkipSpace(&compiler.pattern)) compileNext(&compiler);
  if (compiler.depth > 1) patternRefuse(&compiler.pattern);
  endAlternatives(&compiler, compiler.open);
  emit(&compiler, REGEX_MATCH, 0);
  return jqPair(jq, JQ_TUPLE, compiler.program, popNames(&compiler, mark));
}
