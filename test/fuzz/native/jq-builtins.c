// Runs one of jq's builtins on arguments from the input, twice: in a large heap with all the fuel that it wants, and in
// a small one that it may fill, with a pause at every chance. An answer has to be the same both ways.
//
// The first byte chooses the builtin, and the second the small heap's size. The arguments follow, with the byte 0xff
// between them. One that begins with `=` is JSON, and any other is a string.
#include "../../../core/base/base-scan.h"
#include "../../../core/jq/jq-functions.h"
#include "../../../core/jq/jq-json.h"
#include "support/fuzz.h"

enum { MAX_ARGUMENTS = 3, LARGE_HEAP_BYTES = 1 << 16, MAX_WORK = 1000000, MAX_MATCHES = 8 };

typedef struct {
  Jq *jq;
  int32_t turnFuel, workLeft;
} Run;

static int32_t findBuiltin(const char *name) {
  int32_t index = 0;
  while (strcmp(jqBuiltins[index].name, name)) index++;
  return index;
}

// Calls it as the machine does. A run that takes too long is left paused.
static Ref callAt(Run *run, int32_t builtin, const Ref *arguments, int32_t count) {
  Jq *jq = run->jq;
  int32_t stack = jq->stack;
  for (int32_t at = count - 1; at >= 0; at--) jqPush(jq, arguments[at]);
  if (jqHasStopped(jq)) return JQ_NONE;
  jq->builtin = builtin;
  jq->argumentCount = count;
  jq->mark = jq->stack;
  memset(jq->progress, 0, sizeof jq->progress);
  Ref result;
  do {
    jq->stop = JQ_RUNNING;
    jq->fuel = run->turnFuel;
    result = jqBuiltins[builtin].run(jq, jq->words + jq->mark);
    CHECK(jq->top <= jq->stack && jq->stack <= jq->mark);
    run->workLeft -= run->turnFuel - jq->fuel;
  } while (jq->stop == JQ_PAUSED && run->workLeft > 0);
  jq->stack = stack;
  return jqHasStopped(jq) ? JQ_NONE : result;
}

#define CALL(run, name, ...)                                                                                           \
  callAt(run, findBuiltin(name), (Ref[]){__VA_ARGS__}, (int32_t)(sizeof((Ref[]){__VA_ARGS__}) / sizeof(Ref)))

// The arguments are the subject, the pattern and the flags.
static Ref matchAll(Run *run, const Ref *arguments) {
  Jq *jq = run->jq;
  Ref text = arguments[0], regex = CALL(run, "_regex/2", arguments[1], arguments[2]);
  Ref found = jqAllocate(jq, JQ_ARRAY, 0), spans = found, match = CALL(run, "_search/1", text, regex);
  for (int32_t count = 0; match > JQ_NULL && count < MAX_MATCHES; count++) {
    const Ref parts[] = {CALL(run, "_describe/1", match), CALL(run, "_named/1", match), CALL(run, "_scanned/1", match)};
    found = jqWithField(jq, found, count, jqRecord(jq, JQ_ARRAY, parts, COUNT_OF(parts)));
    spans = jqWithField(jq, spans, count, jqWithField(jq, CALL(run, "_span/1", match), 2, arguments[1]));
    match = CALL(run, "_searchOn/1", match);
  }
  const Ref results[] = {found, CALL(run, "_pieces/1", text, spans), CALL(run, "_spliced/1", text, spans)};
  return jqRecord(jq, JQ_ARRAY, results, COUNT_OF(results));
}

static Ref deletePaths(Run *run, const Ref *arguments) {
  Jq *jq = run->jq;
  Ref value = arguments[0], paths = CALL(run, "_deletions/1", value, arguments[1]);
  for (int32_t at = 0; at < jqLength(jq, paths); at++) value = CALL(run, "_delete/1", value, jqFields(jq, paths)[at]);
  return value;
}

static bool isUtf8(const uint8_t *bytes, int32_t length) {
  return scanUtf8End((Input){bytes, length}, 0) == length;
}

static Ref takeArgument(Jq *jq, Input *input) {
  const uint8_t *bytes = input->bytes, *end = memchr(bytes, 0xff, (size_t)input->length);
  int32_t length = end ? (int32_t)(end - bytes) : input->length, taken = length + (end != NULL);
  *input = (Input){bytes + taken, input->length - taken};
  if (!isUtf8(bytes, length)) return JQ_NULL;
  if (length && *bytes == '=') return jqParseJson(jq, jqBytesRecord(jq, JQ_STRING, bytes + 1, length - 1));
  return jqBytesRecord(jq, JQ_STRING, bytes, length);
}

// A number that is spelled and read again is the same.
static void checkNumber(Jq *jq, Ref number) {
  uint8_t spelling[JQ_MAX_SPELLING_BYTES + 1] = {0};
  double value = jqDouble(jq, number);
  if (jqSpellNumber(jq, number, spelling) && isfinite(value)) CHECK(strtod((char *)spelling, NULL) == value);
}

// Gives the answer as JSON text, unless the run has stopped. Builtins with an underscore trust the library to give them
// the right arguments, so they are run in its order.
static Ref answer(Run *run, int32_t builtin, Input input) {
  Jq *jq = run->jq;
  const char *name = jqBuiltins[builtin].name;
  Ref arguments[MAX_ARGUMENTS], result;
  for (int32_t at = 0; at < MAX_ARGUMENTS; at++) arguments[at] = takeArgument(jq, &input);
  if (strstr(name, "_delet"))
    result = deletePaths(run, arguments);
  else if (*name == '_' && strchr(name, '/'))
    result = matchAll(run, arguments);
  else if (!strcmp(name, "_concatenate") || !strcmp(name, "_pair"))
    return JQ_NONE;
  else
    result = callAt(run, builtin, arguments, !strcmp(name, "_object") ? 2 : MAX_ARGUMENTS);
  if (result && jqTag(jq, result) == JQ_NUMBER) checkNumber(jq, result);
  return result ? CALL(run, "@json/0", result) : JQ_NONE;
}

static Run beginRun(int32_t heapBytes, int32_t turnFuel) {
  Jq *jq = malloc((size_t)heapBytes);
  jqInitHeap(jq, heapBytes);
  return (Run){jq, turnFuel, MAX_WORK};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int32_t count = 0;
  while (jqBuiltins[count].name) count++;
  if (size < 2) return 0;
  Input input = {data + 2, (int32_t)size - 2};
  Run large = beginRun(LARGE_HEAP_BYTES, MAX_WORK), small = beginRun(256 + 16 * data[1], 1);
  Ref expected = answer(&large, data[0] % count, input), actual = answer(&small, data[0] % count, input);
  int32_t length = jqLength(large.jq, expected);
  CHECK(isUtf8(jqBytes(large.jq, expected), length));
  if (large.jq->stop != JQ_PAUSED && small.jq->stop != JQ_PAUSED && small.jq->stop != JQ_HEAP_FULL) {
    CHECK(small.jq->stop == large.jq->stop && small.jq->error == large.jq->error);
    CHECK(jqLength(small.jq, actual) == length);
    CHECK(!memcmp(jqBytes(small.jq, actual), jqBytes(large.jq, expected), (size_t)length));
  }
  free(large.jq);
  free(small.jq);
  return 0;
}
