import { Failure, invalidInput, messageOf } from "../base/failure";
import type { Settings } from "../base/ports";
import { covers } from "../policy/match";
import { type Binding, checkCredential, type Credential, type CredentialSpec } from "./credential";
import { formatCredential, MAX_STORED_CHARS, parseCredential, secretsIn } from "./credential";
import { placeOf } from "./placement";

/** One credential to a key, so that a change is one NVS write and damage spoils one credential. */
export const CREDENTIAL_KEYS = Object.freeze(Array.from({ length: 8 }, (_, slot) => `http_cred_${slot}`));

/** Of all credentials together, because every call has them in memory, to mask them. */
const MAX_TOTAL_CHARS = 8192;

/** Refused in a new secret alone: one that an earlier release stored keeps its meaning. */
const OAUTH_FIELD = / (scope|resource|audience|refresh_token)=/;

export interface Stored {
  readonly key: string;
  readonly credential?: Credential;
  /** Why there is no `credential`. */
  readonly problem?: string;
  /** Even a damaged credential's secrets are masked, if they can be found. */
  readonly secrets: string[];
}

/** What an owner is shown. */
export type Listed = { readonly key: string } & Partial<Binding> & {
    secret?: "********";
    refresh_token?: "********";
    problem?: string;
  };

export function usable(stored: readonly Stored[]): Credential[] {
  return stored.flatMap((it) => it.credential ?? []);
}

function isSameUse(a: Credential, b: Credential): boolean {
  return covers(a.pattern, b.pattern) && covers(b.pattern, a.pattern) && placeOf(a) === placeOf(b) && a.app === b.app;
}

function shown({ key, credential, problem }: Stored): Listed {
  if (!credential) return { key, problem };
  const { pattern, secret, refresh_token, ...binding } = credential;
  return {
    key,
    ...binding,
    ...(refresh_token && { refresh_token: "********" as const }),
    ...(secret && { secret: "********" as const }),
  };
}

/** Read for every request, so that a change needs no restart and an idle device holds no stored secret in its heap. */
export function readKey(settings: Settings, namespace: string, key: string): Stored | undefined {
  let text;
  try {
    text = settings.get(namespace, key);
    if (!text) return undefined;
    const credential = parseCredential(text);
    return { key, credential, secrets: [credential.secret ?? "", credential.refresh_token ?? ""] };
  } catch (error) {
    const problem = text ? messageOf(error) : "It cannot be read as an NVS string.";
    return { key, problem, secrets: secretsIn(text ?? "") };
  }
}

export function readStored(settings: Settings, namespace: string): Stored[] {
  return CREDENTIAL_KEYS.flatMap((key) => readKey(settings, namespace, key) ?? []);
}

/** The owner's view of the credentials. Nothing here gives a secret back. */
export class CredentialStore {
  constructor(
    private readonly settings: Settings,
    private readonly namespace: string,
  ) {}

  list(): Listed[] {
    return readStored(this.settings, this.namespace).map(shown);
  }

  /** Takes fields or the stored form. Replaces a credential for the same use. Returns its key. */
  add(spec: CredentialSpec | string): string {
    const credential = typeof spec === "string" ? parseCredential(spec) : checkCredential(spec);
    if (credential.oauth && OAUTH_FIELD.test(credential.secret ?? ""))
      throw invalidInput("The secret must be the last field.");
    const stored = readStored(this.settings, this.namespace);
    const key =
      stored.find((it) => it.credential && isSameUse(it.credential, credential))?.key ??
      CREDENTIAL_KEYS.find((key) => !stored.some((it) => it.key === key));
    if (!key) throw new Failure("NoSpace", `There are ${stored.length} credentials already.`, "Remove one.");
    const text = formatCredential(credential);
    const others = usable(stored.filter((it) => it.key !== key));
    const total = others.reduce((sum, it) => sum + formatCredential(it).length, text.length);
    if (text.length > MAX_STORED_CHARS || total > MAX_TOTAL_CHARS) {
      const message = `A credential has at most ${MAX_STORED_CHARS} characters, and all together ${MAX_TOTAL_CHARS}.`;
      throw new Failure("NoSpace", message, "Remove one, or use a shorter secret.");
    }
    this.change(key, () => this.settings.set(this.namespace, key, text));
    return key;
  }

  /** `which` is a key, or the host of exactly one credential. Returns the key. */
  remove(which: string): string {
    const name = which.trim().toLowerCase();
    const found = this.list().filter(({ key, host }) => key === name || host?.toLowerCase() === name);
    if (found.length !== 1) {
      const message = found.length ? "That host has several credentials." : "No credential has that key or host.";
      throw new Failure("InvalidInput", message, `List them, and give a key such as ${CREDENTIAL_KEYS[0]}.`);
    }
    const { key } = found[0];
    this.change(key, () => this.settings.remove(this.namespace, key));
    return key;
  }

  private change(key: string, write: () => void): void {
    try {
      write();
    } catch (error) {
      const code = error instanceof Failure ? error.code : "StorageFailed";
      throw new Failure(code, `${key} was not changed: ${messageOf(error)}`, "The old credentials still hold.");
    }
  }
}
