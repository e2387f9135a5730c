// The memory of one filter: records grow from the start of `words`, and a stack from the end.
//
// A filter runs in steps, and a call of a builtin is one. Garbage is collected between steps only, so within a step a
// Ref or a pointer into the heap stays good. A step that cannot finish sets `stop`. From then on nothing is allocated,
// appended or pushed, and whatever makes a record gives JQ_NONE, which reads as a record of no type and no length. So
// code has to test only before it writes into a new record, reads a field by its index, or pops what it pushed.
// A step that found the heap full is taken again from its start after a collection.
//
// Above `floor` a finished record never changes, and refers to older records only; the collector relies on both.
// So a container is built by pushing its children, and then `jqPopRecord`.
#pragma once

#include "../base/host.h"

// The word at which a record begins or, if negative, a small integer.
// A record is a header, `tag | length << 8`, and then `length` fields or bytes.
typedef int32_t Ref;

typedef enum {
  JQ_NONE,
  // The tags of JSON values, in jq's order of sorting. The first three are also the values themselves.
  JQ_NULL,
  JQ_FALSE,
  JQ_TRUE,
  JQ_NUMBER,
  JQ_STRING,
  JQ_ARRAY,
  JQ_OBJECT, // Its fields are names and values in turn.
  JQ_BLOB,   // Bytes that are no JSON value.
  JQ_TUPLE,  // Fields that are no JSON value.
  // These two wrap the JSON value in their first field.
  JQ_SUMMARY, // Part of a value that streamed past, and what was worked out from the rest.
  JQ_LOCATED, // A value, and the array of keys that led to it.
  JQ_FIRST_FREE_TAG,
} JqTag;

// The second field of a summary is the whole value's length, as a small integer.
enum { JQ_SUMMARY_VALUE, JQ_SUMMARY_LENGTH, JQ_SUMMARY_PLACE, JQ_SUMMARY_GATHERING };

// The integers from -JQ_SMALL_LIMIT up to JQ_SMALL_LIMIT need no record.
#define JQ_SMALL_LIMIT 0x40000000

// Why a step cannot finish. The first cause stands.
typedef enum { JQ_RUNNING, JQ_HEAP_FULL, JQ_PAUSED, JQ_FAILED } JqStop;

#define JQ_PROGRESS_WORDS 6

// What the machine does next: see jq-machine.h.
typedef struct {
  Ref task;  // A node to start, or a frame to go on with.
  Ref value; // The node's input, or what the frame has waited for.
  Ref scope; // The variables and functions that the node can see.
  Ref next;  // The frame that gets the node's outputs.
} JqRegisters;

typedef struct {
  JqRegisters now;
  int32_t base;      // Where the stack was when the run began.
  int32_t stepStack; // Where it was when the present step began.
  bool isPaused;
  bool hasJustCollected;
  bool isUncaught; // The error has been raised, and nothing caught it.
} JqMachine;

typedef struct {
  int32_t top;   // The first free word.
  int32_t stack; // The word that was pushed last.
  int32_t floor; // Records below this are the filter itself, and stay.
  int32_t end;   // Where the stack ends and the collector's tables begin.
  int32_t stop;  // A JqStop.

  // See jq-errors.h.
  int32_t error;
  Ref subjects[2];
  int32_t isTextWanted; // The error was caught, by a handler that would read its words.

  // See jq-work.h.
  int32_t fuel;
  int32_t overdraft;
  int32_t progress[JQ_PROGRESS_WORDS];

  // See jq-builtins.h.
  int32_t builtin;
  int32_t argumentCount;
  int32_t mark;

  JqMachine machine;

  Ref words[];
} Jq;

static inline Ref jqSmall(int32_t integer) {
  return integer - JQ_SMALL_LIMIT;
}
static inline int32_t jqFromSmall(Ref ref) {
  return ref + JQ_SMALL_LIMIT;
}
static inline bool jqIsSmall(Ref ref) {
  return ref < 0;
}

static inline int jqTag(const Jq *jq, Ref ref) {
  return ref < 0 ? JQ_NUMBER : jq->words[ref] & 0xff;
}

// These three take a record, and so no small integer.
static inline int32_t jqLength(const Jq *jq, Ref record) {
  return jq->words[record] >> 8;
}
static inline Ref *jqFields(Jq *jq, Ref record) {
  return &jq->words[record + 1];
}
static inline uint8_t *jqBytes(Jq *jq, Ref record) {
  return (uint8_t *)&jq->words[record + 1];
}

static inline bool jqHasStopped(const Jq *jq) {
  return jq->stop != JQ_RUNNING;
}

// Lays an empty heap over `size` bytes, this struct included.
void jqInitHeap(Jq *jq, int32_t size);
bool jqHasRoom(const Jq *jq, int32_t words);

// The caller fills in the `length` fields. A record of bytes begins with a length of 0, and is extended.
Ref jqAllocate(Jq *jq, int tag, int32_t length);
// A record of these fields, which may lie in the heap.
Ref jqRecord(Jq *jq, int tag, const Ref *fields, int32_t length);
Ref jqPair(Jq *jq, int tag, Ref first, Ref second);
// A copy of `record` that has the `added` fields in place of `removed` fields at `at`. If `fields` is NULL, they are
// null.
Ref jqSplice(Jq *jq, Ref record, int32_t at, int32_t removed, const Ref *fields, int32_t added);
// A copy of `record` with one field replaced, or added at the end.
Ref jqWithField(Jq *jq, Ref record, int32_t index, Ref value);

// Lengthens the newest record by `count` bytes, and gives where they begin, or NULL. Its last word is padded with
// zeros.
uint8_t *jqExtend(Jq *jq, Ref record, int32_t count);
void jqAppend(Jq *jq, Ref record, const void *bytes, int32_t count);
// A record of these bytes, which may lie in the heap. It can be appended to until something else is allocated.
Ref jqBytesRecord(Jq *jq, int tag, const void *bytes, int32_t count);
// Cuts the newest record down to `length` bytes.
void jqTruncate(Jq *jq, Ref record, int32_t length);

// False if the step has stopped. The stack may hold plain integers within a step, and only Refs after it.
bool jqPush(Jq *jq, Ref value);
static inline Ref jqPop(Jq *jq) {
  return jq->words[jq->stack++];
}
// The word that was pushed last is at index 0, and the one before it at 1.
static inline Ref *jqPushed(Jq *jq) {
  return &jq->words[jq->stack];
}
// Makes a record of all that was pushed since the stack was at `mark`, and takes that off the stack.
Ref jqPopRecord(Jq *jq, int tag, int32_t mark);
