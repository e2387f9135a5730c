import { invalidInput, quote } from "../base/failure";
import type { Settings } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";
import type { Command } from "../console/console";

/** The app's keys have a namespace to themselves, so that none can replace one of Porthole's, in any release. */
export const SETTINGS_NAMESPACE = "app_settings";

const KEY = /^[\w-]{1,15}$/;
/** The longest string that NVS stores. */
const MAX_VALUE_BYTES = 3999;

/** @internal */
export function checkKey(key: string): string {
  if (KEY.test(key)) return key;
  throw invalidInput(`${quote(key)} is not a key of 1 to 15 letters, digits, _ or -.`, "Check the name.");
}

function checkValue(key: string, value: string): string {
  if (typeof value === "string" && !value.includes("\0") && encodeUtf8(value).length <= MAX_VALUE_BYTES) return value;
  throw invalidInput(`${key} takes text of up to ${MAX_VALUE_BYTES} bytes, with no NUL.`, "Check the value.");
}

/** @internal Reads the owner's `KEY=VALUE`. Space around either is dropped. */
export function parseSetting(text: string): { key: string; value: string } {
  const at = text.indexOf("=");
  if (at < 0) throw invalidInput("A setting is written as KEY=VALUE.", "For example model=small.");
  const key = checkKey(text.slice(0, at).trim());
  return { key, value: checkValue(key, text.slice(at + 1).trim()) };
}

/** The app's own NVS keys. Nothing is cached, so the owner's change counts at once. Any other key throws. */
export class AppSettings<Key extends string = string> {
  /** @internal */
  constructor(
    private readonly settings: Settings,
    readonly keys: readonly Key[],
  ) {
    keys.forEach(checkKey);
  }

  get(key: Key): string | undefined {
    return this.settings.get(SETTINGS_NAMESPACE, this.declared(key));
  }

  /** Stores the value whole, or throws and keeps the old one. */
  set(key: Key, value: string): void {
    this.settings.set(SETTINGS_NAMESPACE, this.declared(key), checkValue(key, value));
  }

  remove(key: Key): void {
    this.settings.remove(SETTINGS_NAMESPACE, this.declared(key));
  }

  private declared(key: Key): Key {
    if (this.keys.includes(key)) return key;
    throw invalidInput(`The app has no setting ${quote(key)}.`, `Its keys are: ${this.keys.join(", ") || "none"}.`);
  }
}

/** @internal The owner's console command. It shows the app's settings, after a `set` or a `remove` if one is given. */
export function settingsCommand(settings: AppSettings): Command {
  return (request) => {
    const { set, remove } = request;
    const count = Object.keys(request).length;
    if (count === 1 && typeof set === "string") {
      const { key, value } = parseSetting(set);
      settings.set(key, value);
    } else if (count === 1 && typeof remove === "string") {
      settings.remove(remove);
    } else if (count) {
      throw invalidInput('This command takes "set", with KEY=VALUE, or "remove", with a key.', "Send neither to list.");
    }
    const values: Record<string, string | null> = {};
    for (const key of settings.keys) values[key] = settings.get(key) ?? null;
    return { settings: values };
  };
}
