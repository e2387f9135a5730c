import type { CallContext } from "../capability/call";
import { invalidInput } from "../capability/schema";
import type { SignedRequest, Signer } from "../http/client";
import type { Request } from "../http/request";
import type { Porthole } from "../porthole";
import type { Credential } from "./credential";
import { Mask } from "./mask";
import { chooseCredentials, withCredential } from "./signing";
import { CredentialStore, readStored, type Stored } from "./store";

export type { CredentialSpec } from "./credential";
export type { CredentialStore };

export interface CredentialContext extends CallContext {
  /** Lets this call use the credentials stored with this `app` name. Never set it for a call that a model made. */
  readonly credential?: string;
}

const RANGE_HEADER = /^(request-)?range$/i;
const BYTE_RANGE = /bytes/i;

function usable(stored: readonly Stored[]): Credential[] {
  return stored.flatMap((it) => it.credential ?? []);
}

function maskOf(stored: readonly Stored[]): Mask | undefined {
  const secrets = stored.flatMap((it) => it.secret ?? []);
  return secrets.length ? new Mask(secrets) : undefined;
}

/** A server that echoes a secret could be asked for it a few bytes at a time, and no piece would be masked. */
function refuseByteRange({ headers, url }: Request): void {
  if (!headers.some(([name, value]) => RANGE_HEADER.test(name) && BYTE_RANGE.test(value))) return;
  throw invalidInput(`A Range of bytes is not sent to ${url.name}, which is signed in.`, "Use offset instead.");
}

function signerOver(read: () => Stored[]): Signer {
  return {
    mask: () => maskOf(read()),
    sign(request: Request, context: CredentialContext, verbatim?: boolean): SignedRequest | undefined {
      const stored = read();
      const mask = maskOf(stored);
      if (!mask) return undefined;
      const chosen = chooseCredentials(usable(stored), request.url, context.credential);
      if (chosen.length && !verbatim) refuseByteRange(request);
      for (const credential of chosen) request = withCredential(request, credential);
      return { request, maskHead: (head) => mask.head(head), maskBody: (next) => mask.stream(next, verbatim) };
    },
  };
}

/** From now on, requests get the stored secrets and responses lose them. Calling it again is harmless. */
export function useCredentials({ ports, policy, client }: Porthole): CredentialStore {
  const read = (): Stored[] => readStored(ports.settings, policy.namespace);
  client.signer = signerOver(read);
  policy.signedIn = () => usable(read()).flatMap(({ app, pattern }) => (app ? [] : pattern));
  return new CredentialStore(ports.settings, policy.namespace);
}
