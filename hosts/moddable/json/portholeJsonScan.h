/* The twin of modules/base/json/scanner.ts, which explains the cells: change both together. It knows nothing of XS. */
#include <stdint.h>

/* The grammar has a column for each byte, and then a row of next states for each state. All are offset to be ASCII. */
#define kJsonColumns 256
#define kJsonRowBits 5
#define kJsonOffset 0x28

typedef struct {
	int32_t at;
	int32_t filled;
	int32_t state;
	int32_t depth;
	int32_t skipped;
	int32_t kind;
	int32_t tokenStart;
	int32_t start;
	int32_t end;
	int32_t needsDecoding;
	int32_t count;
	int32_t afterDocument;
	uint32_t levels[];
} PortholeJsonCells;

enum {
	kFoundObject,
	kFoundArray,
	kFoundEnd,
	kFoundName,
	kFoundString,
	kFoundNumber,
	kFoundTrue,
	kFoundFalse,
	kFoundNull,
	kFoundNothing,
	kFoundError,
	kFoundTooDeep
};

int portholeJsonScan(const uint8_t *grammar, const uint8_t *window, PortholeJsonCells *cells, int32_t maxDepth);
