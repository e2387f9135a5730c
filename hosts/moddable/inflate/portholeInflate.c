#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include "portholeInflate.h"

#define kWindowBytes 32768
#define kPieceBytes 2048
#define kMaxCodeBits 15
#define kMaxLiterals 288
#define kMaxDistances 32
#define kLengthCodes 19
#define kEndOfBlock 256
#define kAdlerModulus 65521

typedef enum {
	kBlockHead, kStoredHead, kStored, kTableHead, kLengthCode, kLengths, kSymbols, kCopy,
	kDone = kPortholeInflateDone, kCorrupt = kPortholeInflateCorrupt, kNoMemory = kPortholeInflateNoMemory
} Stage;

/* A canonical Huffman code: how many symbols have each length, and the symbols in the order of their codes. */
typedef struct {
	uint16_t counts[kMaxCodeBits + 1];
	uint16_t symbols[kMaxLiterals];
} Code;

typedef struct PortholeInflater {
	const uint8_t *input, *inputEnd;
	uint64_t bits;
	uint8_t bitsHeld, bitsRead;
	bool isStarved, isLastBlock;
	Stage stage;

	uint16_t literalCount, distanceCount, lengthCodeCount, lengthsRead;
	uint8_t lengths[kMaxLiterals + kMaxDistances];
	Code literals, distances;

	uint16_t left, distance;		// of a stored block or a copy
	uint16_t history, position;		// in the window
	uint16_t pending;				// the bytes before `position` that have yet to be taken
	uint8_t *pieces[kWindowBytes / kPieceBytes];
	uint32_t crc, adlerLow, adlerHigh;
} Inflater;

static uint32_t readBits(Inflater *it, int count)
{
	while (it->bitsHeld < it->bitsRead + count) {
		if (it->input == it->inputEnd) {
			it->isStarved = true;
			return 0;
		}
		it->bits |= (uint64_t)*it->input++ << it->bitsHeld;
		it->bitsHeld += 8;
	}
	it->bitsRead += count;
	return (uint32_t)(it->bits >> (it->bitsRead - count)) & ((1u << count) - 1);
}

/* -1 for bits that stand for no symbol. */
static int readSymbol(Inflater *it, const Code *code)
{
	int rank = 0, shorter = 0;		// among the codes of this length; symbols with shorter ones

	for (int length = 1; length <= kMaxCodeBits && !it->isStarved; length++) {
		rank = 2 * rank + readBits(it, 1);
		if (rank < code->counts[length])
			return code->symbols[shorter + rank];
		rank -= code->counts[length];
		shorter += code->counts[length];
	}
	return -1;
}

/* False if there are more codes than the lengths have room for. */
static bool buildCode(Code *code, const uint8_t *lengths, int count)
{
	int unused = 1, placed = 0;

	for (int length = 1; length <= kMaxCodeBits; length++) {
		code->counts[length] = 0;
		for (int symbol = 0; symbol < count; symbol++) {
			if (lengths[symbol] == length) {
				code->counts[length]++;
				code->symbols[placed++] = symbol;
			}
		}
		unused = 2 * unused - code->counts[length];
		if (unused < 0)
			return false;
	}
	return true;
}

static Stage useLengths(Inflater *it)
{
	bool isValid = buildCode(&it->literals, it->lengths, it->literalCount)
		&& buildCode(&it->distances, it->lengths + it->literalCount, it->distanceCount);

	return isValid && it->lengths[kEndOfBlock] ? kSymbols : kCorrupt;
}

static Stage useFixedCodes(Inflater *it)
{
	it->literalCount = kMaxLiterals;
	it->distanceCount = kMaxDistances;
	memset(it->lengths, 8, kMaxLiterals);
	memset(it->lengths + 144, 9, 256 - 144);
	memset(it->lengths + 256, 7, 280 - 256);
	memset(it->lengths + kMaxLiterals, 5, kMaxDistances);
	return useLengths(it);
}

static Stage endBlock(Inflater *it)
{
	return it->isLastBlock ? kDone : kBlockHead;
}

/* What CRC-32 makes of each four bits. */
#define crcOfBit(value) ((value) >> 1 ^ ((value) & 1 ? 0xEDB88320 : 0))
#define crcOfNibble(value) crcOfBit(crcOfBit(crcOfBit(crcOfBit(value##u))))
static const uint32_t gCrcOfNibble[] = {
	crcOfNibble(0), crcOfNibble(1), crcOfNibble(2), crcOfNibble(3), crcOfNibble(4), crcOfNibble(5), crcOfNibble(6), crcOfNibble(7),
	crcOfNibble(8), crcOfNibble(9), crcOfNibble(10), crcOfNibble(11), crcOfNibble(12), crcOfNibble(13), crcOfNibble(14), crcOfNibble(15),
};

static uint32_t adlerSum(uint32_t one, uint32_t other)
{
	return one + other < kAdlerModulus ? one + other : one + other - kAdlerModulus;
}

static void addToSums(Inflater *it, uint8_t byte)
{
	uint32_t crc = it->crc ^ byte;

	crc = crc >> 4 ^ gCrcOfNibble[crc & 15];
	it->crc = crc >> 4 ^ gCrcOfNibble[crc & 15];
	it->adlerLow = adlerSum(it->adlerLow, byte);
	it->adlerHigh = adlerSum(it->adlerHigh, it->adlerLow);
}

/* Adds one byte to the window, and gives `next` unless the window cannot grow. */
static Stage put(Inflater *it, uint8_t byte, Stage next)
{
	uint8_t **piece = &it->pieces[it->position / kPieceBytes];

	if (!*piece && !(*piece = malloc(kPieceBytes)))
		return kNoMemory;
	(*piece)[it->position % kPieceBytes] = byte;
	it->pending++;
	it->position = (it->position + 1) % kWindowBytes;
	if (it->history < kWindowBytes)
		it->history++;

	addToSums(it, byte);
	return next;
}

/* Each step reads all of its bits first. If it is starved, it changes nothing and what it gives is ignored. */

static Stage readBlockHead(Inflater *it)
{
	uint32_t head = readBits(it, 3), type = head >> 1;

	if (it->isStarved || 3 == type)
		return kCorrupt;
	it->isLastBlock = head & 1;
	return 0 == type ? kStoredHead : 1 == type ? useFixedCodes(it) : kTableHead;
}

static Stage readStoredHead(Inflater *it)
{
	readBits(it, it->bitsHeld % 8);
	uint32_t length = readBits(it, 16);
	uint32_t complement = readBits(it, 16);

	if (it->isStarved || (length ^ complement) != 0xFFFF)
		return kCorrupt;
	it->left = length;
	return length ? kStored : endBlock(it);
}

static Stage readStored(Inflater *it)
{
	uint8_t byte = readBits(it, 8);

	return it->isStarved ? kCorrupt : put(it, byte, --it->left ? kStored : endBlock(it));
}

static Stage readTableHead(Inflater *it)
{
	uint32_t literals = 257 + readBits(it, 5), distances = 1 + readBits(it, 5), lengthCodes = 4 + readBits(it, 4);

	if (it->isStarved)
		return kCorrupt;
	it->literalCount = literals;
	it->distanceCount = distances;
	it->lengthCodeCount = lengthCodes;
	it->lengthsRead = 0;
	memset(it->lengths, 0, kLengthCodes);
	return kLengthCode;
}

/* The code that the other two's lengths are written in. It borrows the place of the distances' code. */
static Stage readLengthCode(Inflater *it)
{
	static const uint8_t order[kLengthCodes] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
	uint8_t length = readBits(it, 3);

	if (it->isStarved)
		return kCorrupt;
	it->lengths[order[it->lengthsRead++]] = length;
	if (it->lengthsRead < it->lengthCodeCount)
		return kLengthCode;
	it->lengthsRead = 0;
	return buildCode(&it->distances, it->lengths, kLengthCodes) ? kLengths : kCorrupt;
}

static Stage readLengths(Inflater *it)
{
	int symbol = readSymbol(it, &it->distances), due = it->literalCount + it->distanceCount - it->lengthsRead;
	int times = 16 == symbol ? 3 + readBits(it, 2) : 17 == symbol ? 3 + readBits(it, 3) : 18 == symbol ? 11 + readBits(it, 7) : 1;

	if (it->isStarved || symbol < 0 || times > due || (16 == symbol && !it->lengthsRead))
		return kCorrupt;
	memset(it->lengths + it->lengthsRead, symbol < 16 ? symbol : 16 == symbol ? it->lengths[it->lengthsRead - 1] : 0, times);
	it->lengthsRead += times;
	return times < due ? kLengths : useLengths(it);
}

/* Lengths and distances count alike: after the first two groups of symbols, each group has one more extra bit. */
static uint32_t readScaled(Inflater *it, int index, int groupSize)
{
	int extraBits = index / groupSize - 1;

	return extraBits < 0 ? (uint32_t)index : ((groupSize + index % groupSize) << extraBits) + readBits(it, extraBits);
}

static Stage readSymbols(Inflater *it)
{
	int symbol = readSymbol(it, &it->literals);

	if (it->isStarved || symbol < 0 || symbol > 285)
		return kCorrupt;
	if (symbol <= kEndOfBlock)
		return kEndOfBlock == symbol ? endBlock(it) : put(it, symbol, kSymbols);

	uint32_t length = 285 == symbol ? 258 : 3 + readScaled(it, symbol - 257, 4);
	symbol = readSymbol(it, &it->distances);
	if (symbol < 0 || symbol > 29)
		return kCorrupt;
	uint32_t distance = 1 + readScaled(it, symbol, 2);
	if (it->isStarved || distance > it->history)
		return kCorrupt;
	it->left = length;
	it->distance = distance;
	return kCopy;
}

static Stage copy(Inflater *it)
{
	uint32_t from = (it->position + kWindowBytes - it->distance) % kWindowBytes;

	return put(it, it->pieces[from / kPieceBytes][from % kPieceBytes], --it->left ? kCopy : kSymbols);
}

static Stage (*const gSteps[])(Inflater *) = {
	[kBlockHead] = readBlockHead, [kStoredHead] = readStoredHead, [kStored] = readStored, [kTableHead] = readTableHead,
	[kLengthCode] = readLengthCode, [kLengths] = readLengths, [kSymbols] = readSymbols, [kCopy] = copy,
};

Inflater *portholeInflateOpen(void)
{
	Inflater *it = calloc(1, sizeof(Inflater));

	if (it) {
		it->crc = 0xFFFFFFFF;
		it->adlerLow = 1;
	}
	return it;
}

void portholeInflateClose(Inflater *it)
{
	for (int index = 0; it && index < kWindowBytes / kPieceBytes; index++)
		free(it->pieces[index]);
	free(it);
}

PortholeInflateState portholeInflateDecode(Inflater *it, const uint8_t *input, uint32_t length, uint32_t mostPending)
{
	if (mostPending > kWindowBytes)
		mostPending = kWindowBytes;
	it->input = input;
	it->inputEnd = input + length;
	it->isStarved = false;
	while (it->stage < kDone && it->pending < mostPending) {
		it->bitsRead = 0;
		Stage next = gSteps[it->stage](it);

		if (it->isStarved)
			break;
		it->stage = next;
		it->bits >>= it->bitsRead;
		it->bitsHeld -= it->bitsRead;
	}
	return (PortholeInflateState){it->input - input, it->pending, it->stage, ~it->crc, it->adlerHigh << 16 | it->adlerLow};
}

static uint32_t firstPending(const Inflater *it)
{
	return (it->position + kWindowBytes - it->pending) % kWindowBytes;
}

uint32_t portholeInflateTake(Inflater *it, uint8_t *output, uint32_t room)
{
	uint32_t count = room < it->pending ? room : it->pending, from = firstPending(it);

	for (uint32_t at = 0; at < count; at++, from = (from + 1) % kWindowBytes)
		output[at] = it->pieces[from / kPieceBytes][from % kPieceBytes];
	it->pending -= count;
	return count;
}
