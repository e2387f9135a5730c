// The changes that an owner can ask for. A row of EDITS is an option of `nvs set` and `provision`
// and, if it names a key, a column of a table of devices.
import { isIP } from "node:net";
import { messageOf, quote } from "../modules/base/failure";
import type { Settings } from "../modules/base/ports";
import { formatUrl } from "../modules/base/url/url";
import { withEntries, withoutEntries } from "../modules/console/list-edits";
import { parseCredential } from "../modules/credentials/credential";
import { CredentialStore } from "../modules/credentials/store";
import { checkKey, parseSetting, SETTINGS_NAMESPACE } from "../modules/device/settings";
import { rollBack, UNDO_KEY } from "../modules/fleet/journal";
import { parseFleetUrl } from "../modules/fleet/source";
import { readPins } from "../modules/net/tls/trust";
import { formatLimits, parseLimits } from "../modules/policy/limits";
import { checkList, parseList, splitList } from "../modules/policy/list";
import { readBytes } from "./file";
import { NvsImage } from "./image";
import { KEY } from "./keys";
import { certificatesIn, publicKeyIn } from "./pem";
import { readPinnedHost, readPinOption, writePins } from "./pins";
import { stringValue } from "./value";

export interface Target {
  readonly image: NvsImage;
  readonly namespace: string;
  warn(message: string): void;
}

export type Change = (target: Target) => void;

export interface Edit {
  readonly option: string;
  /** A `list` may be `@FILE` or `-`, a `secret` may be `-`, and `fields` may have `secret=-` or `refresh_token=-`. */
  readonly argument?:
    | "list"
    | "secret"
    | "fields"
    | "limits"
    | "key"
    | "name"
    | "file"
    | "url"
    | "host"
    | "host=file|sha256"
    | "key=value";
  readonly description: string;
  /** The key that this edit replaces. */
  readonly key?: string;
  /** Checks the input, before any image or board is touched. */
  prepare(input: string): Change;
}

const MAX_SSID_BYTES = 32;
const MIN_WPA2_BYTES = 8;
const MAX_WPA2_BYTES = 63;
const RAW_WPA2_KEY = /^[\da-f]{64}$/i;
const HOST_NAME = /^(?=.{1,253}$)([a-z\d-]{1,63}\.)*[a-z][a-z\d-]{0,62}$/i;
const CLAW = { namespace: "app", key: "http_allow_ls" };

/** In the order in which they are applied. */
export const EDITS: readonly Edit[] = [
  { option: "unset", argument: "key", description: "remove a key of the namespace", prepare: unset },
  { option: "from-claw", description: "make the allowlist from ESP-Claw's", prepare: () => importClawList },
  ...listEdits("allow", KEY.allowlist, "the allowlist"),
  ...listEdits("app-hosts", KEY.appHosts, "the app's own hosts"),
  ...listEdits("block", KEY.blocklist, "the blocklist"),
  {
    option: "limits",
    argument: "limits",
    key: KEY.limits,
    description:
      '"calls=100 writes=10 sent_bytes=64K received_bytes=10M per_seconds=3600", or any of those; "" for none',
    prepare: (text) => store(KEY.limits, formatLimits(parseLimits(text))),
  },
  { option: "wifi-ssid", argument: "name", key: KEY.wifiSsid, description: "the Wi-Fi network", prepare: setSsid },
  {
    option: "wifi-password",
    argument: "secret",
    key: KEY.wifiPassword,
    description: 'its password; - reads it from stdin, and "" means an open network',
    prepare: setPassword,
  },
  { option: "ca", argument: "file", key: KEY.ca, description: "a root certificate to trust too", prepare: setCa },
  { option: "remove-pin", argument: "host", description: "remove a host's pin", prepare: removePin },
  {
    option: "pin",
    argument: "host=file|sha256",
    description: "trust exactly this certificate for the host, and no other",
    prepare: setPin,
  },
  { option: "ntp-server", argument: "name", key: KEY.ntpServer, description: "the time server", prepare: setNtpServer },
  {
    option: "code-pages",
    key: KEY.codePages,
    description: "let web_fetch read a URL such as index.php if the reply is HTML, XML or JSON",
    prepare: () => store(KEY.codePages, "1"),
  },
  {
    option: "fleet-url",
    argument: "url",
    key: KEY.fleetUrl,
    description: 'where the device fetches signed settings; "" for nowhere',
    prepare: setFleetUrl,
  },
  {
    option: "fleet-key",
    argument: "file",
    key: KEY.fleetKey,
    description: "the public key that they must be signed with: NAME.pub of fleet keygen",
    prepare: (path) => store(KEY.fleetKey, publicKeyIn(path, readBytes(path.trim()))),
  },
  {
    option: "remove-setting",
    argument: "key",
    description: "remove one of the app's own keys",
    prepare: removeSetting,
  },
  { option: "setting", argument: "key=value", description: "set one of the app's own keys", prepare: setSetting },
  {
    option: "remove-credential",
    argument: "key",
    description: "remove a credential, by its key or its host",
    prepare: (which) => (target) => void credentialsOf(target).remove(which),
  },
  {
    option: "add-credential",
    argument: "fields",
    description:
      '"host=HOST [header=NAME | query=NAME | path=NAME | oauth=URL client_id=ID [scope=A,B] [resource=URI] [audience=NAME] [refresh_token=TEXT]] [http=yes] [app=NAME] secret=TEXT"; a public OAuth client has no secret; secret=- or refresh_token=- reads stdin',
    prepare(fields) {
      parseCredential(fields);
      return (target) => void credentialsOf(target).add(fields);
    },
  },
];

/** What `nvs set` would say of the Wi-Fi settings and roots in `image`. `nvs build` stores them as they are written. */
export function review({ image, namespace, warn }: Target): void {
  const target = { image: image.copy(), namespace, warn };
  const check = (key: string, use: (text: string) => unknown): void => {
    try {
      const text = image.getText(namespace, key);
      if (text) use(text);
    } catch (error) {
      warn(`${namespace}/${key}: ${messageOf(error)}`);
    }
  };
  check(KEY.wifiSsid, (text) => setSsid(text)(target));
  check(KEY.wifiPassword, (text) => setPassword(text)(target));
  check(KEY.ntpServer, setNtpServer);
  check(KEY.ca, (text) => readCa("The value", Buffer.from(text)));
}

/** Warns of a device that could never take a bundle. */
export function reviewFleet({ image, namespace, warn }: Target): void {
  if (!image.get(namespace, KEY.fleetUrl) || image.get(namespace, KEY.fleetKey)) return;
  warn(`There is a ${KEY.fleetUrl} but no ${KEY.fleetKey}, so the device will fetch no settings.`);
}

/** Does what the device would at its next boot, which would otherwise undo an edit along with the bundle. */
export function undoUnfinishedBundle(image: NvsImage, warn: (message: string) => void): void {
  const settings = settingsOf(image);
  for (const namespace of image.namespaces().filter((it) => image.get(it, UNDO_KEY))) {
    rollBack(settings, namespace);
    warn("The power failed while signed settings were being applied, so the settings from before hold.");
  }
}

function store(key: string, text: string, warning?: string): Change {
  const value = stringValue(text);
  return ({ image, namespace, warn }) => {
    if (warning) warn(warning);
    image.set(namespace, key, value);
  };
}

function settingsOf(image: NvsImage): Settings {
  return {
    get: (namespace, key) => image.getText(namespace, key),
    set: (namespace, key, text) => image.set(namespace, key, stringValue(text)),
    remove: (namespace, key) => void image.remove(namespace, key),
  };
}

function credentialsOf({ image, namespace }: Target): CredentialStore {
  return new CredentialStore(settingsOf(image), namespace);
}

function unset(key: string): Change {
  return ({ image, namespace, warn }) => {
    if (!image.remove(namespace, key)) warn(`There was no key ${quote(`${namespace}/${key}`)}.`);
  };
}

function setSetting(text: string): Change {
  const { key, value } = parseSetting(text);
  return (target) => store(key, value)({ ...target, namespace: SETTINGS_NAMESPACE });
}

function removeSetting(key: string): Change {
  checkKey(key);
  return (target) => unset(key)({ ...target, namespace: SETTINGS_NAMESPACE });
}

/** Joined first, so that the blank space of a file does not count towards the length. */
function checkEntries(entries: string[]): string {
  return checkList(entries.join(","));
}

function listEdits(word: string, key: string, name: string): Edit[] {
  const revise = (target: Target, change: (list: string) => string): void => {
    const list = change(target.image.getText(target.namespace, key) ?? "");
    const [problem] = parseList(list).problems;
    store(key, list, problem && `${key} still has a problem. ${problem}`)(target);
  };
  return [
    {
      option: word,
      argument: "list",
      key,
      description: `replace ${name}: entries, @FILE or -`,
      prepare: (list) => store(key, checkEntries(splitList(list))),
    },
    {
      option: `remove-${word}`,
      argument: "list",
      description: `take entries off ${name}`,
      prepare: (list) => (target) => revise(target, (stored) => withoutEntries(stored, list, name)),
    },
    {
      option: `add-${word}`,
      argument: "list",
      description: `add entries to ${name}`,
      prepare(list) {
        const added = checkEntries(splitList(list));
        return (target) => revise(target, (stored) => checkList(withEntries(stored, added)));
      },
    },
  ];
}

/** ESP-Claw compares an entry with the host alone, and its bare name is our `=name`. */
function importClawList(target: Target): void {
  const list = target.image.getText(CLAW.namespace, CLAW.key);
  if (list === undefined) {
    throw new Error(`There is no ${CLAW.namespace}/${CLAW.key}, so ESP-Claw used its built-in list. Give --allow.`);
  }
  const entries = list.split(",").flatMap((text) => {
    const entry = text.trim().replace(/^\[(.*)\]$/, "$1");
    if (isIP(entry)) return isIP(entry) === 6 ? `[${entry}]` : entry;
    if (entry === "*") target.warn("ESP-Claw's list has *, which allows every public host.");
    if (/^(\*?|\*?\.[\w.-]+)$/.test(entry)) return entry;
    if (/^[\w.-]+$/.test(entry)) return `=${entry}`;
    target.warn(`${quote(entry)} matched no host in ESP-Claw, and is left out.`);
    return [];
  });
  store(KEY.allowlist, checkEntries(entries.filter(Boolean)))(target);
}

/** Outer and invisible spaces are legal in Wi-Fi names and passwords, and usually a slip. */
function checkWifiText(what: string, text: string): string | undefined {
  if (/\p{Cc}/u.test(text)) throw new Error(`The Wi-Fi ${what} holds a line break or another control character.`);
  if (/[^\S ]|\p{Cf}/u.test(text))
    return `The Wi-Fi ${what} holds a no-break space or an invisible mark, which is kept.`;
  return text === text.trim() ? undefined : `The Wi-Fi ${what} begins or ends with a space, which is kept.`;
}

function setSsid(ssid: string): Change {
  const bytes = Buffer.byteLength(ssid);
  if (bytes === 0 || bytes > MAX_SSID_BYTES) {
    throw new Error(`A Wi-Fi name has 1 to ${MAX_SSID_BYTES} bytes; ${quote(ssid)} has ${bytes}.`);
  }
  return store(KEY.wifiSsid, ssid, checkWifiText("name", ssid));
}

function setPassword(password: string): Change {
  const bytes = Buffer.byteLength(password);
  if (bytes === 0) return ({ image, namespace }) => void image.remove(namespace, KEY.wifiPassword);
  if (bytes > MAX_WPA2_BYTES && !RAW_WPA2_KEY.test(password)) {
    throw new Error(`A Wi-Fi password has up to ${MAX_WPA2_BYTES} bytes, or 64 hex digits; this one has ${bytes}.`);
  }
  const short =
    bytes < MIN_WPA2_BYTES ? `The Wi-Fi password is shorter than WPA2's ${MIN_WPA2_BYTES} bytes.` : undefined;
  return store(KEY.wifiPassword, password, checkWifiText("password", password) ?? short);
}

function readCa(name: string, bytes: Buffer): string {
  try {
    return certificatesIn(bytes).join("");
  } catch {
    throw new Error(`${name} is not a certificate in PEM or DER.`);
  }
}

function setCa(path: string): Change {
  return store(KEY.ca, readCa(path, readBytes(path.trim())));
}

function revisePins(change: (pins: Map<string, string>) => void): Change {
  return (target) => {
    const pins = readPins(target.image.getText(target.namespace, KEY.pins));
    change(pins);
    if (pins.size > 0) store(KEY.pins, writePins(pins))(target);
    else target.image.remove(target.namespace, KEY.pins);
  };
}

function setPin(text: string): Change {
  const { host, sha256 } = readPinOption(text);
  return revisePins((pins) => pins.set(host, sha256));
}

function removePin(text: string): Change {
  const host = readPinnedHost(text);
  return revisePins((pins) => {
    if (!pins.delete(host)) throw new Error(`${quote(host)} has no pin.`);
  });
}

function setFleetUrl(text: string): Change {
  if (!text.trim()) return ({ image, namespace }) => void image.remove(namespace, KEY.fleetUrl);
  const url = formatUrl(parseFleetUrl(text));
  // Percent-encoding may have made it too long.
  parseFleetUrl(url);
  return store(KEY.fleetUrl, url);
}

function setNtpServer(text: string): Change {
  const name = text.trim().replace(/\.$/, "");
  if (!HOST_NAME.test(name) && isIP(name) !== 4) throw new Error(`${quote(text)} is not a host name or IPv4 address.`);
  return store(KEY.ntpServer, name);
}
