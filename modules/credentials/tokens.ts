import { type Call, notify } from "../capability/call";
import { Failure, type FailureResult, messageOf } from "../capability/failure";
import { deepFreeze } from "../capability/freeze";
import type { Tool } from "../capability/registry";
import type { Porthole } from "../porthole";
import { encodeUtf8 } from "../text/utf8";
import { formatUrl, parseUrl } from "../url/url";
import { type Credential, formatCredential, secretsIn } from "./credential";
import { readKey } from "./store";
import { MAX_ACCESS_CHARS } from "./token-reply";
import { type Grant, requestToken, signInFailed, TOKEN_REQUEST_MS } from "./token-request";

/** A token is renewed this long before it expires, or halfway if that is later. */
const MARGIN_MS = 60_000;
const MIN_LIFE_MS = 500;
/** A token that came after a 401, and gets 401 too, is not the cause. It is kept this long, to spare the server and NVS. */
const DOUBT_MS = 60_000;
const NO_INPUT = deepFreeze({ type: "object" } as const);

/** What is known of one stored OAuth credential. */
interface Login {
  readonly key: string;
  /** Of the stored text, so that an owner's change starts afresh. */
  fingerprint: number;
  accessToken?: string;
  renewAt: number;
  keptUntil: number;
  wasRejected?: boolean;
  /** A new refresh token that NVS has not taken yet. */
  unstored?: string;
  /** Why a new refresh token could not be kept. It explains the refusals of the old one that follow. */
  loss?: Failure;
  renewal?: Promise<void>;
}

function fingerprintOf(credential: Credential): number {
  let hash = 0;
  for (const byte of encodeUtf8(formatCredential(credential))) hash = (Math.imul(hash, 31) + byte) | 0;
  return hash;
}

/** Access tokens, which are kept in RAM alone. */
export class Tokens {
  /** One for each key at most, the latest last. */
  private logins: Login[] = [];

  constructor(private readonly porthole: Porthole) {}

  /** What has to be masked beside the stored secrets. */
  secrets(): string[] {
    return this.logins.flatMap(({ accessToken = "", unstored = "" }) => [accessToken, unstored]);
  }

  /** A token that is good for now, or a promise after which there is one. Calls that need one together share a request. */
  get(key: string, credential: Credential): string | Promise<void> {
    const login = this.loginOf(key, credential);
    if (login.unstored) {
      notify(() => this.store(login, credential));
      // Once it is stored, `credential` is out of date.
      if (!login.unstored) return Promise.resolve();
    }
    if (login.accessToken && this.porthole.ports.ticks() < login.renewAt) return login.accessToken;
    return (login.renewal ??= this.renew(login, credential).finally(() => (login.renewal = undefined)));
  }

  /** Takes note of how a server answered `token`. True if another token might fare better. */
  review(key: string, token: string, status: number): boolean {
    const login = this.logins.find((it) => it.key === key);
    if (login?.accessToken !== token) return status === 401;
    if (status !== 401) login.keptUntil = 0;
    if (status !== 401 || this.porthole.ports.ticks() < login.keptUntil) return false;
    login.renewAt = 0;
    return (login.wasRejected = true);
  }

  /** A last try to store the refresh tokens that NVS has refused so far. */
  close(): void {
    const { ports, namespace } = this.porthole;
    for (const login of this.logins) {
      const credential = login.unstored && readKey(ports.settings, namespace, login.key)?.credential;
      if (credential && fingerprintOf(credential) === login.fingerprint) notify(() => this.store(login, credential));
    }
  }

  private loginOf(key: string, credential: Credential): Login {
    const fingerprint = fingerprintOf(credential);
    const known = this.logins.find((it) => it.key === key && it.fingerprint === fingerprint);
    const login = known ?? { key, fingerprint, renewAt: 0, keptUntil: 0 };
    this.logins = [...this.logins.filter((it) => it.key !== key), login];
    return login;
  }

  /** In a call of its own, so that a model's short timeout cannot lose a refresh token that the server has replaced. */
  private renew(login: Login, credential: Credential): Promise<void> {
    const { client, policy, registry } = this.porthole;
    const current = { ...credential, refresh_token: login.unstored ?? credential.refresh_token };
    const run = (_: never, __: never, call: Call): Promise<object> =>
      requestToken(client, call, current).then((grant) => this.take(login, credential, grant));
    const tool: Tool = {
      name: "oauth",
      description: "",
      permission: "autonomous",
      input: NO_INPUT,
      timeoutMs: () => TOKEN_REQUEST_MS,
      run,
    };
    const result = registry.callUnlisted(tool, { caller: "app" });
    return result.value.then(({ code, error = "", hint = "", retryable }: Partial<FailureResult>) => {
      result.close();
      if (code === "SignInFailed") throw new Failure(code, error, hint, retryable);
      if (!code) return;
      // The message names the endpoint, and a model is not told of the app's hosts. The audit has it.
      const isNamed = policy.check(formatUrl(parseUrl(credential.oauth as string))).allowed;
      throw signInFailed(credential.host, isNamed ? error : `the request for a token failed (${code}).`, retryable);
    });
  }

  private take(login: Login, credential: Credential, grant: Grant): object {
    const { accessToken, refreshToken, seconds, failure } = grant;
    if (grant.isLost) login.loss = failure;
    else if (accessToken || refreshToken) login.loss = undefined;
    if (refreshToken) login.unstored = refreshToken === credential.refresh_token ? undefined : refreshToken;
    if (login.unstored) {
      try {
        this.store(login, credential);
      } catch (error) {
        // The token is not used, so that the owner hears of this before a restart makes it final.
        throw signInFailed(credential.host, `its new refresh token was not stored: ${messageOf(error)}`, true);
      }
    }
    if (!accessToken) throw login.loss ?? failure;
    const now = this.porthole.ports.ticks();
    const lifeMs = (seconds ?? Infinity) * 1000;
    login.accessToken = accessToken;
    login.renewAt = now + Math.max(MIN_LIFE_MS, lifeMs / 2, lifeMs - MARGIN_MS);
    login.keptUntil = login.wasRejected ? now + DOUBT_MS : 0;
    login.wasRejected = false;
    this.makeRoom(login);
    return {};
  }

  /** One NVS write replaces the old refresh token with the new, unless the owner has changed the credential meanwhile. */
  private store(login: Login, credential: Credential): void {
    const { ports, namespace } = this.porthole;
    const stored = ports.settings.get(namespace, login.key) ?? "";
    const { unstored } = login;
    const old = credential.refresh_token as string;
    if (secretsIn(stored).includes(old)) {
      ports.settings.set(
        namespace,
        login.key,
        stored.replace(`refresh_token=${old}`, () => `refresh_token=${unstored}`),
      );
      login.fingerprint = fingerprintOf({ ...credential, refresh_token: unstored });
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
