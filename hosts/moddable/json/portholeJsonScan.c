#include "portholeJsonScan.h"

/* The states of modules/base/json/grammar.ts. */
enum {
	kCloseObject = -6,
	kCloseArray,
	kOpenObject,
	kOpenArray,
	kComma,
	kError,
	kValue,
	kFirstValue,
	kName,
	kFirstName,
	kColon,
	kAfter,
	kInString,
	kInName
};

static void beginToken(PortholeJsonCells *cells, int state, uint8_t initial)
{
	int isQuoted = state == kInName || state == kInString;

	cells->tokenStart = cells->at - 1;
	cells->start = isQuoted ? cells->at : cells->at - 1;
	cells->needsDecoding = 0;
	if (isQuoted)
		cells->kind = state == kInName ? kFoundName : kFoundString;
	else
		cells->kind = initial == 't' ? kFoundTrue : initial == 'f' ? kFoundFalse : initial == 'n' ? kFoundNull : kFoundNumber;
}

static int endToken(PortholeJsonCells *cells)
{
	cells->end = cells->at - 1;
	if (cells->kind >= kFoundNumber)
		cells->at--;
	if (cells->kind != kFoundName)
		cells->state = cells->depth ? kAfter : cells->afterDocument;
	return cells->kind;
}

static int punctuate(PortholeJsonCells *cells, int previous, int stop, int32_t maxDepth)
{
	int32_t depth = cells->depth;
	int isInArray = depth > 0 && (cells->levels[depth - 1] & 1);

	if (stop == kComma && depth) {
		cells->levels[depth - 1] += 2;
		cells->state = isInArray ? kValue : kName;
		return kFoundNothing;
	}
	if (stop == kOpenArray || stop == kOpenObject) {
		if (depth == maxDepth)
			return kFoundTooDeep;
		cells->levels[cells->depth++] = stop == kOpenArray;
		cells->state = stop == kOpenArray ? kFirstValue : kFirstName;
	}
	else if (depth && stop == (isInArray ? kCloseArray : kCloseObject)) {
		cells->count = previous == kFirstValue || previous == kFirstName ? 0 : (cells->levels[depth - 1] >> 1) + 1;
		cells->state = --cells->depth ? kAfter : cells->afterDocument;
	}
	else
		return kFoundError;
	if (cells->skipped && cells->depth >= cells->skipped)
		return kFoundNothing;
	cells->skipped = 0;
	cells->tokenStart = cells->at - 1;
	return stop == kOpenArray ? kFoundArray : stop == kOpenObject ? kFoundObject : kFoundEnd;
}

int portholeJsonScan(const uint8_t *grammar, const uint8_t *window, PortholeJsonCells *cells, int32_t maxDepth)
{
	const uint8_t *rows = grammar + kJsonColumns - kJsonOffset;
	int32_t at = cells->at, filled = cells->filled;
	int isSkipping = cells->skipped > 0;
	int found = kFoundNothing;

	while (found == kFoundNothing && at < filled) {
		int state = cells->state, previous, bits = 0;

		do {
			bits |= window[at];
			previous = state;
			state = rows[(state << kJsonRowBits) + grammar[window[at++]]] - kJsonOffset;
		} while ((isSkipping ? state >= 0 : state == previous) && at < filled);
		cells->at = at;
		if (state >= 0)
			cells->state = state;
		if (state == kError)
			return kFoundError;
		if (previous > kAfter && !isSkipping) {
			if (bits >= 0x80 || (state > kAfter && state != previous))
				cells->needsDecoding = 1;
			if (state <= kAfter)
				found = endToken(cells);
		}
		else if (state < 0)
			found = punctuate(cells, previous, state, maxDepth);
		else if (state > kAfter && !isSkipping)
			beginToken(cells, state, window[at - 1]);
	}
	return found;
}
