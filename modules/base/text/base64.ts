import { native } from "../core/native";
import { encodeUtf8 } from "./utf8";

export const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const encode = native<(buffer: Uint8Array, length: number) => number>("core_base64Encode");
const decode = native<(buffer: Uint8Array) => number>("core_base64Decode");

export function base64Length(bytes: number): number {
  return Math.ceil(bytes / 3) * 4;
}

/** Replaces the first `length` bytes of `buffer` with their base64, for which it has to have room. */
export function base64InPlace(buffer: Uint8Array, length: number): Uint8Array {
  const end = encode(buffer, length);
  if (end < 0) throw new RangeError("no room for base64");
  return buffer.subarray(0, end);
}

/** The bytes that `text` stands for. Anything in it that is no digit of base64 is skipped. */
export function decodeBase64(text: string): Uint8Array {
  const bytes = encodeUtf8(text);
  return bytes.subarray(0, decode(bytes));
}
