export type Bytes = Uint8Array | readonly number[];

export function concat(...parts: Bytes[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Takes the same time wherever the two differ, so it also serves for tags. */
export function equal(left: Bytes, right: Bytes): boolean {
  const length = left.length;
  if (length !== right.length) return false;
  let difference = 0;
  for (let at = 0; at < length; at++) difference |= left[at] ^ right[at];
  return difference === 0;
}

/** `value` as a big-endian number of `size` bytes. */
export function bigEndian(value: number | bigint, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  for (let rest = BigInt(value), at = size - 1; rest > 0n && at >= 0; rest >>= 8n) bytes[at--] = Number(rest & 0xffn);
  return bytes;
}

export function fromAscii(text: string): Uint8Array {
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

/** The first `limit` bytes, with "?" for each that is not printable ASCII. */
export function toAscii(bytes: Uint8Array, limit: number): string {
  let text = "";
  for (const byte of bytes.subarray(0, limit)) text += byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "?";
  return text;
}
