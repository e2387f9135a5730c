// Packs a row of the East Asian tables. core/charset/charset-row.c reads it, and explains the forms.
const BASE_BITS = 18;
const WIDTH_BITS = 4;
const FORM_BITS = 2;
const [FROM_BASE, RISING, WANDERING] = [0, 1, 2];
const WORD_BITS = 16;

function bitsOf(value: number, count: number): number[] {
  return Array.from({ length: count }, (_, bit) => (value >> bit) & 1);
}

function golomb(value: number, width: number): number[] {
  return value < 1 << width ? [0, ...bitsOf(value, width)] : [1, ...golomb(value - (1 << width), width + 1)];
}

/** The number of each cell. One is negative if the form does not suit the row. */
function numbersOf(codes: number[], base: number, form: number): number[] {
  let from = base;
  return codes.map((code) => {
    if (!code) return 0;
    const step = code - from;
    if (form !== FROM_BASE) from = code;
    return form !== WANDERING ? step || -1 : step > 0 ? 2 * step : 1 - 2 * step;
  });
}

/** The 16-bit words of the shortest form. A code of 0 is a cell with no character. */
export function packRow(codes: number[]): number[] {
  const base = Math.min(...codes.filter(Boolean)) - 1;
  if (base === Infinity) return [];
  const candidates = [FROM_BASE, RISING, WANDERING].flatMap((form) => {
    const numbers = numbersOf(codes, base, form);
    if (numbers.some((number) => number < 0)) return [];
    return Array.from({ length: 1 << WIDTH_BITS }, (_, width) => width)
      .filter((width) => form !== FROM_BASE || Math.max(...numbers) < 1 << width)
      .map((width) => [
        ...[bitsOf(base, BASE_BITS), bitsOf(width, WIDTH_BITS), bitsOf(form, FORM_BITS)].flat(),
        ...numbers.flatMap((number) => (form === FROM_BASE ? bitsOf : golomb)(number, width)),
      ]);
  });
  const shortest = candidates.reduce((best, bits) => (bits.length < best.length ? bits : best));
  const words = new Array<number>(Math.ceil(shortest.length / WORD_BITS)).fill(0);
  shortest.forEach((bit, at) => (words[Math.floor(at / WORD_BITS)] |= bit << (at % WORD_BITS)));
  return words;
}
