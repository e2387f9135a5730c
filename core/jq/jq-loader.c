#include "jq-loader.h"
#include "../base/utf8.h"
#include "jq-collector.h"
#include "jq-gathering.h"
#include "jq-json.h"
#include "jq-numbers.h"
#include "jq-strings.h"
#include "jq-values.h"

// What the stack holds of a container that is open. The children that are kept there are pushed after it.
typedef struct {
  Ref outer; // The level round it, as a small integer.
  Ref isArray;
  Ref place;
  Ref count;       // Of the children that have been read, as a small integer.
  Ref missing;     // Of the members that are needed by name and have not come yet, likewise.
  Ref keepsMember; // The member that is being read is kept, and not only shown to the taps.
  Ref gathering;
} Level;

#define LEVEL_WORDS ((int32_t)(sizeof(Level) / sizeof(Ref)))
// For a header, a few pushes, a summary or a frame.
#define SPARE_WORDS 12
#define TOKEN_WORK 150
#define NAME_WORK 40

// All that loading works on, for one call.
typedef struct {
  JqLoader *loader;
  Jq *jq;
  JqTokens *tokens;
} Loading;

static Level *innermost(const Loading *loading) {
  return (Level *)&loading->jq->words[loading->loader->level];
}

void jqLoaderStart(JqLoader *loader, const Jq *jq, Ref place) {
  loader->place = unlessWhole(jq, place);
}

bool jqIsNamed(Jq *jq, JqTokens *tokens, Ref name) {
  JsonToken token = jqTokensLast(tokens, JSON_NAME);
  jq->fuel -= NAME_WORK;
  return token.length == jqLength(jq, name) && !token.isPartial &&
         !memcmp(token.bytes, jqBytes(jq, name), token.length);
}

// Appends the token to the string on top of the stack, which it begins unless the token is a further piece.
static bool appendText(const Loading *loading) {
  Jq *jq = loading->jq;
  JsonToken token = jqTokensLast(loading->tokens, JSON_STRING);
  if (!jqMakeRoom(jq, token.length / 4 + SPARE_WORDS)) return false;
  if (!loading->tokens->isContinued) jqPush(jq, jqAllocate(jq, JQ_STRING, 0));
  jqAppend(jq, *jqPushed(jq), token.bytes, token.length);
  return true;
}

// Any number stands for one of which only the type is needed.
static void takeNumber(const Loading *loading) {
  Jq *jq = loading->jq;
  Ref place = loading->loader->place;
  JsonToken token = jqTokensLast(loading->tokens, JSON_NUMBER);
  if (place && !(placeAt(jq, place)->needs & PLACE_LENGTH)) {
    jqTokensDropValue(loading->tokens, JSON_NUMBER);
    jqPush(jq, jqSmall(0));
  } else if (jqMakeRoom(jq, smaller(token.length, JQ_MAX_NUMBER_CHARS) / 4 + SPARE_WORDS)) {
    jqPush(jq, jqNumberFromDigits(jq, token.bytes, token.length));
  }
}

// Cuts out all between the first and last characters that are needed.
static void cutMiddle(Jq *jq, Ref string, const Place *needed) {
  uint8_t *bytes = jqBytes(jq, string);
  int32_t length = jqLength(jq, string), headEnd = jqSkipChars(bytes, length, needed->head), tailStart = length;
  for (int32_t left = needed->tail; left;) left -= !utf8IsContinuation(bytes[--tailStart]);
  memmove(bytes + headEnd, bytes + tailStart, length - tailStart);
  jqTruncate(jq, string, headEnd + length - tailStart);
  jq->fuel -= 16 * length;
}

// True once it is complete.
static bool takeString(const Loading *loading) {
  Jq *jq = loading->jq;
  JqLoader *loader = loading->loader;
  const Place *needed = placeAt(jq, loader->place);
  if (loader->place && !needed->needs && !needed->head && !needed->tail) {
    jqTokensDropValue(loading->tokens, JSON_STRING);
    return jqPush(jq, jqAllocate(jq, JQ_STRING, 0));
  }
  if (!appendText(loading)) return false;
  JsonToken token = jqTokensLast(loading->tokens, JSON_STRING);
  if (!loader->place) return !token.isPartial;

  loader->chars = (loading->tokens->isContinued ? loader->chars : 0) + jqCountChars(token.bytes, token.length);
  bool hasMiddle = !(needed->needs & PLACE_EVERY_CHILD) && loader->chars - needed->head > needed->tail;
  if (hasMiddle) cutMiddle(jq, *jqPushed(jq), needed);
  if (token.isPartial && (!hasMiddle || needed->needs || needed->tail)) return false;
  jqTokensDropValue(loading->tokens, JSON_STRING);
  *jqPushed(jq) = jqSummarise(jq, loader->place, *jqPushed(jq), loader->chars, JQ_NONE);
  return true;
}

static Ref finishContainer(Jq *jq, const Level *level, int32_t mark, int32_t length) {
  if (level->place && level->isArray) return jqFinishList(jq, level->place, level->gathering, length);
  Ref container = jqPopRecord(jq, level->isArray ? JQ_ARRAY : JQ_OBJECT, mark);
  return jqSummarise(jq, level->place, container, length, level->gathering);
}

// Puts the container in place of its level on the stack. False if it does not fit.
static bool closeContainer(const Loading *loading, int32_t length) {
  Jq *jq = loading->jq;
  const Level *level = innermost(loading);
  int32_t mark = loading->loader->level, stack = jq->stack;
  Ref container = finishContainer(jq, level, mark, length);
  if (jq->stop == JQ_HEAP_FULL) {
    jq->stack = stack;
    if (jqCollect(jq)) container = finishContainer(jq, level, mark, length);
    if (jqHasStopped(jq)) return jqFailAsFull(jq);
  }
  loading->loader->level = jqFromSmall(level->outer);
  jq->stack = mark + LEVEL_WORDS;
  return jqPush(jq, container);
}

// Whether the container's child at this index is needed, whatever its name.
static bool wantsChild(Jq *jq, const Level *level, int32_t index) {
  const Place *needed = placeAt(jq, level->place);
  if (needed->needs & PLACE_EVERY_CHILD || jqOpenTap(jq, level->gathering, needed->taps)) return true;
  return level->isArray && (needed->tail || index < needed->head);
}

// Whether an object's members count as they pass, so that a later one cannot take the place of an earlier.
static bool streamsMembers(const Place *needed) {
  return needed->taps || needed->needs & PLACE_LENGTH;
}

static bool leaveContainer(const Loading *loading) {
  jqTokensLeave(loading->tokens);
  return closeContainer(loading, 0);
}

// True if the container has been closed instead, as nothing more is needed of it.
static bool prepareNextChild(const Loading *loading) {
  Jq *jq = loading->jq;
  const Level *level = innermost(loading);
  const Place *needed = placeAt(jq, level->place);
  jqLoaderStart(loading->loader, jq, level->place ? needed->each : JQ_NONE);
  loading->loader->isInMember = false;
  if (!level->place || wantsChild(jq, level, jqFromSmall(level->count))) return false;
  if (!level->isArray && (needed->members || needed->deleted || streamsMembers(needed))) return false;
  if (needed->needs & PLACE_LENGTH) {
    jqTokensCountRest(loading->tokens);
    return false;
  }
  return leaveContainer(loading);
}

// True if it is complete already.
static bool openContainer(const Loading *loading, bool isArray) {
  Jq *jq = loading->jq;
  JqLoader *loader = loading->loader;
  Level level = {jqSmall(loader->level), isArray ? JQ_TRUE : JQ_NONE, loader->place, jqSmall(0), jqSmall(0), 0, 0};
  Ref member = level.place ? placeAt(jq, level.place)->members : JQ_NONE;
  for (; member; member = memberAt(jq, member)->nextMember) level.missing++;
  loader->level = jq->stack -= LEVEL_WORDS;
  *innermost(loading) = level;
  return prepareNextChild(loading);
}

// The member that is needed under the name just read.
static const Member *findMember(const Loading *loading, Ref member) {
  Jq *jq = loading->jq;
  while (member && !jqIsNamed(jq, loading->tokens, memberAt(jq, member)->memberName)) {
    member = memberAt(jq, member)->nextMember;
  }
  return member ? memberAt(jq, member) : NULL;
}

static bool hasComeBefore(const Loading *loading, const Member *member) {
  for (int32_t at = loading->loader->level - 1; at > loading->jq->stack; at -= 2) {
    if (loading->jq->words[at] == member->memberName) return true;
  }
  return false;
}

static bool survivesDeletion(const Loading *loading, Ref names) {
  for (int32_t at = 0; at < jqLength(loading->jq, names); at++) {
    if (jqIsNamed(loading->jq, loading->tokens, jqFields(loading->jq, names)[at])) return false;
  }
  return names;
}

static bool needsTypeAlone(Jq *jq, Ref place) {
  for (int32_t at = 0; at < jqLength(jq, place); at++) {
    if (jqFields(jq, place)[at]) return false;
  }
  return place;
}

static void takeName(const Loading *loading) {
  Jq *jq = loading->jq;
  Level *level = innermost(loading);
  if (!level->place || loading->tokens->isContinued) {
    appendText(loading);
    return;
  }
  const Place *needed = placeAt(jq, level->place);
  const Member *member = findMember(loading, needed->members);
  bool isWantedAnyway = wantsChild(jq, level, 0), isKeptWhole = survivesDeletion(loading, needed->deleted);
  if (streamsMembers(needed)) jqNoteName(&loading->loader->repeats, jq, loading->tokens);
  loading->loader->isInMember = member || isWantedAnyway || isKeptWhole;
  if (member) {
    level->missing -= !hasComeBefore(loading, member);
    jqPush(jq, member->memberName);
  } else if (loading->loader->isInMember)
    appendText(loading);
  else
    jqTokensDropMember(loading->tokens);

  // What is needed of it in two ways is read whole.
  if (isKeptWhole || (member && isWantedAnyway && !needsTypeAlone(jq, needed->each)))
    loading->loader->place = JQ_NONE;
  else if (member)
    jqLoaderStart(loading->loader, jq, member->memberPlace);
  level->keepsMember = member || isKeptWhole || needed->needs & PLACE_EVERY_CHILD ? JQ_TRUE : JQ_NONE;
}

// The member on top of the stack takes the place of an earlier one with its name.
static void keepMember(const Loading *loading) {
  Ref value = jqPop(loading->jq), name = jqPop(loading->jq);
  jqPushMember(loading->jq, loading->loader->level, name, value);
}

// A child is on top of the stack, above its name if it has one. It may complete its container, and that the next.
static JqLoaderState addChild(const Loading *loading) {
  Jq *jq = loading->jq;
  while (loading->loader->level) {
    Level *level = innermost(loading);
    level->count++;
    if (level->place && (level->isArray || tapsOf(jq, level->place))) {
      jqMakeRoom(jq, SPARE_WORDS);
      Ref name = level->isArray ? JQ_NONE : jqPushed(jq)[1];
      jqStartRun(jq, jqFrame(jq, FRAME_NEW_ITEM, level->place, JQ_NONE, name, JQ_NONE, level->gathering),
                 *jqPushed(jq));
      return JQ_LOADER_RUNS_TAPS;
    }
    if (!level->isArray) keepMember(loading);
    if (!prepareNextChild(loading)) return JQ_LOADER_READS_ON;
  }
  return JQ_LOADER_HAS_VALUE;
}

// True if it completes a value.
static bool takeToken(const Loading *loading, JsonKind kind) {
  switch (kind) {
    case JSON_OBJECT:
    case JSON_ARRAY: return openContainer(loading, kind == JSON_ARRAY);
    case JSON_END: return closeContainer(loading, loading->tokens->deep.reader.count);
    case JSON_NAME: takeName(loading); return false;
    case JSON_STRING: return takeString(loading);
    case JSON_NUMBER: takeNumber(loading); return true;
    default: return jqPush(loading->jq, jqConstant(kind));
  }
}

JqLoaderState jqLoaderTake(JqLoader *loader, Jq *jq, JqTokens *tokens, JsonKind kind) {
  const Loading loading = {loader, jq, tokens};
  jq->fuel -= TOKEN_WORK;
  bool isComplete = jqMakeRoom(jq, LEVEL_WORDS + SPARE_WORDS) && takeToken(&loading, kind) && !jqHasStopped(jq);
  return isComplete ? addChild(&loading) : JQ_LOADER_READS_ON;
}

JqLoaderState jqLoaderResume(JqLoader *loader, Jq *jq, JqTokens *tokens) {
  const Loading loading = {loader, jq, tokens};
  Level *level = innermost(&loading);
  level->gathering = jq->machine.now.value;
  if (level->keepsMember)
    keepMember(&loading);
  else
    jq->stack += level->isArray ? 1 : 2;
  return prepareNextChild(&loading) ? addChild(&loading) : JQ_LOADER_READS_ON;
}

bool jqLoaderIsSatisfied(const JqLoader *loader, Jq *jq) {
  if (!loader->level || loader->isInMember || ((const Level *)&jq->words[loader->level])->isArray) return false;
  for (int32_t at = loader->level; at;) {
    const Level *level = (const Level *)&jq->words[at];
    const Place *needed = placeAt(jq, level->place);
    // Each outer container has a child that has not been counted yet.
    if (!level->place || wantsChild(jq, level, jqFromSmall(level->count) + 1) || needed->needs & PLACE_LENGTH)
      return false;
    if (!level->isArray && (level->missing != jqSmall(0) || needed->deleted)) return false;
    at = jqFromSmall(level->outer);
  }
  return true;
}

JqLoaderState jqLoaderLeave(JqLoader *loader, Jq *jq, JqTokens *tokens) {
  const Loading loading = {loader, jq, tokens};
  return leaveContainer(&loading) ? addChild(&loading) : JQ_LOADER_READS_ON;
}
