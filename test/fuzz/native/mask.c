// A case is a text, and SECRETS, in the environment, is the block. The search has to find just what a comparison with
// every form at every place does.
#include "../../../core/mask/mask-search.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer copy = copyOf(data, (int32_t)size);
  Input text = asInput(copy), secrets = {(const uint8_t *)getenv("SECRETS"), (int32_t)strlen(getenv("SECRETS"))};
  int32_t found = maskFind(text, 0, text.length, secrets);
  for (int32_t at = 0; at < text.length; at++) {
    int32_t length = text.bytes[at] ? maskSpellingAt(text, at, secrets) >> 1 : 0;
    CHECK(length <= text.length - at && (length > 0) == (at == found));
    if (length) found = maskFind(text, at + 1, text.length, secrets);
  }
  int32_t half = text.length / 2, state = maskJsonState((Input){text.bytes, half}, 0);
  CHECK(maskJsonState((Input){text.bytes + half, text.length - half}, state) == maskJsonState(text, 0));
  free(copy.bytes);
  return 0;
}
