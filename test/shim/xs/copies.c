// For the sanitized xsnap: gives the core copies of a call's arrays. Each has an allocation of its own, so a step
// outside it is seen, and so is a pointer that was kept from an earlier call.
#include "../../../core/base/export.h"
#include <stdlib.h>

// The binding's own functions, under the names that on-xs.ts gives them.
__typeof__(hostBytes) boundBytes;
__typeof__(hostStretch) boundStretch;
__typeof__(hostBuffers) boundBuffers;
__typeof__(hostText) boundText;
__typeof__(hostInteger) boundInteger;
__typeof__(hostReturn) boundReturn;

enum { MAX_COPIES = 1024 };

static struct {
  Buffer copy;
  // NULL if the copy is only read.
  uint8_t *original;
} copies[MAX_COPIES];
static int32_t count;
static bool isInBinding;

// The binding throws by a jump, which leaves the copies of that call behind.
static void enterBinding(void) {
  while (isInBinding && count) free(copies[--count].copy.bytes);
  isInBinding = true;
}

#define BOUND(call)                                                                                                    \
  ({                                                                                                                   \
    enterBinding();                                                                                                    \
    __auto_type result = (call);                                                                                       \
    isInBinding = false;                                                                                               \
    result;                                                                                                            \
  })

static Buffer copyOf(Buffer original, bool isChanged) {
  if (count == MAX_COPIES) abort();
  Buffer copy = {malloc((size_t)original.length), original.length};
  memcpy(copy.bytes, original.bytes, (size_t)original.length);
  copies[count].original = isChanged ? original.bytes : NULL;
  return copies[count++].copy = copy;
}

Buffer hostBytes(HostCall *call, int32_t index, bool isChanged) {
  return copyOf(BOUND(boundBytes(call, index, isChanged)), isChanged);
}

Buffer hostStretch(HostCall *call, int32_t index, int32_t length, bool isChanged) {
  return copyOf(BOUND(boundStretch(call, index, length, isChanged)), isChanged);
}

Buffers hostBuffers(HostCall *call, int32_t index, Buffer *items, int32_t capacity) {
  Buffers list = BOUND(boundBuffers(call, index, items, capacity));
  for (int32_t at = 0; at < list.count; at++) items[at] = copyOf(items[at], true);
  return list;
}

const char *hostText(HostCall *call, int32_t index) {
  const char *text = BOUND(boundText(call, index));
  return (const char *)copyOf((Buffer){(uint8_t *)text, (int32_t)strlen(text) + 1}, false).bytes;
}

int32_t hostInteger(HostCall *call, int32_t index) {
  return BOUND(boundInteger(call, index));
}

void hostReturn(HostCall *call, int32_t result) {
  enterBinding();
  while (count) {
    Buffer copy = copies[--count].copy;
    if (copies[count].original) memcpy(copies[count].original, copy.bytes, (size_t)copy.length);
    free(copy.bytes);
  }
  isInBinding = false;
  boundReturn(call, result);
}

// XS frees nothing when its process ends.
const char *__asan_default_options(void) {
  return "detect_leaks=0:quarantine_size_mb=16";
}
