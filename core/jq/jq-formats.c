// `@csv` and its kin, and `join`.
#include "../base/base-scan.h"
#include "jq-functions.h"
#include "jq-json.h"

static const char BASE64_DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

typedef struct {
  const char *special; // The characters that are escaped, beside NUL.
  const char *escapes; // What stands for each, with a zero byte after it.
  char quote[2], separator;
} Format;

static const Format FORMATS[] = {
    [JQ_FORMAT_HTML] = {"<>&'\"", "&lt;\0&gt;\0&amp;\0&apos;\0&quot;", "", 0},
    [JQ_FORMAT_CSV] = {"\"", "\"\"", "\"", ','},
    [JQ_FORMAT_TSV] = {"\t\r\n\\", "\\t\0\\r\0\\n\0\\\\", "", '\t'},
    [JQ_FORMAT_SHELL] = {"'", "'\\''", "'", ' '},
};

Ref jqRunToJson(Jq *jq, const Ref *arguments) {
  return jqToJson(jq, arguments[0]);
}

Ref jqRunToText(Jq *jq, const Ref *arguments) {
  return jqTag(jq, arguments[0]) == JQ_STRING ? arguments[0] : jqRunToJson(jq, arguments);
}

static void appendScalar(Jq *jq, Ref string, Ref value) {
  if (jqIsContainer(jq, value))
    jqFail(jq, JQ_ERROR_BAD_ITEM, value, JQ_NONE);
  else if (jqTag(jq, value) == JQ_STRING)
    jqAppendString(jq, string, value);
  else
    jqAppendJson(jq, string, value);
}

static void appendForUri(Jq *jq, Ref string, uint8_t byte) {
  bool isPlain = isAsciiLetter(byte) || isAsciiDigit(byte) || jqIndexAmong("-_.~", byte) >= 0;
  jqAppendByte(jq, string, isPlain ? byte : '%');
  if (!isPlain) jqAppendHex(jq, string, byte, 2);
}

static void appendEscaped(Jq *jq, Ref string, uint8_t byte) {
  const Format *format = &FORMATS[jqVariant(jq)];
  int32_t index = jqIndexAmong(format->special, byte);
  if (index >= 0)
    jqAppendAscii(jq, string, jqNthWord(format->escapes, index));
  else if (byte)
    jqAppendByte(jq, string, byte);
  else
    jqAppendAscii(jq, string, "\\0");
}

// Goes on from `*at`, and gives false if it has stopped before the end of the text.
static bool appendAllEscaped(Jq *jq, Ref string, Ref text, int32_t *at) {
  for (; *at < jqLength(jq, text) && !jqPauses(jq); ++*at) {
    jqSpend(jq, 3 * JQ_REWRITE_WORK);
    (jqVariant(jq) == JQ_FORMAT_URI ? appendForUri : appendEscaped)(jq, string, jqBytes(jq, text)[*at]);
  }
  return !jqHasStopped(jq);
}

// A builtin's progress in making one text of another.
typedef struct {
  Ref text, result;
  int32_t at;
} Rewriting;

static Rewriting *beginRewriting(Jq *jq, const Ref *arguments) {
  Rewriting *rewriting = (Rewriting *)jq->progress;
  if (!rewriting->result) {
    rewriting->text = jqRunToText(jq, arguments);
    rewriting->result = jqBeginString(jq);
  }
  return rewriting;
}

Ref jqRunEscape(Jq *jq, const Ref *arguments) {
  Rewriting *rewriting = beginRewriting(jq, arguments);
  appendAllEscaped(jq, rewriting->result, rewriting->text, &rewriting->at);
  return rewriting->result;
}

// In a table's row, null and NaN are empty cells. For the shell, a lone value is a row too.
Ref jqRunRow(Jq *jq, const Ref *arguments) {
  const Format *format = &FORMATS[jqVariant(jq)];
  bool isShell = jqVariant(jq) == JQ_FORMAT_SHELL, isList = jqTag(jq, arguments[0]) == JQ_ARRAY;
  if (!isShell && !jqExpect(jq, arguments[0], JQ_ARRAY)) return JQ_NONE;
  int32_t *line = &jq->progress[0], *index = &jq->progress[1], *isBegun = &jq->progress[2], *at = &jq->progress[3];
  if (!*line) *line = jqBeginString(jq);
  for (; *index < (isList ? jqLength(jq, arguments[0]) : 1); ++*index, *isBegun = false, *at = 0) {
    if (jqPauses(jq)) return JQ_NONE;
    jqSpend(jq, 4 * JQ_ITEM_WORK);
    Ref item = isList ? jqFields(jq, arguments[0])[*index] : arguments[0];
    if (*index && !*isBegun) jqAppendByte(jq, *line, format->separator);
    if (jqTag(jq, item) != JQ_STRING) {
      if (isShell || !(item == JQ_NULL || jqIsNan(jq, item))) appendScalar(jq, *line, item);
      continue;
    }
    if (!*isBegun) jqAppendAscii(jq, *line, format->quote);
    *isBegun = true;
    if (!appendAllEscaped(jq, *line, item, at)) return JQ_NONE;
    jqAppendAscii(jq, *line, format->quote);
  }
  return *line;
}

Ref jqRunJoin(Jq *jq, const Ref *arguments) {
  Ref list = arguments[0], separator = arguments[1];
  if (!jqIsContainer(jq, list)) return jqFail(jq, JQ_ERROR_DOES_NOT_APPLY, list, JQ_NONE);
  int32_t *joined = &jq->progress[0];
  if (!*joined) *joined = jqBeginString(jq);
  for (int32_t *at = &jq->progress[1]; *at < jqCountChildren(jq, list); ++*at) {
    if (jqPauses(jq)) return JQ_NONE;
    jqSpend(jq, 2 * JQ_ITEM_WORK);
    Ref item = jqNthChild(jq, list, *at);
    if (*at && separator != JQ_NULL && jqExpect(jq, separator, JQ_STRING)) jqAppendString(jq, *joined, separator);
    if (item != JQ_NULL) appendScalar(jq, *joined, item);
  }
  return *joined;
}

Ref jqRunEncodeBase64(Jq *jq, const Ref *arguments) {
  Rewriting *rewriting = beginRewriting(jq, arguments);
  const uint8_t *bytes = jqBytes(jq, rewriting->text);
  int32_t length = jqLength(jq, rewriting->text);
  for (int32_t *at = &rewriting->at; *at < length && !jqPauses(jq); *at += 3) {
    int32_t group = 0;
    char digits[4];
    for (int32_t index = 0; index < 3; index++) group = group << 8 | (*at + index < length ? bytes[*at + index] : 0);
    for (int32_t index = 0; index < 4; index++)
      digits[index] = *at + index > length ? '=' : BASE64_DIGITS[group >> (18 - 6 * index) & 63];
    jqAppend(jq, rewriting->result, digits, sizeof digits);
    jqSpend(jq, 4 * JQ_REWRITE_WORK);
  }
  return rewriting->result;
}

static bool isWellFormed(Jq *jq, Ref string) {
  jqSpend(jq, 2 * JQ_SCAN_WORK * jqLength(jq, string));
  return scanUtf8End((Input){jqBytes(jq, string), jqLength(jq, string)}, 0) == jqLength(jq, string);
}

Ref jqRunDecodeUri(Jq *jq, const Ref *arguments) {
  Rewriting *rewriting = beginRewriting(jq, arguments);
  const uint8_t *bytes = jqBytes(jq, rewriting->text);
  int32_t length = jqLength(jq, rewriting->text);
  for (int32_t *at = &rewriting->at; *at < length; ++*at) {
    if (jqPauses(jq)) return JQ_NONE;
    jqSpend(jq, JQ_REWRITE_WORK);
    int32_t byte = bytes[*at];
    if (byte == '%') {
      if (*at + 2 >= length || hexValue(bytes[*at + 1]) < 0 || hexValue(bytes[*at + 2]) < 0) break;
      byte = hexValue(bytes[*at + 1]) << 4 | hexValue(bytes[*at + 2]);
      *at += 2;
    }
    jqAppendByte(jq, rewriting->result, byte);
  }
  if (rewriting->at == length && isWellFormed(jq, rewriting->result)) return rewriting->result;
  return jqFail(jq, JQ_ERROR_NOT_PERCENT_ENCODED, rewriting->text, JQ_NONE);
}

static int32_t base64Value(uint8_t digit) {
  if (isAsciiLetter(digit)) return digit < 'a' ? digit - 'A' : digit - 'a' + 26;
  return isAsciiDigit(digit) ? digit - '0' + 52 : digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

Ref jqRunDecodeBase64(Jq *jq, const Ref *arguments) {
  Rewriting *rewriting = beginRewriting(jq, arguments);
  const uint8_t *digits = jqBytes(jq, rewriting->text);
  int32_t *at = &rewriting->at;
  for (; *at < jqLength(jq, rewriting->text) && digits[*at] != '='; ++*at) {
    if (jqPauses(jq)) return JQ_NONE;
    jqSpend(jq, 2 * JQ_REWRITE_WORK);
    int32_t value = base64Value(digits[*at]), place = *at % 4;
    if (value < 0) return jqRefuse(jq, JQ_ERROR_NOT_BASE64);
    // Each digit but the first of four completes a byte, which began in the digit before.
    if (place) jqAppendByte(jq, rewriting->result, (base64Value(digits[*at - 1]) << 6 | value) >> (6 - 2 * place));
  }
  if (*at % 4 == 1) return jqRefuse(jq, JQ_ERROR_BASE64_CUT_SHORT);
  // jq has its own way of mending such bytes.
  return isWellFormed(jq, rewriting->result) ? rewriting->result : jqRefuse(jq, JQ_ERROR_DECODES_TO_BYTES);
}
