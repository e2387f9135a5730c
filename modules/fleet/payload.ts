// What a bundle says: `{"serial": N, KEY: TEXT, ...}`, where each setting is named and written as it is in NVS.
import { type Failure, messageOf, quote } from "../base/failure";
import { JsonError, readerOver } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import { ByteBuffer } from "../base/memory/buffer";
import { join } from "../base/memory/heap";
import type { Ports, SettingChange } from "../base/ports";
import { decodeBase64 } from "../base/text/base64";
import { PINS_KEY, readPins, ROOTS_KEY } from "../net/tls/trust";
import { formatLimits, LIMITS_KEY, parseLimits } from "../policy/limits";
import { checkList } from "../policy/list";
import { ALLOWLIST_KEY, APP_HOSTS_KEY, BLOCKLIST_KEY } from "../policy/stored";
import { append, refusal } from "./jws";

/**
 * All that a bundle can set. The longest come first, because NVS finds room for them best that way. The journal stores a
 * key's place here, so add only at the end.
 */
export const BUNDLE_KEYS = Object.freeze([
  ROOTS_KEY,
  PINS_KEY,
  ALLOWLIST_KEY,
  APP_HOSTS_KEY,
  BLOCKLIST_KEY,
  LIMITS_KEY,
]);

/** The longest string that NVS stores. */
const MAX_VALUE_BYTES = 3999;
const BEGIN = "-----BEGIN CERTIFICATE-----";
const END = "-----END CERTIFICATE-----";
const NOT_IN_BLOCK = /[^A-Za-z\d+/=\r\n]/;

export interface Checked extends SettingChange {
  /** What it holds of the lease. */
  readonly text?: ByteBuffer;
}

/** Fifteen digits hold a date and a time. */
export function isSerial(serial: number): boolean {
  return Number.isInteger(serial) && serial > 0 && serial < 1e15;
}

function invalid(what: string): Failure {
  return refusal("InvalidPolicy", `The bundle ${what}`);
}

/** Checks the names and types, but not yet the values, which it gives in the order of `BUNDLE_KEYS`. */
export function readPayload(payload: ByteBuffer): { serial: number; values: (JsonSpan | undefined)[] } {
  const values: (JsonSpan | undefined)[] = [];
  let serial = 0;
  try {
    JsonSpan.of(payload).forEach((value, name) => {
      if (name === "serial" && value.kind === "number" && !serial) return void (serial = Number(value.short()) || -1);
      const index = BUNDLE_KEYS.indexOf(name);
      if (index < 0 && name !== "serial")
        throw invalid(`cannot set ${quote(name, 24)}: only lists, limits, pins and roots.`);
      if (index < 0 || values[index] || value.kind !== "string")
        throw invalid(`has "${name}" twice, or of the wrong type.`);
      values[index] = value;
    });
  } catch (error) {
    throw error instanceof JsonError ? invalid(`is not valid JSON: ${error.message}.`) : error;
  }
  if (!isSerial(serial)) throw invalid('needs a "serial" from 1, of up to 15 digits.');
  return { serial, values };
}

/** A string's text, on the lease. */
function copyOf({ buffer, from, to }: JsonSpan): ByteBuffer {
  const reader = readerOver(buffer, from, to);
  const text = new ByteBuffer(buffer.lease);
  do {
    reader.next();
    append(text, reader.bytes());
    if (text.length > MAX_VALUE_BYTES) throw new Error(`It is over ${MAX_VALUE_BYTES} bytes.`);
  } while (reader.isPartial);
  return text;
}

/** Each block must have as many bytes as its DER says. The TLS library reads the rest when it needs the root. */
function checkRoots(pem: string): void {
  for (let at = 0; ;) {
    const begin = pem.indexOf(BEGIN, at);
    if (pem.slice(at, begin < 0 ? undefined : begin).trim()) break;
    if (begin < 0) return;
    at = pem.indexOf(END, begin);
    const digits = at < 0 ? "" : pem.slice(begin + BEGIN.length, at);
    const der = decodeBase64(digits);
    if (NOT_IN_BLOCK.test(digits) || der.length !== 4 + der[2] * 256 + der[3]) break;
    at += END.length;
  }
  throw new Error("It is not whole certificates in PEM.");
}

/** Throws if the owner's own tools would not store the value. Pins and roots stay on the lease until they are stored. */
export function checkSetting(ports: Ports, key: string, value: JsonSpan): Checked {
  try {
    const text = copyOf(value);
    const read = (): string => join(ports, text);
    if (key === ROOTS_KEY || key === PINS_KEY) {
      (key === ROOTS_KEY ? checkRoots : readPins)(read());
      return { key, read, text };
    }
    const ipv6 = ports.limits.ipv6 || key === BLOCKLIST_KEY;
    const short = key === LIMITS_KEY ? formatLimits(parseLimits(read())) : checkList(read(), ipv6);
    text.close();
    return { key, read: () => short };
  } catch (error) {
    throw (error as Failure).code === "Busy" ? error : invalid(`has a bad ${key}: ${messageOf(error)}`);
  }
}
