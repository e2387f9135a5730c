import { Failure } from "../../base/failure";
import type { Ports } from "../../base/ports";
import { Branch, type Stage } from "../../base/stage";
import { formatUrl, originOf, type Url } from "../../base/url/url";
import type { Call } from "../../call/call";
import { notApproved, type Oversight } from "../../call/oversight";
import { Spool, type SpoolOptions } from "../../files/spool";
import type { Admission, Exemption, Gate } from "../gate";
import { CookieJar } from "./cookies";
import { Exchange, exchangeBytes, type Receiver } from "./exchange";
import { GzipFile, isGzipFile } from "./gzip-file";
import { Inflation } from "./inflation";
import { isEventStream, mayBeMultiByte } from "./media-type";
import { type BytesMask, previewOf } from "./preview";
import { redirected } from "./redirect";
import { isWriting, type Request } from "./request";
import type { HeaderChoice, ResponseHead } from "./response-head";

const MAX_REDIRECTS = 10;
/** Room for any reader and a short page, with what the call holds already. */
const LEAST_READING_BYTES = 28672;
/** The most that a call adds to its lease at once, of the secrets that it masks. */
export const SECRETS_BYTES = 12288;
/** Packets that wait to be read take system heap, so a chip may give this much less than its budget says. */
const OVERSTATED_BYTES = 8192;

/** Adds the owner's secrets to requests and takes them out of responses. */
export interface Authenticator {
  /** Undefined while no secret is stored. After a promise, which fetches a token, it has to be asked again. */
  authenticate(call: Call, request: Request, verbatim?: boolean): AuthenticatedRequest | Promise<void> | undefined;
  /** From now on, secrets are masked in all that is said about this call for `url`. */
  redact(call: Call, url: string): void;
  /** For bytes that do not come straight from a response. `url` is where they are from, if that is known. */
  mask(call: Call, url?: Url): (BytesMask & { stage(): Stage }) | undefined;
  /** Frees the call's copy of the secrets. It needs `redact` again before it says anything that could hold one. */
  release(call: Call): void;
}

export interface AuthenticatedRequest {
  readonly request: Request;
  /** What `maskBody` takes of the call's lease. */
  readonly maskBytes: number;
  maskHead(head: ResponseHead): void;
  /** With `verbatim`, a secret is a failure instead of being masked. */
  maskBody(verbatim?: boolean): Stage;
  /** Told of the answer. True if the request should be sent again, with a new token. */
  review?(request: Request, head: ResponseHead): boolean;
}

export interface Response {
  readonly url: Url;
  readonly head: ResponseHead;
  /** The length of the body once any content coding is undone, if it is known. */
  readonly length?: number;
}

/** The size of the whole document, if the body is that and its length is known. */
export function documentLength({ head, length }: Response): number | undefined {
  return head.status === 206 ? undefined : length;
}

export interface FetchOptions {
  /** What `receive` and its stages will take of the call's lease. The request waits until that is set aside. */
  readonly reserve?: number;
  /** True unless given. */
  readonly followRedirects?: boolean;
  readonly headers?: HeaderChoice;
  /** The stages must get the server's very bytes, so a secret among them is a failure instead of being masked. */
  readonly verbatim?: boolean;
  /** The owner's own request for a token: `approve` is not asked, and no secret is added or masked. */
  readonly isSignIn?: boolean;
  /** The fleet's request. It gets no secret, and shares no connection with other calls. It must follow no redirect. */
  readonly exemption?: Exemption;
  /** A tool's own rule for each hop that policy admits: it throws a `Failure` to refuse the hop. */
  readonly checkUrl?: (url: Url) => void;
  /** Where a 2xx body is saved, and where it is cut. A gzip file is then not unpacked. */
  readonly file?: { readonly path: string; readonly limit: number };
  /** Gets approval for what the response would replace. Called for each hop that policy admits, before it is sent. */
  readonly approveSave?: (laterWrites: number) => Promise<void> | undefined;
  /** Lets a gzipped body wait until its connection is closed, where TLS, gzip and the stages do not fit together. */
  readonly spool?: SpoolOptions;
  /** How many bytes of the body earlier responses brought. It is asked after `receive`. */
  readonly resumedAt?: () => number;
  /**
   * Gives the stages for the final response's body, which are closed before `fetch` settles. The last one consumes it,
   * and any before that decode it.
   */
  readonly receive: (response: Response) => Stage[] | undefined;
}

/** HTTP through the gate: hops, approval, stale connections and content codings. */
export class Client {
  authenticator?: Authenticator;
  /** The cookies that each call's redirects have set. */
  private readonly jars = new WeakMap<Call, CookieJar>();
  /** Each call's last approved request, which may be sent again with no new question. */
  private readonly approved = new WeakMap<Call, Request>();

  constructor(
    private readonly ports: Ports,
    readonly gate: Gate,
    private readonly oversight: Oversight,
  ) {}

  /** The only function that waits out an exchange: each suspended one holds a kilobyte of a chip's heap. */
  async fetch(call: Call, request: Request, options: FetchOptions): Promise<Response> {
    const { oversight, jars } = this;
    call.noteResponse();
    const authenticator = options.isSignIn || options.exemption ? undefined : this.authenticator;
    // The one request that was sent again, with a new token.
    let repeated: Request | undefined;
    for (let hops = 0; ;) {
      const admission = await this.admit(call, request, options);
      const writes = isWriting(request.method);
      const saving = options.approveSave?.(writes ? 1 : 0);
      if (saving) await saving;
      const mustAsk = writes && oversight.approver && request !== this.approved.get(call) && !options.isSignIn;
      if (mustAsk) await this.askApproval(call, request);
      // The policy may have changed during the wait.
      if (saving || mustAsk) admission.review();
      const meter = oversight.meterOf(call);
      if (meter) oversight.require(call, "sent_bytes", request.body?.length ?? 0);
      if (meter && writes) oversight.spendWrite(call);

      const sent = jars.get(call)?.sendWith(request) ?? request;
      const queued = authenticator && this.awaitRoomForSecrets(call);
      if (queued) await queued;
      let attempt = authenticator?.authenticate(call, sent, options.verbatim);
      while (attempt instanceof Promise) {
        await this.awaitToken(call, attempt);
        // With no wait, the secrets have to be copied in this very job, before another call takes the room.
        const queuedAgain = this.awaitRoomForSecrets(call);
        if (queuedAgain) await queuedAgain;
        attempt = authenticator?.authenticate(call, sent, options.verbatim);
      }
      const authenticated = attempt;
      let next: Request | undefined;
      const receive: Receiver = (head, exchange) => {
        call.noteResponse(head.status, head.needed["retry-after"]);
        oversight.audit.update(call, { status: head.status });
        authenticated?.maskHead(head);
        // A body of unknown length is a stream, which can be read only once.
        if (
          authenticated?.review?.(request, head) &&
          !repeated &&
          (!request.body || request.body.length !== undefined)
        ) {
          return void (next = repeated = request);
        }
        next = options.followRedirects === false ? undefined : redirected(request, head);
        if (next) delete head.needed.location;
        return next ? undefined : this.openBody(call, { url: request.url, head }, exchange, options, authenticated);
      };
      let head: ResponseHead | undefined;
      // Twice at most: only a reused connection can be stale.
      for (let mayReuse = !options.exemption; !head; mayReuse = false) {
        const route = await admission.resolve(...this.memoryFor(call, request, options, authenticated?.maskBytes));
        const connection = route.connect(mayReuse);
        const exchange = new Exchange(call, connection, authenticated?.request ?? sent, receive, meter);
        try {
          head = await exchange.run(this.ports, options.headers, options.followRedirects !== false);
        } catch (error) {
          if (!exchange.mayRetry) throw error;
        } finally {
          if (head && exchange.reusable && !call.aborted && !options.exemption) this.gate.pool.keep(connection);
          else connection.close();
          oversight.audit.update(call, { bytes: exchange.received });
          exchange.close();
        }
      }
      if (!next) return { url: request.url, head };
      if (next === request) {
        // The server has said that it did not act.
        if (!hops) call.noteWrite(false);
        continue;
      }
      this.checkRedirect(call, request.url, next, hops++);
      if (head.cookies && !jars.has(call)) jars.set(call, new CookieJar());
      for (const cookie of head.cookies ?? []) jars.get(call)?.add(request.url, cookie);
      request = next;
    }
  }

  /** What to wait for, and what will do. A shorter page of a GET can be followed by the next; that of a write is lost. */
  private memoryFor(
    { lease }: Call,
    { method }: Request,
    { reserve = 0 }: FetchOptions,
    maskBytes = 0,
  ): [bytes: number, leastBytes: number] {
    const { limits } = this.ports;
    const least = method === "GET" ? Math.min(reserve, LEAST_READING_BYTES - lease.used - maskBytes) : reserve;
    return [exchangeBytes(limits, reserve) + maskBytes, exchangeBytes(limits, least) + maskBytes];
  }

  /** A job of its own, so that the policy has the whole stack, however deep the tool is. */
  private admit(call: Call, { method, url }: Request, options: FetchOptions): Promise<Admission> {
    return Promise.resolve().then(() => {
      if (call.context.onStep) call.step(`${method} ${originOf(url)}${url.path}`);
      const admission = this.gate.admit(call, url, method, options.exemption);
      try {
        options.checkUrl?.(url);
      } catch (error) {
        throw error instanceof Failure ? this.gate.refuse(call, error) : error;
      }
      return admission;
    });
  }

  /** A call copies the secrets before it has memory set aside. Gives a promise only if it has to wait for that. */
  awaitRoomForSecrets(call: Call): Promise<void> | undefined {
    return this.authenticator && call.lease.room < SECRETS_BYTES ? call.reserve(SECRETS_BYTES) : undefined;
  }

  private awaitToken(call: Call, token: Promise<void>): Promise<void> {
    call.standAside();
    call.step("fetching a token");
    // If this call has ended meanwhile, the token's failure is nobody's.
    token.catch(() => {});
    return call.wait<void>("a token", (resolve, reject) => void token.then(resolve, reject)).then(() => call.resume());
  }

  private checkRedirect(call: Call, from: Url, { method, url }: Request, hops: number): void {
    if (hops === MAX_REDIRECTS) {
      throw new Failure("TooManyRedirects", `There were over ${MAX_REDIRECTS} redirects.`, "Use another source.");
    }
    if (from.scheme === "https" && url.scheme === "http") {
      this.gate.admit(call, url, method);
      const message = `A redirect from https to ${originOf(url)} would drop encryption.`;
      throw this.gate.refuse(call, new Failure("RequestFailed", message, "Try that URL with https."));
    }
  }

  private askApproval(call: Call, request: Request): Promise<void> {
    const { method, url, body } = request;
    const preview = (): string => previewOf(call, body, body && this.authenticator?.mask(call, url));
    const ask = (): Promise<void> => {
      const bodyPreview = preview();
      const bodyBytes = body ? (body.length ?? Infinity) : 0;
      const asked = { method, url: call.shown(formatUrl(url)), bodyBytes, bodyPreview };
      const refusal = (): Failure => notApproved(`The ${method} to ${url.name}`);
      return this.oversight.approve(call, asked, refusal).then(() => {
        // A stored file in the body may have been replaced during the wait.
        if (preview() !== bodyPreview) {
          const message = "The body changed while the owner was being asked, so it was not sent.";
          throw this.gate.refuse(call, new Failure("NotApproved", message, "Send it again, for a new approval."));
        }
        this.approved.set(call, request);
      });
    };
    return this.awaitRoomForSecrets(call)?.then(ask) ?? ask();
  }

  /** The one list for every reply: (spool →) gzip → the caller's decoding → mask → the caller's last stage. */
  private openBody(
    { lease }: Call,
    { url, head }: Response,
    exchange: Exchange,
    options: FetchOptions,
    authenticated?: AuthenticatedRequest,
  ): Stage[] | undefined {
    const type = head.needed["content-type"];
    const isEncoded = head.coding !== "identity" && head.length !== 0;
    // What was set aside for the head is free for others now, however long the body takes.
    if (!isEncoded) lease.reduce((options.reserve ?? 0) + (authenticated?.maskBytes ?? 0));
    const inflation = isEncoded ? new Inflation(this.ports, lease, head.coding) : undefined;
    const stages: Stage[] = inflation ? [inflation] : [];
    try {
      const received = options.receive({ url, head, length: isEncoded ? undefined : head.length });
      if (!received) return void inflation?.close();
      stages.push(...received);
      if (authenticated) stages.splice(-1, 0, authenticated.maskBody());
      // Read as UTF-16, say, a secret in ASCII would become other characters, so such a body is masked as sent too.
      const asSent = (opening: Uint8Array): Stage | undefined =>
        mayBeMultiByte(type, opening) ? authenticated?.maskBody() : undefined;
      if (authenticated && received.length > 1) stages.splice(-3, 0, new Branch(asSent));
      if (inflation && options.file && isGzipFile(options.file.path, url, head)) {
        const packed = new GzipFile(lease, authenticated && options.file.limit);
        stages.splice(0, 1, packed.recorder, inflation, packed);
        if (authenticated) stages.splice(2, 0, authenticated.maskBody(true));
      }
    } catch (error) {
      for (const stage of stages) stage.close?.();
      throw error;
    }
    exchange.resumedAt = options.resumedAt?.() ?? 0;
    const { spool, reserve = 0 } = options;
    if (!inflation || !spool || url.scheme !== "https" || isEventStream(type)) return stages;
    const { inflateBytes, tlsBytes } = lease.budget.memory;
    const shortfall = inflateBytes + spool.readerBytes - lease.room;
    if (shortfall + OVERSTATED_BYTES <= 0 || shortfall > tlsBytes) return stages;
    const spareBytes = lease.room + tlsBytes - inflateBytes - reserve - OVERSTATED_BYTES;
    // The mask reads ahead of the page.
    const mostBytes = (spool.mostBytes ?? Infinity) + (authenticated?.maskBytes ?? 0);
    return [new Spool(this.ports, { ...spool, mostBytes }, lease, spareBytes, () => exchange.hangUp()), ...stages];
  }
}
