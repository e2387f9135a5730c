// What the fuzz targets share.
#pragma once
#include "../../../../core/base/bytes.h"
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

// Zeros in an allocation of exactly that size, so that the sanitizer sees a step outside it. The caller frees them.
static inline Buffer newBuffer(int32_t length) {
  return (Buffer){calloc((size_t)length, 1), length};
}

static inline Buffer copyOf(const void *bytes, int32_t length) {
  Buffer copy = newBuffer(length);
  memcpy(copy.bytes, bytes, (size_t)length);
  return copy;
}
