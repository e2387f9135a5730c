const ALPHABET = Object.freeze(
  Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", (digit) => digit.charCodeAt(0)),
);
const PAD = 0x3d;

export function base64Length(bytes: number): number {
  return Math.ceil(bytes / 3) * 4;
}

/** Replaces the first `length` bytes of `buffer` with their base64, last group first so that none is overrun. */
export function base64InPlace(buffer: Uint8Array, length: number): Uint8Array {
  const end = base64Length(length);
  for (let to = end - 4; to >= 0; to -= 4) {
    const from = (to / 4) * 3;
    const left = length - from;
    const bits = (buffer[from] << 16) | (left > 1 ? buffer[from + 1] << 8 : 0) | (left > 2 ? buffer[from + 2] : 0);
    for (let digit = 0; digit < 4; digit++) {
      buffer[to + digit] = digit > left ? PAD : ALPHABET[(bits >> (18 - 6 * digit)) & 0x3f];
    }
  }
  return buffer.subarray(0, end);
}
