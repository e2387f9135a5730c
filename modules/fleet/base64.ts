import { BASE64_DIGITS } from "../base/text/base64";

/** The value of each ASCII character as a digit, in the standard alphabet or the one for URLs; -1 if it is none. */
const VALUES = Object.freeze(
  Array.from({ length: 0x80 }, (_, code) => {
    const character = String.fromCharCode(code);
    return BASE64_DIGITS.indexOf(character === "-" ? "+" : character === "_" ? "/" : character);
  }),
);

/** Decodes digits without padding. Undefined if no encoder would have written them. */
export function decodeBase64(digits: Uint8Array): Uint8Array | undefined {
  const { length } = digits;
  const bytes = new Uint8Array((length * 3) >> 2);
  let bits = 0;
  let bitCount = 0;
  for (let at = 0, size = 0; at < length; at++) {
    const value = VALUES[digits[at]] ?? -1;
    if (value < 0) return undefined;
    bits = ((bits & 0xff) << 6) | value;
    if ((bitCount += 6) >= 8) bytes[size++] = bits >> (bitCount -= 8);
  }
  return bitCount === 6 || bits & ((1 << bitCount) - 1) ? undefined : bytes;
}
