// How an area lists the functions that script may call:
//
//   EXPORT(scanFind, INPUT(0), TEXT(1), INTEGER(2))
//
// defines `core_scanFind`, which asks the host for the call's arguments and gives it the result of `scanFind`.
#pragma once
#include "bytes.h"

// One call from script. Only the host's binding knows what it holds.
typedef struct HostCall HostCall;

// Each throws in script if the argument is of another type, or a stretch lies outside it. None moves what an earlier
// one gave.
Buffer hostBytes(HostCall *call, int32_t index, bool isChanged);
Buffer hostStretch(HostCall *call, int32_t index, int32_t count, bool isChanged);
Buffers hostBuffers(HostCall *call, int32_t index, Buffer *items, int32_t capacity);
const char *hostText(HostCall *call, int32_t index);
int32_t hostInteger(HostCall *call, int32_t index);
void hostReturn(HostCall *call, int32_t result);

// A Uint8Array that is read, or `undefined` for no bytes.
#define INPUT(index) asInput(hostBytes(call, index, false))
// A Uint8Array that is changed.
#define BUFFER(index) hostBytes(call, index, true)
// Likewise, but only `count` bytes from the position that the next argument gives. It saves script a view.
#define INPUT_STRETCH(index, count) asInput(hostStretch(call, index, count, false))
#define BUFFER_STRETCH(index, count) hostStretch(call, index, count, true)
// An array of up to `capacity` Uint8Arrays that are changed. Each takes 8 bytes of a chip's stack.
#define BUFFERS(index, capacity) hostBuffers(call, index, (Buffer[capacity]){{0}}, capacity)
// A string, as UTF-8 that ends in a zero. Hosts spell NUL and surrogates differently, so it has no NUL and nothing past
// U+FFFF: outside text is passed as bytes.
#define TEXT(index) hostText(call, index)
// A number, or a boolean as 0 or 1.
#define INTEGER(index) hostInteger(call, index)

#ifdef __wasm__
#define EXPORTED __attribute__((visibility("default")))
#else
#define EXPORTED
#endif

#define EXPORT(name, ...)                                                                                              \
  EXPORTED void core_##name(HostCall *call) {                                                                          \
    hostReturn(call, name(__VA_ARGS__));                                                                               \
  }
