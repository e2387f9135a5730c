// The app's own requests. Each is a call of the registry's, so it meets the same gate, limits and end as a tool's.
import { cancelled, Failure, fromResult, invalidInput, quote } from "../../base/failure";
import { deepFreeze } from "../../base/freeze";
import type { Pair } from "../../base/json/values";
import type { Closable, Sink } from "../../base/ports";
import { formatUrl, parseUrl } from "../../base/url/url";
import type { Call, CallContext } from "../../call/call";
import type { Permission, Tool, ToolResult } from "../../call/registry";
import type { JsonResult } from "../../call/result";
import type { Porthole } from "../../porthole";
import type { Response } from "../http/client";
import type { Flow } from "../http/exchange";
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

/** On whose behalf a request is made. */
export interface Sender {
  /** For the audit, events and `approve`. */
  readonly name: string;
  readonly permission: Permission;
  readonly context: CallContext;
  /** The tool call that it is a part of, and ends with. */
  readonly parent?: Call;
}

const DEFAULT_IDLE_MS = 60_000;
/** The most that a timer takes on every host. */
export const MAX_TIMEOUT_MS = 0x7fffffff;
const NO_INPUT = deepFreeze({ type: "object" } as const);
const ALL_HEADERS = deepFreeze(["*"]);

export function checkTimeout(name: string, ms: unknown): void {
  if (ms === undefined || (typeof ms === "number" && ms >= 1 && ms <= MAX_TIMEOUT_MS)) return;
  throw invalidInput(`${name} must be a number from 1 to ${MAX_TIMEOUT_MS}.`);
}

class Fetch implements Closable {
  private readonly queue: BodyQueue;
  private readonly result: JsonResult;
  private movedAt = 0;
  private idleTimer?: Closable;

  constructor(
    private readonly porthole: Porthole,
    private readonly url: string,
    private readonly init: FetchInit,
    private readonly sender: Sender,
    private readonly resolve: (response: FetchResponse) => void,
    private readonly reject: (failure: Failure) => void,
  ) {
    const { name, permission, context, parent } = sender;
    this.queue = new BodyQueue(
      queueBytes(porthole.ports.limits),
      () => this.noteProgress(),
      () => this.close(),
    );
    const tool: Tool = { name, description: "", permission, input: NO_INPUT, run: (_, __, call) => this.run(call) };
    this.result = porthole.registry.callUnlisted(tool, context);
    void this.result.value.then((ended: Partial<ToolResult>) => this.end(ended.code && fromResult(ended)));
    parent?.holdWhile(this, this.result.value);
  }

  close(): void {
    this.end(cancelled());
  }

  private run(call: Call): Promise<object> {
    const { timeoutMs, idleTimeoutMs = DEFAULT_IDLE_MS } = this.init;
    const { client, ports } = this.porthole;
    call.check();
    checkTimeout("timeoutMs", timeoutMs);
    checkTimeout("idleTimeoutMs", idleTimeoutMs);
    client.signer?.screen?.(call, String(this.url));
    const request = this.readRequest();
    if (timeoutMs) call.setDeadline(timeoutMs, call.elapsedMs);
    this.noteProgress();
    this.watch(call, idleTimeoutMs);

    const { parent } = this.sender;
    call.hold({ close: () => parent && (parent.mayHaveWritten ||= call.mayHaveWritten) });
    const receive = ({ url, head }: Response, flow: Flow): Sink => {
      this.noteProgress();
      // What the handshake needed is free for others now, however long the body takes.
      if (head.coding === "identity") call.lease.reduce(queueBytes(ports.limits));
      this.queue.open(call, flow);
      this.resolve(new FetchResponse(this.porthole, call.shown(formatUrl(url)), head, this.queue));
      return this.queue;
    };
    return client
      .fetch(call, request, { headers: ALL_HEADERS, reserve: queueBytes(ports.limits), receive })
      .then(() => this.queue.drain())
      .then(() => ({}));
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
    const message = `Nothing moved for ${idleMs} ms, waiting for ${call.stage}.`;
    call.abort(new Failure("Timeout", message, "Allow more time, or try later.", true));
  }

  private end(failure?: Failure): void {
    this.idleTimer?.close();
    this.queue.finish(failure);
    this.result.close();
    if (failure) this.reject(failure);
  }
}

/** Resolves once the head of the final response has come, whatever its status. Rejects with a `Failure`. */
export function fetchAs(porthole: Porthole, sender: Sender, url: string, init: FetchInit): Promise<FetchResponse> {
  return new Promise((resolve, reject) => new Fetch(porthole, url, init, sender, resolve, reject));
}

export function fetchForApp(porthole: Porthole, url: string, init: FetchInit): Promise<FetchResponse> {
  const { layer, signal, credential } = init;
  const context = { caller: "app" as const, layer, signal, credential };
  return fetchAs(porthole, { name: "fetch", permission: "notify", context }, url, init);
}
