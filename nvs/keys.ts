import { quote } from "../modules/base/failure";
import { KEYS } from "../modules/device/keys";
import { parseCredential } from "../modules/credentials/credential";
import { CREDENTIAL_KEYS } from "../modules/credentials/store";
import { FLEET_KEY_KEY, FLEET_URL_KEY, parseFleetKey, parseFleetUrl } from "../modules/fleet/source";
import { PINS_KEY, readPins, ROOTS_KEY } from "../modules/net/tls/trust";
import { LIMITS_KEY, parseLimits } from "../modules/policy/limits";
import { checkList, MAX_LIST_CHARS } from "../modules/policy/list";
import { ALLOWLIST_KEY, APP_HOSTS_KEY, BLOCKLIST_KEY, CODE_PAGES_KEY } from "../modules/policy/stored";
import { Item } from "./image";
import { textOf } from "./value";

/** What the firmware reads. Each is an NVS string. */
export const KEY = {
  allowlist: ALLOWLIST_KEY,
  appHosts: APP_HOSTS_KEY,
  blocklist: BLOCKLIST_KEY,
  limits: LIMITS_KEY,
  wifiSsid: KEYS.ssid,
  wifiPassword: KEYS.password,
  ca: ROOTS_KEY,
  pins: PINS_KEY,
  ntpServer: KEYS.ntpServer,
  codePages: CODE_PAGES_KEY,
  fleetUrl: FLEET_URL_KEY,
  fleetKey: FLEET_KEY_KEY,
} as const;

/** Wide on purpose: an image also holds the keys of other software, ESP-IDF's `sta.pswd` among them. */
const SECRET_NAME = /pass|pw|psw|psk|pmk|secret|token|key|cred|auth|priv|bearer|cookie|jwt|(^|[^a-z])pin($|[^a-z])/i;
const SECRET_TEXT = /PRIVATE KEY|:\/\/[^/\s]*@/;
const PUBLIC_KEY = /^-----BEGIN PUBLIC KEY-----/;

export function isList(key: string): boolean {
  return key === KEY.allowlist || key === KEY.appHosts || key === KEY.blocklist;
}

export function isSecret({ namespace, key, value }: Item): boolean {
  const text = value.bytes.toString("latin1");
  return SECRET_TEXT.test(text) || (SECRET_NAME.test(`${namespace}/${key}`) && !PUBLIC_KEY.test(text));
}

/** Throws if this is one of the firmware's keys and the firmware could not use it as it stands. */
export function checkUsable({ key, value }: Pick<Item, "key" | "value">, ipv6 = true): void {
  if (!Object.values<string>(KEY).includes(key) && !CREDENTIAL_KEYS.includes(key)) return;
  const text = textOf(value);
  if (text === undefined) throw new Error(`The device reads ${quote(key)} only as a string.`);
  if (text && CREDENTIAL_KEYS.includes(key)) parseCredential(text);
  if (key === KEY.limits) parseLimits(text);
  if (key === KEY.pins) readPins(text);
  if (text && key === KEY.fleetUrl) parseFleetUrl(text);
  if (text && key === KEY.fleetKey) parseFleetKey(text);
  if (!isList(key)) return;
  checkList(text, ipv6 || key === KEY.blocklist);
  if (text.length > MAX_LIST_CHARS) {
    throw new Error(`The list has ${text.length} characters as written; the device reads ${MAX_LIST_CHARS} at most.`);
  }
}
