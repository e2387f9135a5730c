#include "jq-json.h"
#include "../json/json-escapes.h"
#include "jq-numbers.h"
#include "jq-values.h"
#include "jq-work.h"

#define TOKEN_WORK 200
#define WORK_PER_BYTE 24
#define PIECE_BYTES 64

static JsonToken wordToken(JsonKind kind, const char *word) {
  JsonToken token = {.kind = kind, .bytes = (const uint8_t *)word};
  while (word[token.length]) token.length++;
  return token;
}

static JsonToken firstToken(Jq *jq, Ref value, bool keepsDigits, uint8_t *spelling) {
  int tag = jqTag(jq, value);
  if (tag == JQ_ARRAY) return wordToken(JSON_ARRAY, "[");
  if (tag == JQ_OBJECT) return wordToken(JSON_OBJECT, "{");
  if (tag < JQ_NUMBER) {
    JsonKind kind = tag == JQ_TRUE ? JSON_TRUE : tag == JQ_FALSE ? JSON_FALSE : JSON_NULL;
    return wordToken(kind, jsonLiteral(kind));
  }
  if (tag == JQ_NUMBER && !(keepsDigits && jqHasDigits(jq, value))) {
    return (JsonToken){JSON_NUMBER, spelling, jqSpellNumber(jq, value, spelling), false};
  }
  return (JsonToken){tag == JQ_NUMBER ? JSON_NUMBER : JSON_STRING, jqBytes(jq, value), jqLength(jq, value), false};
}

bool jqNextToken(Jq *jq, JqTraversal *traversal, JsonToken *token, uint8_t *spelling) {
  Ref value = traversal->next;
  bool isName = false;
  traversal->next = JQ_NONE;
  if (!jqSpend(jq, TOKEN_WORK)) return false;
  if (!value) {
    if (jq->stack == traversal->mark) return false;
    int32_t index = jqPushed(jq)[0]++;
    Ref container = jqPushed(jq)[1];
    bool isObject = jqTag(jq, container) == JQ_OBJECT;
    if (index == jqLength(jq, container)) {
      jq->stack += JQ_TRAVERSAL_LEVEL_WORDS;
      *token = wordToken(JSON_END, isObject ? "}" : "]");
      return true;
    }
    value = jqFields(jq, container)[index];
    isName = isObject && index % 2 == 0;
  }
  value = jqPlain(jq, value);
  *token = firstToken(jq, value, traversal->keepsDigits, spelling);
  if (isName) token->kind = JSON_NAME;
  if (!jqIsContainer(jq, value)) return true;
  if (traversal->mark - jq->stack == JQ_TRAVERSAL_LEVEL_WORDS * JSON_MAX_DEPTH)
    jqFail(jq, JQ_ERROR_VALUE_TOO_DEEP, JQ_NONE, JQ_NONE);
  return jqPush(jq, value) && jqPush(jq, 0);
}

static void appendToken(Jq *jq, Ref string, JsonWriter *writer, JsonToken token) {
  uint8_t piece[PIECE_BYTES];
  jqSpend(jq, token.length * WORK_PER_BYTE);
  do jqAppend(jq, string, piece, jsonWrite(writer, &token, piece, PIECE_BYTES));
  while (token.length);
}

void jqAppendJson(Jq *jq, Ref string, Ref scalar) {
  uint8_t spelling[JQ_MAX_SPELLING_BYTES];
  appendToken(jq, string, &(JsonWriter){.escapesDelete = true}, firstToken(jq, scalar, false, spelling));
}

Ref jqToJson(Jq *jq, Ref value) {
  Ref *string = &jq->progress[JQ_PROGRESS_WORDS - 2];
  int32_t *separator = &jq->progress[JQ_PROGRESS_WORDS - 1];
  JqTraversal traversal = {.next = *string ? JQ_NONE : value, .mark = jq->mark};
  JsonWriter writer = {.separator = *separator, .escapesDelete = true};
  JsonToken token;
  uint8_t spelling[JQ_MAX_SPELLING_BYTES];
  if (!*string) *string = jqAllocate(jq, JQ_STRING, 0);
  while (jqNextToken(jq, &traversal, &token, spelling)) {
    appendToken(jq, *string, &writer, token);
    if (jq->stack < jq->mark) jqPauses(jq);
  }
  *separator = writer.separator;
  return *string;
}

static Ref parseScalar(Jq *jq, JsonKind kind, const uint8_t *bytes, int32_t length) {
  if (kind == JSON_NUMBER) return jqNumberFromDigits(jq, bytes, length);
  if (kind > JSON_NUMBER) return jqConstant(kind);
  Ref string = jqBytesRecord(jq, JQ_STRING, bytes, length);
  if (string) jqTruncate(jq, string, jsonUnescape((Buffer){jqBytes(jq, string), length}));
  return string;
}

// Under the children of each open container, the stack has its tag, and where the children of the one round it begin.
Ref jqParseJson(Jq *jq, Ref string) {
  DeepJsonReader deep = {.reader = {.mostDepth = JSON_MAX_DEPTH, .filled = jqLength(jq, string), .isEnded = true}};
  JsonReader *reader = &deep.reader;
  uint8_t *text = jqBytes(jq, string);
  int32_t children = jq->stack;
  jqSpend(jq, reader->filled * WORK_PER_BYTE);
  while (jqSpend(jq, TOKEN_WORK)) {
    JsonKind kind = jsonNext(reader, text);
    if (kind == JSON_DONE) return jqPop(jq);
    if (kind > JSON_DONE) {
      return jqFail(jq, kind == JSON_TOO_DEEP ? JQ_ERROR_TEXT_TOO_DEEP : JQ_ERROR_NOT_JSON, string, JQ_NONE);
    }
    if (kind < JSON_END) {
      jqPush(jq, children);
      jqPush(jq, kind == JSON_ARRAY ? JQ_ARRAY : JQ_OBJECT);
      children = jq->stack;
      continue;
    }
    Ref value = kind == JSON_END ? jqPopRecord(jq, jq->words[children], children)
                                 : parseScalar(jq, kind, text + reader->start, reader->end - reader->start);
    if (jqHasStopped(jq)) break;
    if (kind == JSON_END) {
      jqPop(jq);
      children = jqPop(jq);
    }
    if (kind == JSON_NAME || !reader->depth || jq->words[children] == JQ_ARRAY)
      jqPush(jq, value);
    else
      jqPushMember(jq, children, jqPop(jq), value);
  }
  return JQ_NONE;
}
