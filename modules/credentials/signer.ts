import type { Call, CallContext } from "../capability/call";
import { invalidInput } from "../capability/schema";
import type { SignedRequest, Signer } from "../http/client";
import type { Request } from "../http/request";
import type { ResponseHead } from "../http/response-head";
import type { Porthole } from "../porthole";
import type { Credential } from "./credential";
import { Mask } from "./mask";
import { chooseCredentials, withCredential, withPlaceholder } from "./signing";
import { readStored, type Stored, usable } from "./store";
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
  /** One mask serves the calls that are running, as long secrets take much of a chip's heap. An idle device has none. */
  private shared?: Mask;

  constructor(private readonly porthole: Porthole) {
    this.tokens = new Tokens(porthole);
  }

  read(): Stored[] {
    return readStored(this.porthole.ports.settings, this.porthole.namespace);
  }

  mask(stored = this.read()): Mask | undefined {
    const secrets = stored.flatMap((it) => it.secrets);
    if (!secrets.length) return undefined;
    return (this.shared ?? new Mask([])).set([...secrets, ...this.tokens.secrets()]);
  }

  screen(call: Call, url: string): void {
    const mask = this.mask();
    call.redact = mask?.redactorFor(url);
    if (!mask || this.shared) return;
    this.shared = mask;
    call.hold({ close: () => (this.shared = undefined) });
  }

  sign(request: Request, context: CredentialContext, verbatim?: boolean): SignedRequest | Promise<void> | undefined {
    const stored = this.read();
    const chosen = chooseCredentials(usable(stored), request.url, context.credential);
    if (chosen.length && !verbatim) refuseByteRange(request);
    let review: SignedRequest["review"];
    for (const credential of chosen) {
      const key = stored.find((it) => it.credential === credential)?.key as string;
      const secret = credential.oauth ? this.tokens.get(key, credential) : credential.secret;
      if (typeof secret !== "string") return secret;
      if (credential.oauth) review = this.tokens.review.bind(this.tokens, key, secret);
      request = withCredential(request, { ...credential, secret });
    }
    const mask = this.mask(stored);
    const inPath = chosen.filter((it) => it.path);
    return mask && { ...signedRequest(request, mask, inPath, verbatim), review };
  }
}
