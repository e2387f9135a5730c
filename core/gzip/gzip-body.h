// Decodes a body in gzip or deflate. A gzip one may have several members, and either may end in zeros.
#pragma once
#include "../base/step.h"

// modules/net/gzip/inflater.ts has the same statuses, in this order.
enum { GZIP_NEEDS_PIECE = STEP_OWN, GZIP_CORRUPT, GZIP_BAD_HEADER, GZIP_CUT_SHORT, GZIP_GOES_ON };

// The size of the block, which starts as zeros.
int32_t gzipBlockBytes(void);

// `window` has the pieces of DEFLATE_PIECE_BYTES that GZIP_NEEDS_PIECE has asked for so far.
int32_t gzipStep(Buffer block, Input input, bool isEnded, int32_t fuel, Buffers window, bool isDeflate);
