#include "charset-row.h"

enum { BASE_BITS = 18, WIDTH_BITS = 4, FORM_BITS = 2, MAX_NUMBER_BITS = 24 };

// What a cell's number is. Much of each table runs in the order of Unicode, or nearly so.
enum {
  // The distance from the base, in a fixed width.
  FROM_BASE,
  // The step up from the character before, in an exponential Golomb code.
  RISING,
  // Likewise, twice the step up, or one more than twice the step down.
  WANDERING,
};

typedef struct {
  Input row;
  int32_t at;
} Bits;

// Zeros follow the row's end.
static int32_t readBits(Bits *bits, int32_t count) {
  uint32_t word = 0;
  for (int32_t at = smaller((bits->at + count + 7) / 8, bits->row.length); at > bits->at / 8;) {
    word = word << 8 | bits->row.bytes[--at];
  }
  word >>= bits->at % 8;
  bits->at += count;
  return (int32_t)(word & ((1u << count) - 1));
}

// Each leading 1 passes over the numbers of one width, and adds a bit to it.
static int32_t readGolomb(Bits *bits, int32_t width) {
  int32_t passed = 0;
  while (width < MAX_NUMBER_BITS && readBits(bits, 1)) passed += 1 << width++;
  return passed + readBits(bits, width);
}

int32_t charsetRowAt(Input row, int32_t cell) {
  Bits bits = {row, 0};
  int32_t code = readBits(&bits, BASE_BITS);
  int32_t width = readBits(&bits, WIDTH_BITS);
  int32_t form = readBits(&bits, FORM_BITS), number = 0;
  if (form == FROM_BASE) {
    bits.at += cell * width;
    number = readBits(&bits, width);
    return number ? code + number : 0;
  }
  for (int32_t index = 0; index <= cell; index++) {
    number = readGolomb(&bits, width);
    code += form == RISING ? number : number & 1 ? -(number >> 1) : number >> 1;
  }
  return number ? code : 0;
}
