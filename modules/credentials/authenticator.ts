import { Failure, invalidInput } from "../base/failure";
import { parseUrl, type Url } from "../base/url/url";
import type { Call, CallContext } from "../call/call";
import type { AuthenticatedRequest, Authenticator } from "../net/http/client";
import type { Request } from "../net/http/request";
import type { ResponseHead } from "../net/http/response-head";
import { allows } from "../policy/match";
import type { Porthole } from "../porthole";
import type { Credential } from "./credential";
import { Mask } from "./mask";
import { chooseCredentials, isFor, withCredential, withPlaceholder } from "./placement";
import { echoesOf, Secrets } from "./secrets";
import { CREDENTIAL_KEYS, readKey, type Stored, usable } from "./store";
import { Tokens } from "./tokens";

export interface CredentialContext extends CallContext {
  /** Lets this call use the credentials stored with this `app` name. Never set it for a call that a model made. */
  readonly credential?: string;
}

/** A shorter secret, such as a PIN, may stand in another host's data by chance. */
const MIN_DISTINCT_CHARS = 16;
/** A call that needs its mask again this soon, for the same host, reads only that host's credentials again. */
const SURVEY_MS = 1000;
const RANGE_HEADER = /^(request-)?range$/i;
const BYTE_RANGE = /bytes/i;

/** What a call found when it last read all the credentials. */
interface Survey {
  /** The secrets that are masked for every host. A call keeps those that it has had, since a renewal replaces tokens. */
  readonly forAll: Secrets;
  readonly at: number;
  readonly host?: string;
  /** The keys of the credentials that may be that host's. */
  readonly keys: string[];
}

/** A server that echoes a secret could be asked for it a few bytes at a time, and no piece would be masked. */
function refuseByteRange({ headers, url }: Request): void {
  if (!headers.some(([name, value]) => RANGE_HEADER.test(name) && BYTE_RANGE.test(value))) return;
  throw invalidInput(`A Range of bytes is not sent to ${url.name}, which is signed in.`, "Use offset instead.");
}

/** A damaged credential may be any host's. */
function isOwnHost({ credential }: Stored, url?: Url): boolean {
  return !credential || (!!url && allows(credential.pattern, { name: url.name, address: url.address }));
}

function addEchoes(echoes: string[], forAll: Secrets, forHost?: Secrets): void {
  for (let echo; (echo = echoes.pop()) !== undefined;) (echo.length < MIN_DISTINCT_CHARS ? forHost : forAll)?.add(echo);
}

function refuseSecret(): never {
  throw new Failure("DownloadFailed", "The file holds one of the owner's secrets.", "Read it with http_request.");
}

/** Apart from `authenticate`, so that its functions do not keep the stored credentials in the heap for the whole exchange. */
function withMask(request: Request, mask: Mask, inPath: Credential[], verbatim?: boolean): AuthenticatedRequest {
  function maskHead(head: ResponseHead): void {
    // A redirect that repeats the secret is followed with its name, and so gets the secret again only where it may.
    for (const credential of inPath) head.needed.location &&= withPlaceholder(head.needed.location, credential);
    mask.head(head);
  }
  return {
    request,
    maskBytes: mask.stageBytes,
    maskHead,
    maskBody: (refuses = verbatim) => mask.stage(refuses ? refuseSecret : undefined),
  };
}

export class StoredAuthenticator implements Authenticator {
  private readonly tokens: Tokens;
  private readonly surveys = new WeakMap<Call, Survey>();

  constructor(private readonly porthole: Porthole) {
    this.tokens = porthole.closeWith(new Tokens(porthole));
  }

  /** Credentials are read one at a time, as a chip's heap cannot take all that there may be at once. */
  read(key: string): Stored | undefined {
    return readKey(this.porthole.ports.settings, this.porthole.namespace, key);
  }

  mask(call: Call, url?: Url, onStored?: (stored: Stored) => void): Mask | undefined {
    const now = this.porthole.ports.ticks();
    const last = this.surveys.get(call);
    const isFresh = last && last.host === url?.name && now - last.at < SURVEY_MS;
    const survey: Survey = isFresh
      ? last
      : { forAll: last?.forAll ?? new Secrets(call.lease), at: now, host: url?.name, keys: [] };
    const { forAll, keys } = survey;
    const forHost = new Secrets();
    const wanted = isFresh ? keys : CREDENTIAL_KEYS;
    for (let index = 0; index < wanted.length; index++) {
      const stored = this.read(wanted[index]);
      if (!stored) continue;
      const isOwn = isOwnHost(stored, url);
      if (isOwn && !isFresh) keys.push(stored.key);
      const echoes = [...stored.secrets, ...this.tokens.secrets(stored.key)].flatMap(echoesOf);
      addEchoes(echoes, forAll, isOwn ? forHost : undefined);
      onStored?.(stored);
    }
    this.surveys.set(call, survey);
    // The owner may have removed a token's credential.
    addEchoes(this.tokens.secrets(), forAll);
    if (!forAll.reach && !forHost.reach) return undefined;
    return new Mask(call.lease, [forAll, forHost], call.noteMasked.bind(call));
  }

  redact(call: Call, given: string): void {
    let url;
    try {
      url = parseUrl(given);
    } catch {
      // The tool says what is wrong with it.
    }
    const mask = this.mask(call, url);
    if (mask) call.redactWith(mask.redactorFor(given));
  }

  release(call: Call): void {
    this.surveys.get(call)?.forAll.close();
    this.surveys.delete(call);
    call.redactWith(undefined);
  }

  authenticate(call: Call, request: Request, verbatim?: boolean): AuthenticatedRequest | Promise<void> | undefined {
    const app = (call.context as CredentialContext).credential;
    const fitting: Stored[] = [];
    const mask = this.mask(call, request.url, (stored) => {
      if (stored.credential && isFor(stored.credential, request.url, app)) fitting.push(stored);
    });
    if (!mask) return undefined;
    const chosen = chooseCredentials(usable(fitting));
    if (chosen.length && !verbatim) refuseByteRange(request);
    let review: AuthenticatedRequest["review"];
    for (const credential of chosen) {
      const key = fitting.find((it) => it.credential === credential)?.key as string;
      const secret = credential.oauth ? this.tokens.get(key, credential) : credential.secret;
      if (typeof secret !== "string") return secret;
      if (credential.oauth) review = this.tokens.review.bind(this.tokens, key, secret);
      request = withCredential(request, { ...credential, secret });
    }
    const inPath = chosen.filter((it) => it.path);
    return { ...withMask(request, mask, inPath, verbatim), review };
  }
}
