/*
	RFC 1951, in steps that either complete or leave nothing changed, so that the input may stop anywhere. A byte is
	taken only when one of its bits is needed, so what follows a stream is left unread.
*/
#include <stdint.h>

typedef struct PortholeInflater PortholeInflater;

/* The stages in which nothing more happens. deflate.ts has the same numbers. */
enum { kPortholeInflateDone = 100, kPortholeInflateCorrupt, kPortholeInflateNoMemory };

/* deflate.ts reads this as five integers. The sums are of all that has been decoded. */
typedef struct {
	uint32_t read, pending, stage, crc, adler;
} PortholeInflateState;

/* NULL without memory. The window grows as it fills. */
PortholeInflater *portholeInflateOpen(void);
void portholeInflateClose(PortholeInflater *it);

/* Decodes into the window, until `mostPending` bytes wait there, or the input or the stream ends. */
PortholeInflateState portholeInflateDecode(PortholeInflater *it, const uint8_t *input, uint32_t length, uint32_t mostPending);
/* Moves the oldest pending bytes to `output`, and gives their count. */
uint32_t portholeInflateTake(PortholeInflater *it, uint8_t *output, uint32_t room);
