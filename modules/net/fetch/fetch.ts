// The app's own requests. Each is a call, so it meets the same gate, limits and end as a tool's.
import { cancelled, Failure, invalidInput, quote } from "../../base/failure";
import { deepFreeze } from "../../base/freeze";
import type { Pair } from "../../base/json/values";
import type { Budget } from "../../base/memory/budget";
import { shareOf } from "../../base/memory/shares";
import type { Closable, Ports } from "../../base/ports";
import type { Stage } from "../../base/stage";
import { formatUrl, parseUrl } from "../../base/url/url";
import type { Call, CallContext } from "../../call/call";
import type { Registry } from "../../call/registry";
import type { Client, Response } from "../http/client";
import { METHODS, readHeaders, type Request, type RequestBody } from "../http/request";
import { type Body, toRequestBody } from "./body";
import { BodyQueue, queueBytes } from "./queue";
import { FetchResponse } from "./response";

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
}

/** The parts of a `Porthole` that a request uses. */
export interface FetchHost {
  readonly ports: Ports;
  readonly budget: Budget;
  readonly registry: Registry;
  readonly client: Client;
}

/** On whose behalf a request is made. */
export interface Sender {
  /** For the audit, events and `approve`. */
  readonly name: string;
  /** The app gets an event when it ends. */
  readonly isAnnounced: boolean;
  readonly context: CallContext;
  /** The tool call that it is a part of, and ends with. */
  readonly parent?: Call;
}

const DEFAULT_IDLE_MS = 60_000;
/** The most that a timer takes on every host. */
export const MAX_TIMEOUT_MS = 0x7fffffff;
const ALL_HEADERS = deepFreeze(["*"]);

export function checkTimeout(name: string, ms: unknown): void {
  if (ms === undefined || (typeof ms === "number" && ms >= 1 && ms <= MAX_TIMEOUT_MS)) return;
  throw invalidInput(`${name} must be a number from 1 to ${MAX_TIMEOUT_MS}.`);
}

class Fetch implements Closable {
  private readonly queue: BodyQueue;
  private readonly call: Call;
  private movedAt = 0;
  private idleTimer?: Closable;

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
    const waitMs = init.timeoutMs ?? init.idleTimeoutMs ?? DEFAULT_IDLE_MS;
    const job = { name, context, isAnnounced, share: shareOf(false, String(url).length), waitMs, run };
    this.call = porthole.registry.request(job, (failure) => this.end(failure));
    parent?.hold(this);
  }

  close(): void {
    this.end(cancelled());
  }

  private run(call: Call): Promise<void> {
    const { timeoutMs, idleTimeoutMs = DEFAULT_IDLE_MS } = this.init;
    const { client, ports } = this.porthole;
    call.check();
    checkTimeout("timeoutMs", timeoutMs);
    checkTimeout("idleTimeoutMs", idleTimeoutMs);
    client.authenticator?.redact(call, String(this.url));
    const request = this.readRequest();
    if (timeoutMs) call.setDeadline(timeoutMs, call.elapsedMs);
    this.noteProgress();
    this.watch(call, idleTimeoutMs);

    const { parent } = this.sender;
    call.hold({ close: () => call.mayHaveWritten && parent?.noteWrite() });
    const receive = ({ url, head }: Response): Stage[] => {
      this.noteProgress();
      // What the handshake needed is free for others now, however long the body takes.
      if (head.coding === "identity") call.lease.reduce(queueBytes(ports.limits));
      this.queue.open(call);
      this.resolve(new FetchResponse(this.porthole, call.shown(formatUrl(url)), head, this.queue));
      return [this.queue];
    };
    return client
      .fetch(call, request, { headers: ALL_HEADERS, reserve: queueBytes(ports.limits), receive })
      .then(() => {});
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
    return {
      url: parseUrl(String(this.url).trim()),
      method,
      headers: readHeaders(pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]))),
      body: hasBody ? this.watched(toRequestBody(body, this.porthole.ports.files)) : undefined,
      repeatable,
    };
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
    this.movedAt = this.porthole.ports.ticks();
  }

  /** One timer for each `idleMs`, not one for each block. */
  private watch(call: Call, idleMs: number): void {
    const { ports } = this.porthole;
    const leftMs = this.movedAt + idleMs - ports.ticks();
    if (leftMs > 0) return void (this.idleTimer = ports.startTimer(leftMs, () => this.watch(call, idleMs)));
    call.timeOut(`Nothing moved for ${idleMs} ms`);
  }

  private end(failure?: Failure): void {
    this.idleTimer?.close();
    this.queue.finish(failure);
    this.call.abort(failure ?? cancelled());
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
