import { invalidInput } from "../base/failure";
import type { Call, CallContext } from "../call/call";
import type { SignedRequest, Signer } from "../net/http/client";
import type { Request } from "../net/http/request";
import type { ResponseHead } from "../net/http/response-head";
import type { Porthole } from "../porthole";
import type { Credential } from "./credential";
import { Mask } from "./mask";
import { chooseCredentials, isFor, withCredential, withPlaceholder } from "./signing";
import { CREDENTIAL_KEYS, readKey, type Stored, usable } from "./store";
import { Tokens } from "./tokens";

export interface CredentialContext extends CallContext {
  /** Lets this call use the credentials stored with this `app` name. Never set it for a call that a model made. */
  readonly credential?: string;
}

const RANGE_HEADER = /^(request-)?range$/i;
const BYTE_RANGE = /bytes/i;

/** A server that echoes a secret could be asked for it a few bytes at a time, and no piece would be masked. */
function refuseByteRange({ headers, url }: Request): void {
  if (!headers.some(([name, value]) => RANGE_HEADER.test(name) && BYTE_RANGE.test(value))) return;
  throw invalidInput(`A Range of bytes is not sent to ${url.name}, which is signed in.`, "Use offset instead.");
}

/** Apart from `sign`, so that its functions do not keep all the stored credentials in the heap for the whole exchange. */
function signedRequest(request: Request, mask: Mask, inPath: Credential[], verbatim?: boolean): SignedRequest {
  function maskHead(head: ResponseHead): void {
    // A redirect that repeats the secret is followed with its name, and so is signed again only where it may be.
    for (const credential of inPath) head.needed.location &&= withPlaceholder(head.needed.location, credential);
    mask.head(head);
  }
  return { request, maskHead, maskBody: (next) => mask.stream(next, verbatim) };
}

export class StoredSigner implements Signer {
  private readonly tokens: Tokens;
  /** Each lies on its call's lease. */
  private readonly masks = new WeakMap<Call, Mask>();

  constructor(private readonly porthole: Porthole) {
    this.tokens = porthole.closeWith(new Tokens(porthole));
  }

  /** Visits the stored credentials one at a time, as a chip's heap cannot take all that there may be at once. */
  visit(visit: (stored: Stored) => void): void {
    const { ports, namespace } = this.porthole;
    for (const key of CREDENTIAL_KEYS) {
      const stored = readKey(ports.settings, namespace, key);
      if (stored) visit(stored);
    }
  }

  mask(call?: Call, onStored?: (stored: Stored) => void): Mask | undefined {
    let mask = call && this.masks.get(call);
    this.visit((stored) => {
      (mask ??= new Mask([], call?.lease)).add(stored.secrets);
      onStored?.(stored);
    });
    mask?.add(this.tokens.secrets());
    if (call && mask) this.masks.set(call, mask);
    return mask;
  }

  screen(call: Call, url: string): void {
    const redact = this.mask(call)?.redactorFor(url);
    if (redact) call.redactWith(redact);
  }

  sign(
    request: Request,
    context: CredentialContext,
    verbatim?: boolean,
    call?: Call,
  ): SignedRequest | Promise<void> | undefined {
    const fitting: Stored[] = [];
    const mask = this.mask(call, (stored) => {
      if (stored.credential && isFor(stored.credential, request.url, context.credential)) fitting.push(stored);
    });
    if (!mask) return undefined;
    const chosen = chooseCredentials(usable(fitting));
    if (chosen.length && !verbatim) refuseByteRange(request);
    let review: SignedRequest["review"];
    for (const credential of chosen) {
      const key = fitting.find((it) => it.credential === credential)?.key as string;
      const secret = credential.oauth ? this.tokens.get(key, credential) : credential.secret;
      if (typeof secret !== "string") return secret;
      if (credential.oauth) review = this.tokens.review.bind(this.tokens, key, secret);
      request = withCredential(request, { ...credential, secret });
    }
    const inPath = chosen.filter((it) => it.path);
    return { ...signedRequest(request, mask, inPath, verbatim), review };
  }
}
