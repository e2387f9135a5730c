// Calls from XS to Node. They are synchronous, as most ports are: XS waits for each answer.
import type { RawKey, RawSettings, Settings } from "../../../modules/base/ports";
import { decode, encode, type PackedError, packError, unpackError } from "./message";

export type Methods = Record<string, (...args: never[]) => unknown>;

export type Call<M extends Methods> = <Name extends keyof M>(
  name: Name,
  ...args: Parameters<M[Name]>
) => ReturnType<M[Name]>;

/** The XS side. `exchange` sends a request and returns its answer. */
export function caller<M extends Methods>(exchange: (request: ArrayBufferLike) => ArrayBuffer): Call<M> {
  return (name, ...args) => {
    const [error, value] = decode(new Uint8Array(exchange(encode([name, ...args]).buffer)));
    if (error !== undefined) throw unpackError(error as PackedError);
    return value as never;
  };
}

/** The Node side. */
export function answerer(methods: Methods): (request: Uint8Array) => Uint8Array {
  return (request) => {
    const [name, ...args] = decode(request);
    try {
      return encode([undefined, methods[name as string](...(args as never[]))]);
    } catch (error) {
      return encode([packError(error)]);
    }
  };
}

export type SettingsMethods = { [Name in "get" | "set" | "remove" as `settings.${Name}`]: Settings[Name] } & {
  [Name in "keyAt" | "write" | "erase" as `raw.${Name}`]: RawSettings[Name];
} & {
  "raw.read"(key: RawKey): Uint8Array;
  /** The changes of a `replace` come one at a time, as a chip's heap does not hold them all. */
  "settings.stage"(index: number, key: string, value: string): void;
  "settings.replace"(namespace: string, count: number): void;
};

export function remoteSettings(call: Call<SettingsMethods>): Settings {
  return {
    get: (namespace, key) => call("settings.get", namespace, key),
    set: (namespace, key, value) => call("settings.set", namespace, key, value),
    remove: (namespace, key) => call("settings.remove", namespace, key),
    replace(namespace, changes) {
      changes.forEach(({ key, read }, index) => call("settings.stage", index, key, read()));
      call("settings.replace", namespace, changes.length);
    },
    raw: {
      keyAt: (index) => call("raw.keyAt", index),
      read: (key, into) => into.set(call("raw.read", key)),
      write: (key, bytes) => call("raw.write", key, bytes),
      erase: () => call("raw.erase"),
    },
  };
}
