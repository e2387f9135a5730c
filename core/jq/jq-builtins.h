// The functions of values that are written in C. The compiler finds them in this table by name, so it has no list of
// its own.
#pragma once

#include "jq-heap.h"

// Gives one value, or JQ_NONE for no output. What it gives once the step has stopped is ignored.
// `arguments` lie on the stack, which was at `jq->mark` with them on it, and the machine resets the stack afterwards.
// There are `jq->argumentCount`. The one that was evaluated last is at index 0: for a method, that is the input.
typedef Ref JqFunction(Jq *jq, const Ref *arguments);

typedef enum {
  JQ_FUNCTION,       // Gets its arguments, without summaries or paths.
  JQ_METHOD,         // Gets the input before them.
  JQ_WRAPPED_METHOD, // Gets that input with its summary or path.
} JqForm;

typedef struct {
  const char *name; // Such as "ltrimstr/1". One without a count is for the parser alone, and one that ends in "?" may
                    // give nothing.
  JqFunction *run;
  uint8_t form;    // A JqForm.
  uint8_t variant; // For builtins that share a function.
} JqBuiltin;

// The last row has no name.
extern const JqBuiltin jqBuiltins[];

static inline int jqVariant(const Jq *jq) {
  return jqBuiltins[jq->builtin].variant;
}

// The machine calls these too, so they never pause, and their errors do not name the builtin that is running.

// `a + b`
Ref jqAdd(Jq *jq, Ref a, Ref b);
// `.[key]` and `.[from:to]`. The input may have a summary or a path, and the result then has a path too.
// Where they do not apply they give JQ_NONE, and fail unless they are optional.
Ref jqChild(Jq *jq, Ref input, Ref key, bool isOptional);
Ref jqSlice(Jq *jq, Ref input, Ref from, Ref to, bool isOptional);
// `child`, which was found under `key` of `parent`, with its path if the parent has one.
Ref jqLocate(Jq *jq, Ref parent, Ref key, Ref child);
