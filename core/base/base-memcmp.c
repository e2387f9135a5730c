// WebAssembly has instructions to copy and fill memory, and none to compare it.
#include "host.h"

#ifdef __wasm__
int memcmp(const void *a, const void *b, size_t count) {
  const uint8_t *left = a, *right = b;
  for (size_t at = 0; at < count; at++) {
    if (left[at] != right[at]) return left[at] - right[at];
  }
  return 0;
}
#endif
