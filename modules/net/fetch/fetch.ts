// The app's own requests. Each is a call, so it meets the same gate, limits and end as a tool's.
import { cancelled, Failure, invalidInput, quote } from "../../base/failure";
import { deepFreeze } from "../../base/freeze";
import type { Pair } from "../../base/json/values";
import { shareOf, URL_GROWTH } from "../../base/memory/shares";
import type { Closable } from "../../base/ports";
import type { Stage } from "../../base/stage";
import { formatUrl, parseUrl } from "../../base/url/url";
import type { Audit } from "../../call/audit";
import { Background } from "../../call/background";
import type { Call, CallContext } from "../../call/call";
import { checkTimeout } from "../../call/call-clock";
import type { Client, Response } from "../http/client";
import { METHODS, readHeaders, type Request, type RequestBody } from "../http/request";
import { type Body, toRequestBody } from "./body";
import { BodyQueue, queueBytes } from "./queue";
import { FetchResponse, type ResponseHost, type Sender } from "./response";

export interface FetchInit extends Pick<CallContext, "layer" | "signal"> {
  /** `GET` unless given. */
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>> | readonly Pair[];
  readonly body?: Body;
  /** Lets the request use the credentials stored with this `app` name. */
  readonly credential?: string;
  /** For the whole exchange, the body included. None unless given. */
  readonly timeoutMs?: number;
  /** How long nothing may move, whether the server or the app is the cause. 60 seconds unless given. */
  readonly idleTimeoutMs?: number;
  /** It does no harm if it arrives twice, so a POST too is sent again on a stale connection, and can be `retryable`. */
  readonly repeatable?: boolean;
  /**
   * For a long poll, which has to be a GET or `repeatable`. Until its response's head has come, it closes when another call
   * needs its place or memory, and is sent again afterwards.
   */
  readonly background?: boolean;
}

/** The parts of a `Porthole` that a request uses. */
export interface FetchHost extends ResponseHost {
  readonly client: Client;
  readonly audit: Audit;
}

const DEFAULT_IDLE_MS = 60_000;
const SECURE = /^\s*https:/i;
const ALL_HEADERS = deepFreeze(["*"]);

class Fetch implements Closable {
  private readonly queue: BodyQueue;
  private readonly call: Call;
  private readonly background?: Background;
  /** In the call's own time, which stands still while it waits for approval. */
  private movedAt = 0;
  private idleTimer?: Closable;
  private request?: Request;

  constructor(
    private readonly porthole: FetchHost,
    private readonly url: string,
    private readonly init: FetchInit,
    private readonly sender: Sender,
    private readonly resolve: (response: FetchResponse) => void,
    private readonly reject: (failure: Failure) => void,
  ) {
    const { name, isAnnounced, context, parent } = sender;
    this.queue = new BodyQueue(
      porthole.ports.limits.readBytes,
      () => this.noteProgress(),
      () => this.close(),
    );
    const run = (call: Call): Promise<void> => this.run(call);
    if (init.background) {
      this.background = new Background(porthole.ports, () => porthole.client.gate.hasPlace(SECURE.test(url)));
    }
    const { background } = this;
    const waitMs = init.timeoutMs ?? (background ? Infinity : (init.idleTimeoutMs ?? DEFAULT_IDLE_MS));
    const share = shareOf(false, URL_GROWTH * String(url).length);
    const job = { name, context, isAnnounced, parent, background, share, waitMs, run };
    this.call = porthole.registry.request(job, (failure) => this.end(failure));
    parent?.hold(this);
  }

  close(): void {
    this.end(cancelled());
  }

  /** For a background request, it runs again each time that the request has given way. */
  private run(call: Call): Promise<void> {
    const { timeoutMs, idleTimeoutMs } = this.init;
    const { client, ports, audit } = this.porthole;
    call.check();
    checkTimeout("timeoutMs", timeoutMs);
    checkTimeout("idleTimeoutMs", idleTimeoutMs);
    client.authenticator?.redact(call, String(this.url));
    if (this.request) audit.withdraw(call);
    this.request ??= this.readRequest();
    if (timeoutMs) call.setDeadline(timeoutMs);
    this.noteProgress();
    this.watch();
    const receive = (response: Response): Stage[] => this.receive(response);
    return client.fetch(call, this.request, { headers: ALL_HEADERS, reserve: queueBytes(ports.limits), receive }).then(
      () => {},
      (error) => {
        if (call.isDisplaced && !call.aborted) this.rest();
        throw error;
      },
    );
  }

  /** Until it is sent again it holds nothing of the budget, and the policy has nothing to review. */
  private rest(): void {
    const { authenticator, gate } = this.porthole.client;
    this.idleTimer?.close();
    this.idleTimer = undefined;
    gate.admissions.delete(this.call);
    authenticator?.release(this.call);
  }

  private receive({ url, head }: Response): Stage[] {
    const { call, porthole, queue } = this;
    this.background?.noteAnswered();
    this.noteProgress();
    // What the handshake needed is free for others now, however long the body takes.
    if (head.coding === "identity") call.lease.reduce(queueBytes(porthole.ports.limits));
    queue.open(call);
    this.resolve(new FetchResponse(porthole, this.sender, call.shown(formatUrl(url)), head, queue));
    return [queue];
  }

  private readRequest(): Request {
    const { headers = [], body, repeatable } = this.init;
    const method = String(this.init.method ?? "GET").toUpperCase();
    if (!METHODS.includes(method)) {
      throw new Failure("InvalidMethod", `${quote(method)} is not a method.`, `Use one of ${METHODS.join(", ")}.`);
    }
    const hasBody = body !== undefined && body !== null;
    if (hasBody && (method === "GET" || method === "HEAD")) {
      throw invalidInput(`A ${method} request cannot have a body.`, "Use POST, or put the values in the URL's query.");
    }
    const pairs: readonly Pair[] = Array.isArray(headers) ? headers : Object.entries(headers);
    const request = {
      url: parseUrl(String(this.url).trim()),
      method,
      headers: readHeaders(pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]))),
      body: hasBody ? this.watched(toRequestBody(body, this.porthole.ports.files)) : undefined,
      repeatable,
    };
    if (this.background && method !== "GET" && !(repeatable && (!hasBody || request.body?.length !== undefined))) {
      const hint = "Use GET, or set repeatable and give a body that is no stream.";
      throw invalidInput("A background request has to be one that can be sent again.", hint);
    }
    return request;
  }

  /** An upload that moves is not idle. */
  private watched(body: RequestBody): RequestBody {
    const open: RequestBody["open"] = (onReady) => {
      const reader = body.open(onReady);
      const read = (into: Uint8Array): number => {
        const count = reader.read(into);
        if (count > 0) this.noteProgress();
        return count;
      };
      return { read, close: () => reader.close() };
    };
    return { ...body, open };
  }

  private noteProgress(): void {
    this.movedAt = this.call.elapsedMs;
  }

  /** One timer for each `idleMs`, not one for each block. */
  private watch(): void {
    const { call } = this;
    const { idleTimeoutMs: idleMs = DEFAULT_IDLE_MS } = this.init;
    const leftMs = this.movedAt + idleMs - call.elapsedMs;
    if (leftMs > 0) return void (this.idleTimer = this.porthole.ports.startTimer(leftMs, () => this.watch()));
    call.timeOut(`Nothing moved for ${idleMs} ms`);
  }

  private end(failure?: Failure): void {
    this.idleTimer?.close();
    this.queue.finish(failure);
    this.call.abort(failure ?? cancelled());
    if (this.call.mayHaveWritten) this.sender.parent?.noteWrite();
    if (this.call.hasMasked) this.sender.parent?.noteMasked();
    this.sender.parent?.release(this);
    if (failure) this.reject(failure);
  }
}

/** Resolves once the head of the final response has come, whatever its status. Rejects with a `Failure`. */
export function fetchAs(porthole: FetchHost, sender: Sender, url: string, init: FetchInit): Promise<FetchResponse> {
  return new Promise((resolve, reject) => new Fetch(porthole, url, init, sender, resolve, reject));
}

export function fetchForApp(porthole: FetchHost, url: string, init: FetchInit): Promise<FetchResponse> {
  const { layer, signal, credential } = init;
  const context = { caller: "app" as const, layer, signal, credential };
  return fetchAs(porthole, { name: "fetch", isAnnounced: true, context }, url, init);
}
