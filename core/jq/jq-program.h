// What the compiler in modules/read/jq/filter/ leaves below the heap's floor: a tree of nodes, the places that say what
// it needs of a document, and a plan. nodes.ts, places.ts and plan.ts explain them, and have the same names and
// numbers.
#pragma once
#include "jq-heap.h"

// A node's tag.
enum {
  NODE_IDENTITY = JQ_FIRST_FREE_TAG,
  NODE_LITERAL,
  NODE_VARIABLE,
  NODE_CHILD,
  NODE_SLICE,
  NODE_ITERATE,
  NODE_PIPE,
  NODE_COMMA,
  NODE_ALTERNATIVE,
  NODE_TRY,
  NODE_IF,
  NODE_BIND,
  NODE_APPLY,
  NODE_FOLD,
  NODE_LIMIT,
  NODE_REDUCE,
  NODE_DEFINE,
  NODE_CALL,
  NODE_PATH,
  NODE_EMPTY,
  NODE_EMIT,
};

// The one trait that matters when a filter runs.
enum { NODE_IS_SIMPLE = 4 };

// What NODE_ITERATE yields.
enum { NODE_VALUES = -1, NODE_ELEMENTS = -2, NODE_KEYS = -3, NODE_ENTRIES = -4 };

// The kinds of NODE_FOLD.
enum {
  NODE_COLLECT = -1,
  NODE_SUM = -2,
  NODE_LAST = -3,
  NODE_MIN = -4,
  NODE_MAX = -5,
  NODE_SORT = -6,
  NODE_UNIQUE = -7,
  NODE_GROUP = -8,
  NODE_SORT_PAIRS = -9,
};

// A node has only the fields of its kind.
typedef struct {
  Ref header;
  Ref traits;
  union {
    Ref constant, id, key, from, yields, left, condition, builtin, foldKind, count;
  };
  union {
    Ref isOptional, right, then, source, definition, arguments;
  };
  union {
    Ref to, otherwise, body, by, update;
  };
  Ref start;
  Ref extract;
} Node;

// The bits of a place's `needs`.
enum { PLACE_WHOLE = 1, PLACE_EVERY_CHILD = 2, PLACE_LENGTH = 4 };

typedef struct {
  Ref header;
  int32_t needs;
  int32_t head;
  int32_t tail;
  Ref each;
  Ref members;
  Ref taps;
  Ref mirror;
  Ref deleted;
} Place;

typedef struct {
  Ref header;
  Ref memberName;
  Ref memberPlace;
  Ref nextMember;
} Member;

typedef struct {
  Ref header;
  Ref tapNode;
  Ref tapResult;
  Ref nextTap;
} Tap;

// The kinds of a path's steps.
enum { PATH_MEMBER, PATH_INDEX, PATH_EACH, PATH_RANGE, PATH_SLICE };

enum { MAX_PATH_STEPS = 10 };

typedef struct {
  int32_t kind;
  Ref name;
  int32_t from;
  int32_t to;
  Ref filter;
} PathStep;

typedef struct {
  Ref header;
  Ref rest;
  Ref restPlace;
  Ref strayPlace;
  int32_t isBracketed;
  int32_t stepCount;
  PathStep steps[];
} Plan;

static inline const Node *nodeAt(const Jq *jq, Ref node) {
  return (const Node *)&jq->words[node];
}

static inline const Place *placeAt(const Jq *jq, Ref place) {
  return (const Place *)&jq->words[place];
}

static inline const Member *memberAt(const Jq *jq, Ref member) {
  return (const Member *)&jq->words[member];
}

static inline const Tap *tapAt(const Jq *jq, Ref tap) {
  return (const Tap *)&jq->words[tap];
}

static inline bool isSimple(const Jq *jq, Ref node) {
  return nodeAt(jq, node)->traits & NODE_IS_SIMPLE;
}

static inline Ref firstStage(const Jq *jq, Ref node) {
  return jqTag(jq, node) == NODE_PIPE ? nodeAt(jq, node)->left : node;
}

// What follows the first stage, if anything does.
static inline Ref laterStages(const Jq *jq, Ref node) {
  return jqTag(jq, node) == NODE_PIPE ? nodeAt(jq, node)->right : JQ_NONE;
}

// The place, or JQ_NONE if its values are needed whole.
static inline Ref unlessWhole(const Jq *jq, Ref place) {
  return place && placeAt(jq, place)->needs & PLACE_WHOLE ? JQ_NONE : place;
}

static inline Ref tapsOf(const Jq *jq, Ref place) {
  return place ? placeAt(jq, place)->taps : JQ_NONE;
}
