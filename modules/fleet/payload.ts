// What a bundle says: `{"serial": N, KEY: TEXT, ...}`, where each setting is named and written as it is in NVS.
import { type Failure, messageOf, quote } from "../base/failure";
import { JsonError, readerOver } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import type { ByteBuffer } from "../base/memory/buffer";
import type { SettingChange } from "../base/ports";
import { base64Length } from "../base/text/base64";
import { replaceEach } from "../base/text/replace";
import { encodeUtf8 } from "../base/text/utf8";
import { PINS_KEY, readPins, ROOTS_KEY } from "../net/tls/trust";
import { formatLimits, LIMITS_KEY, parseLimits } from "../policy/limits";
import { checkList } from "../policy/list";
import { ALLOWLIST_KEY, APP_HOSTS_KEY, BLOCKLIST_KEY } from "../policy/stored";
import { decodeBase64 } from "./base64";
import { badBundle } from "./jws";

/** All that a bundle can set. The longest come first, because NVS finds room for them best that way. */
export const BUNDLE_KEYS = Object.freeze([
  ROOTS_KEY,
  PINS_KEY,
  ALLOWLIST_KEY,
  APP_HOSTS_KEY,
  BLOCKLIST_KEY,
  LIMITS_KEY,
]);

/** Fifteen digits hold a date and a time, and a double holds them exactly. */
export const SERIAL = /^[1-9]\d{0,14}$/;

/** The longest string that NVS stores. */
const MAX_VALUE_BYTES = 3999;
const BEGIN = "-----BEGIN CERTIFICATE-----";
const END = "-----END CERTIFICATE-----";
const LINE_END = /\r?\n/;
const NOT_BASE64 = /[^A-Za-z\d+/=]|=[^=]/;
/** A DER sequence whose length takes two bytes, as a certificate's does. */
const OPENS_AS_CERTIFICATE = /^MII/;

export interface Payload {
  readonly serial: number;
  /** In the order of `BUNDLE_KEYS`. */
  readonly settings: readonly (readonly [key: string, value: JsonSpan])[];
}

function invalid(message: string): Failure {
  return badBundle("InvalidPolicy", message);
}

/** Checks the names and types, but not yet the values. */
export function readPayload(payload: ByteBuffer): Payload {
  const names = [...BUNDLE_KEYS, "serial"];
  const values: (JsonSpan | undefined)[] = names.map(() => undefined);
  try {
    JsonSpan.of(payload).forEach((value, name) => {
      const index = names.indexOf(name);
      if (index < 0) throw invalid(`A bundle cannot set ${quote(name, 24)}: only lists, limits, pins and roots.`);
      if (values[index]) throw invalid(`The bundle has ${name} twice.`);
      if (name !== "serial" && value.kind !== "string") throw invalid(`The bundle's ${name} is not text.`);
      values[index] = value;
    });
  } catch (error) {
    throw error instanceof JsonError ? invalid(`The bundle's payload is not valid JSON: ${error.message}.`) : error;
  }
  const serial = values.pop();
  if (serial?.kind !== "number" || !SERIAL.test(serial.short())) {
    throw invalid('The bundle has no "serial" that is a whole number from 1, of up to 15 digits.');
  }
  const settings = values.flatMap((value, index) => (value ? [[names[index], value] as const] : []));
  return { serial: Number(serial.short()), settings };
}

function textOf({ buffer, from, to }: JsonSpan): string {
  const reader = readerOver(buffer, from, to);
  let text = "";
  let bytes = 0;
  do {
    reader.next();
    bytes += encodeUtf8(reader.text()).length;
    if (bytes > MAX_VALUE_BYTES) throw new Error(`It is over ${MAX_VALUE_BYTES} bytes.`);
    text += reader.text();
  } while (reader.isPartial);
  return text;
}

/** Whether the base64 of a PEM block has as many bytes as its DER says. The TLS library reads the rest when it needs it. */
function isWholeCertificate(body: string): boolean {
  const digits = replaceEach(body, LINE_END, () => "");
  if (NOT_BASE64.test(digits) || !OPENS_AS_CERTIFICATE.test(digits)) return false;
  const [, , high, low] = decodeBase64(encodeUtf8(digits.slice(0, 8))) ?? [];
  return digits.length === base64Length(4 + high * 256 + low);
}

function checkRoots(pem: string): void {
  for (let rest = pem.trim(); rest;) {
    const end = rest.indexOf(END);
    if (end < 0 || !rest.startsWith(BEGIN) || !isWholeCertificate(rest.slice(BEGIN.length, end))) {
      throw new Error("It is not whole certificates in PEM, and nothing else.");
    }
    rest = rest.slice(end + END.length).trim();
  }
}

/** Throws if the owner's own tools would not store the value. Pins and roots stay on the lease until they are stored. */
export function checkSetting(key: string, value: JsonSpan, ipv6: boolean): SettingChange {
  try {
    const text = textOf(value);
    if (key === ROOTS_KEY || key === PINS_KEY) {
      (key === ROOTS_KEY ? checkRoots : readPins)(text);
      return { key, read: textOf.bind(undefined, value) };
    }
    const stored =
      key === LIMITS_KEY ? formatLimits(parseLimits(text)) : checkList(text, ipv6 || key === BLOCKLIST_KEY);
    return { key, read: () => stored };
  } catch (error) {
    throw invalid(`The bundle's ${key} is not valid: ${messageOf(error)}`);
  }
}
