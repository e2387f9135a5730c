import { characterBoundary } from "./utf8";

export const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const ALPHABET = Object.freeze(Array.from(BASE64_DIGITS, (digit) => digit.charCodeAt(0)));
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

/** Decodes base64 that arrives in pieces and holds UTF-8. It gives whole characters. */
export class Base64Decoder {
  private bits = 0;
  private bitCount = 0;
  /** The first bytes of a character. */
  private unfinished = new Uint8Array(0);

  decode(digits: string): Uint8Array {
    const bytes = new Uint8Array(this.unfinished.length + digits.length);
    bytes.set(this.unfinished);
    let size = this.unfinished.length;
    for (const digit of digits) {
      const value = BASE64_DIGITS.indexOf(digit);
      if (value < 0) continue;
      this.bits = ((this.bits & 0xff) << 6) | value;
      this.bitCount += 6;
      if (this.bitCount >= 8) bytes[size++] = this.bits >> (this.bitCount -= 8);
    }
    const whole = characterBoundary(bytes, size);
    this.unfinished = bytes.slice(whole, size);
    return bytes.subarray(0, whole);
  }
}
