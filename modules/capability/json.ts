import type { HostLimits } from "../ports";
import { encodeUtf8 } from "../text/utf8";
import { Failure, messageOf } from "./failure";

export type JsonLimits = Pick<HostLimits, "inputBytes" | "inputValues">;

/** `JSON.parse` recurses, and XS aborts when its stack runs out. */
const MAX_DEPTH = 16;

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;

/** The share of `limits` that `text` takes, from 0 to 1. Throws where parsing it could exhaust the heap or stack. */
export function weighJson(text: string, limits: JsonLimits, what: string): number {
  const tooLarge = (limit: string): Failure =>
    new Failure("InvalidInput", `${what} is over this device's limit of ${limit}.`, "Send less.");
  const bytes = text.length > limits.inputBytes ? undefined : encodeUtf8(text);
  if (!bytes || bytes.length > limits.inputBytes) throw tooLarge(`${limits.inputBytes} bytes`);
  let values = 0;
  let depth = 0;
  let inString = false;
  for (let at = 0, end = bytes.length; at < end; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === COMMA) values++;
    // One bit tells a bracket from a brace.
    else if ((byte | 0x20) === 0x7d) depth--;
    else if ((byte | 0x20) === 0x7b) {
      values++;
      if (++depth > MAX_DEPTH) throw tooLarge(`${MAX_DEPTH} levels of nesting`);
    }
  }
  if (values > limits.inputValues) throw tooLarge(`${limits.inputValues} values`);
  return Math.max(bytes.length / limits.inputBytes, values / limits.inputValues);
}

export function notJson(what: string, error: unknown): Failure {
  return new Failure("InvalidInput", `${what} is not valid JSON: ${messageOf(error)}`, "Send one JSON object.");
}

export function parseJson(text: string, limits: JsonLimits, what: string): unknown {
  weighJson(text, limits, what);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notJson(what, error);
  }
}
