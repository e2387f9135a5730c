import { decodeUtf8 } from "./utf8";
import { toUtf8 } from "./charset";
import { UTF_8 } from "./unicode";

/** So much repaired text is made at a time. */
const STEP_BYTES = 256;

/** Well-formed text for a few KB of UTF-8, with U+FFFD for what is malformed. */
export function decodeText(bytes: Uint8Array): string {
  const whole = decodeUtf8(bytes);
  if (whole !== undefined) return whole;
  const repaired = new Uint8Array(STEP_BYTES);
  let text = "";
  for (let at = 0; at < bytes.length;) {
    const { read, written } = toUtf8(bytes.subarray(at), UTF_8, repaired, true);
    text += decodeUtf8(repaired.subarray(0, written));
    at += read;
  }
  return text;
}

/** How many of `bytes` give text of at most `room` bytes. */
export function lengthWithin(bytes: Uint8Array, room: number): number {
  const scratch = new Uint8Array(STEP_BYTES);
  let at = 0;
  for (let read = 1; read > 0; at += read) {
    const step = toUtf8(bytes.subarray(at), UTF_8, scratch.subarray(0, room), true);
    room -= step.written;
    read = step.read;
  }
  return at;
}
