#include "../base/export.h"
#include "json-escapes.h"
#include "json-reader.h"

static int32_t jsonNextToken(Buffer state, Buffer window) {
  return jsonNext((JsonReader *)state.bytes, window.bytes);
}

EXPORT(jsonNextToken, BUFFER(0), BUFFER(1))
EXPORT(jsonUnescape, BUFFER(0))
