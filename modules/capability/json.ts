import type { HostLimits } from "../ports";
import { affordsNames } from "../text/names";
import { decodeUtf8, encodeUtf8 } from "../text/utf8";
import { Failure, messageOf } from "./failure";

export type JsonLimits = Pick<HostLimits, "inputBytes" | "inputValues">;

/** `JSON.parse` recurses, and XS aborts when its stack runs out. */
const MAX_DEPTH = 16;

const QUOTED_TEXT = /(^|, )(\.{3})?"[^]*is not valid JSON$/;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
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
  let opened = 0;
  let closed = 0;
  const names: string[] = [];
  for (let at = 0, end = bytes.length; at < end; at++) {
    const byte = bytes[at];
    if (inString) {
      if (byte === BACKSLASH) at++;
      else if (byte === QUOTE) {
        inString = false;
        closed = at;
      }
    } else if (byte === QUOTE) {
      inString = true;
      opened = at + 1;
    } else if (byte === COLON && opened < closed && names.length <= limits.inputValues) {
      names.push(decodeUtf8(bytes.subarray(opened, closed)) ?? text);
      opened = closed;
    } else if (byte === COMMA) values++;
    // One bit tells a bracket from a brace.
    else if ((byte | 0x20) === 0x7d) depth--;
    else if ((byte | 0x20) === 0x7b) {
      values++;
      if (++depth > MAX_DEPTH) throw tooLarge(`${MAX_DEPTH} levels of nesting`);
    }
  }
  if (values > limits.inputValues) throw tooLarge(`${limits.inputValues} values`);
  if (!affordsNames(names, "input")) {
    const message = `${what} has field names that this device has no room for until it restarts.`;
    throw new Failure("InvalidInput", message, "Send a JSON body as a string, and leave out unusual headers.");
  }
  return Math.max(bytes.length / limits.inputBytes, values / limits.inputValues);
}

export function notJson(what: string, error: unknown): Failure {
  // V8 goes on to quote the text, which may hold a secret.
  const cause = messageOf(error).replace(QUOTED_TEXT, "");
  return new Failure("InvalidInput", `${what} is not valid JSON: ${cause}`, "Send one JSON object.");
}

export function parseJson(text: string, limits: JsonLimits, what: string): unknown {
  weighJson(text, limits, what);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notJson(what, error);
  }
}
