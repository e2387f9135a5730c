import { Failure, messageOf } from "../base/failure";
import { SHARES } from "../base/memory/shares";
import { encodeUtf8, slicesOf } from "../base/text/utf8";
import { formatUrl, parseUrl } from "../base/url/url";
import { type Call, notify } from "../call/call";
import { isSafeToRepeat, type Request } from "../net/http/request";
import type { ResponseHead } from "../net/http/response-head";
import type { Porthole } from "../porthole";
import { type Credential, formatCredential, visitFields } from "./credential";
import { MAX_ACCESS_CHARS } from "./token-reply";
import { type Grant, requestToken, signInFailed, TOKEN_REQUEST_MS } from "./token-request";

/** A token is renewed this long before it expires, or halfway if that is later. */
const MARGIN_MS = 60_000;
const MIN_LIFE_MS = 500;
/** A token that came after a 401, and gets 401 too, is not the cause. It is kept this long, to spare the server and NVS. */
const DOUBT_MS = 60_000;
/** A request whose 403 a new token has not cured is taken for forbidden this long. */
const FORBIDDEN_MS = 3_600_000;

/** What is known of one stored OAuth credential. */
interface Login {
  readonly key: string;
  /** Of the stored refresh token, and of the other fields, so that an owner's change starts afresh. */
  tokenFingerprint: number;
  readonly fingerprint: number;
  accessToken?: string;
  renewAt: number;
  keptUntil: number;
  wasRejected?: boolean;
  /** The last request whose 403 led to a renewal, as a fingerprint, until that request passes. */
  forbidden?: { readonly request: number; readonly at: number };
  /** A new refresh token that NVS has not taken yet. */
  unstored?: string;
  /** Why a new refresh token could not be kept. It explains the refusals of the old one that follow. */
  loss?: Failure;
  renewal?: Promise<void>;
}

function fingerprintOf(text: string, from?: number, to?: number): number {
  let hash = 0;
  for (const slice of slicesOf(text, from, to)) {
    for (const byte of encodeUtf8(slice)) hash = (Math.imul(hash, 31) + byte) | 0;
  }
  return hash;
}

function fingerprintOfRequest({ method, url }: Request): number {
  return fingerprintOf(`${method} ${url.name}`) ^ fingerprintOf(url.path) ^ fingerprintOf(url.query);
}

/** The stored text before and after its refresh token, if that is still the one with this fingerprint. */
function textAround(stored: string, tokenFingerprint: number): string[] | undefined {
  let around;
  visitFields(stored, (name, from, to) => {
    if (name !== "refresh_token" || fingerprintOf(stored, from, to) !== tokenFingerprint) return;
    around = [stored.slice(0, from), stored.slice(to)];
  });
  return around;
}

/** Access tokens, which are kept in RAM alone. */
export class Tokens {
  /** One for each key at most, the latest last. */
  private logins: Login[] = [];

  constructor(private readonly porthole: Porthole) {}

  /** What has to be masked beside the stored secrets: of all credentials, or of one. */
  secrets(key?: string): string[] {
    return this.logins
      .filter((it) => it.key === (key ?? it.key))
      .flatMap(({ accessToken = "", unstored = "" }) => [accessToken, unstored]);
  }

  /** A token that is good for now, or a promise after which there is one. Calls that need one together share a request. */
  get(key: string, credential: Credential): string | Promise<void> {
    const login = this.loginOf(key, credential);
    if (login.unstored) {
      notify(() => this.store(login));
      // Once it is stored, `credential` is out of date.
      if (!login.unstored) return Promise.resolve();
    }
    if (login.accessToken && this.porthole.ports.ticks() < login.renewAt) return login.accessToken;
    // The heap needs its room for the new one.
    login.accessToken = undefined;
    const refresh_token = login.unstored ?? credential.refresh_token;
    return (login.renewal ??= this.renew(login, { ...credential, refresh_token }));
  }

  /** Takes note of how a server answered `token`. True if the request should be sent again with another. */
  review(key: string, token: string, request: Request, { status, needed }: ResponseHead): boolean {
    const login = this.logins.find((it) => it.key === key);
    // Some services answer an expired token with 403. With `Retry-After`, it is a rate limit.
    const isRefused = status === 401 || (status === 403 && !needed["retry-after"]);
    // Only a 401 says that the server did not act.
    const mayRepeat = isRefused && (status === 401 || isSafeToRepeat(request));
    if (login?.accessToken !== token || !login.renewAt) return mayRepeat;
    const { forbidden } = login;
    const isSame = forbidden && forbidden.request === fingerprintOfRequest(request);
    const now = this.porthole.ports.ticks();
    if (status !== 401) login.keptUntil = 0;
    if (isSame && status < 400) login.forbidden = undefined;
    if (!isRefused || now < login.keptUntil) return false;
    if (status === 401) login.wasRejected = true;
    else if (forbidden && now < forbidden.at + (isSame ? FORBIDDEN_MS : DOUBT_MS)) return false;
    else login.forbidden = { request: fingerprintOfRequest(request), at: now };
    login.renewAt = 0;
    return mayRepeat;
  }

  /** A last try to store the refresh tokens that NVS has refused so far. */
  close(): void {
    for (const login of this.logins) if (login.unstored) notify(() => this.store(login));
  }

  private loginOf(key: string, credential: Credential): Login {
    const fingerprint = fingerprintOf(formatCredential({ ...credential, refresh_token: undefined }));
    const tokenFingerprint = fingerprintOf(credential.refresh_token ?? "");
    const known = this.logins.find((it) => it.key === key);
    const isSame = known?.fingerprint === fingerprint && known.tokenFingerprint === tokenFingerprint;
    const login = isSame ? known : { key, fingerprint, tokenFingerprint, renewAt: 0, keptUntil: 0 };
    this.logins = [...this.logins.filter((it) => it.key !== key), login];
    return login;
  }

  /** In a call of its own, so that a model's short timeout cannot lose a refresh token that the server has replaced. */
  private renew(login: Login, credential: Credential): Promise<void> {
    const { client, policy, registry } = this.porthole;
    const run = (call: Call): Promise<void> => {
      call.setDeadline(TOKEN_REQUEST_MS, call.elapsedMs);
      return requestToken(client, call, credential).then((grant) => this.take(login, credential, grant));
    };
    const job = {
      name: "oauth",
      context: { caller: "app" },
      isAnnounced: false,
      share: SHARES.token,
      waitMs: TOKEN_REQUEST_MS,
      run,
    } as const;
    return new Promise<Failure | undefined>((resolve) => registry.request(job, resolve)).then((failure) => {
      login.renewal = undefined;
      if (!failure) return;
      const { code, message: error, hint, retryable } = failure;
      if (code === "SignInFailed") throw new Failure(code, error, hint, retryable);
      // The message names the endpoint, and a model is not told of the app's hosts. The audit has it.
      const isNamed = policy.check(formatUrl(parseUrl(credential.oauth as string))).allowed;
      throw signInFailed(credential.host, isNamed ? error : `the request for a token failed (${code}).`, retryable);
    });
  }

  private take(login: Login, credential: Credential, grant: Grant): void {
    const { accessToken, refreshToken, seconds, failure } = grant;
    if (grant.isLost) login.loss = failure;
    else if (accessToken || refreshToken) login.loss = undefined;
    // Many servers send the same token back, and a write wears the flash.
    if (refreshToken && refreshToken.text() !== credential.refresh_token) login.unstored = refreshToken.text();
    if (login.unstored) {
      try {
        this.store(login);
      } catch (error) {
        // The token is not used, so that the owner hears of this before a restart makes it final.
        throw signInFailed(credential.host, `its new refresh token was not stored: ${messageOf(error)}`, true);
      }
    }
    if (!accessToken) throw login.loss ?? failure;
    const now = this.porthole.ports.ticks();
    const lifeMs = (seconds ?? Infinity) * 1000;
    login.accessToken = accessToken.text();
    login.renewAt = now + Math.max(MIN_LIFE_MS, lifeMs / 2, lifeMs - MARGIN_MS);
    login.keptUntil = login.wasRejected ? now + DOUBT_MS : 0;
    login.wasRejected = false;
    this.makeRoom(login);
  }

  /** One NVS write replaces the old refresh token with the new, unless the owner has changed the token meanwhile. */
  private store(login: Login): void {
    const { ports, namespace } = this.porthole;
    const token = login.unstored as string;
    const around = textAround(ports.settings.get(namespace, login.key) ?? "", login.tokenFingerprint);
    if (around) {
      ports.settings.set(namespace, login.key, around.join(token));
      login.tokenFingerprint = fingerprintOf(token);
    }
    login.unstored = undefined;
  }

  /** All tokens together take no more heap than the longest may. */
  private makeRoom(kept: Login): void {
    let chars = this.logins.reduce((sum, it) => sum + (it.accessToken?.length ?? 0), 0);
    for (const login of this.logins) {
      if (chars <= MAX_ACCESS_CHARS || login === kept) continue;
      chars -= login.accessToken?.length ?? 0;
      login.accessToken = undefined;
    }
  }
}
