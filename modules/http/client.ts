import { type Call, type CallContext, FRESH_STACK } from "../capability/call";
import { Failure, quote } from "../capability/failure";
import { workableBytes } from "../capability/room";
import type { Ports, Sink } from "../ports";
import { formatUrl, originOf, type Url } from "../url/url";
import { Exchange, type Receiver } from "./exchange";
import type { Gate } from "./gate";
import { redirected } from "./redirect";
import { isSafeToRepeat, isWriting, type Request } from "./request";
import type { HeaderChoice, ResponseHead } from "./response-head";
import { MAX_LINE_BYTES } from "./response-parser";

export const MAX_REDIRECTS = 10;

export interface ApprovalRequest {
  readonly tool: string;
  readonly method: string;
  readonly url: string;
  readonly bodyBytes: number;
}

/** Asked before each POST, PUT, PATCH or DELETE is sent. Anything but `true` refuses it. */
export type Approver = (request: ApprovalRequest, context: CallContext) => boolean | Promise<boolean>;

/** Adds the owner's secrets to requests and takes them out of responses. */
export interface Signer {
  /** Undefined while no secret is stored. */
  sign(request: Request, context: CallContext, verbatim?: boolean): SignedRequest | undefined;
  /** For a tool that decodes a body, and so may bring a secret to light. */
  mask(): OutputMask | undefined;
}

export interface OutputMask {
  stream(next: Sink): Sink;
  value(parsed: object): void;
}

export interface SignedRequest {
  readonly request: Request;
  maskHead(head: ResponseHead): void;
  maskBody(next: Sink): Sink;
}

export interface Response {
  readonly url: Url;
  readonly head: ResponseHead;
  /** The length of what the sink will get, if it is known. */
  readonly length?: number;
}

export interface FetchOptions {
  /** True unless given. */
  readonly followRedirects?: boolean;
  readonly headers?: HeaderChoice;
  /** The sink must get the server's very bytes, so a secret among them is a failure instead of being masked. */
  readonly verbatim?: boolean;
  /** A tool's own rule for each hop that policy admits: it throws a `Failure` to refuse the hop. */
  readonly checkUrl?: (url: Url) => void;
  /** Chooses where the final response's body goes. The sink is closed before `fetch` settles. */
  readonly receive: (response: Response) => Sink | undefined;
}

/** HTTP through the gate: hops, approval, stale connections and content codings. */
export class Client {
  signer?: Signer;

  constructor(
    private readonly ports: Ports,
    private readonly gate: Gate,
    private readonly approve?: Approver,
  ) {}

  async fetch(call: Call, request: Request, options: FetchOptions): Promise<Response> {
    call.status = undefined;
    await FRESH_STACK;
    for (let hops = 0; ; hops++) {
      const { url } = request;
      if (call.context.onStep) call.step(`${request.method} ${originOf(url)}${url.path}`);
      this.gate.admit(call, url, request.method);
      try {
        options.checkUrl?.(url);
      } catch (error) {
        throw error instanceof Failure ? this.gate.refuse(call, error) : error;
      }
      if (this.approve && isWriting(request.method)) await this.askApproval(call, request);

      const signed = this.signer?.sign(request, call.context, options.verbatim);
      let next: Request | undefined;
      const head = await this.send(call, signed?.request ?? request, options.headers, (head) => {
        signed?.maskHead(head);
        next = options.followRedirects === false ? undefined : redirected(request, head);
        return next ? undefined : this.openSink({ url, head }, options, signed);
      });
      if (!next) return { url, head };
      if (hops === MAX_REDIRECTS) {
        throw new Failure("TooManyRedirects", `There were over ${MAX_REDIRECTS} redirects.`, "Use another source.");
      }
      if (url.scheme === "https" && next.url.scheme === "http") {
        this.gate.admit(call, next.url, next.method);
        const message = `A redirect from https to ${originOf(next.url)} would drop encryption.`;
        throw this.gate.refuse(call, new Failure("RequestFailed", message, "Try that URL with https."));
      }
      request = next;
    }
  }

  private async askApproval(call: Call, { method, url, body }: Request): Promise<void> {
    const asked = { tool: call.tool, method, url: formatUrl(url), bodyBytes: body?.length ?? 0 };
    const approved = await call.wait("the owner's approval", (resolve) => {
      new Promise((answer) => answer(this.approve?.(asked, call.context))).then(resolve, () => resolve(false));
    });
    if (approved === true) return this.gate.review(call);
    const hint = "Only the device's owner can approve it. Retrying will not help.";
    throw this.gate.refuse(call, new Failure("NotApproved", `The ${method} to ${url.name} was not approved.`, hint));
  }

  private async send(
    call: Call,
    request: Request,
    choice: HeaderChoice | undefined,
    receive: Receiver,
    mayReuse = true,
  ): Promise<ResponseHead> {
    const connection = await this.gate.connect(call, mayReuse);
    let exchange: Exchange | undefined;
    try {
      const buffer = new Uint8Array(this.ports.limits.readBytes);
      const options = { choice, lineBytes: workableBytes(this.ports, MAX_LINE_BYTES) };
      exchange = new Exchange(call, connection, buffer, request, options, receive);
      const head = await exchange.run();
      if (exchange.reusable && !call.aborted) this.gate.keep(connection);
      else connection.close();
      return head;
    } catch (error) {
      connection.close();
      const stale = connection.reused && !exchange?.answered && !call.aborted;
      if (!stale || !isSafeToRepeat(request)) throw error;
    } finally {
      exchange?.close();
    }
    return this.send(call, request, choice, receive, false);
  }

  private openSink({ url, head }: Response, options: FetchOptions, signed?: SignedRequest): Sink | undefined {
    const coding = head.needed["content-encoding"]?.toLowerCase() || "identity";
    const encoded = coding !== "identity" && head.length !== 0;
    const { ports } = this;
    if (encoded && !(ports.inflate && (coding === "gzip" || coding === "x-gzip"))) {
      const message = `The server sent a body encoded as ${quote(coding)}, which this device cannot decode.`;
      throw new Failure("RequestFailed", message, "Use another source.");
    }
    let sink = options.receive({ url, head, length: encoded ? undefined : head.length });
    if (!sink) return undefined;
    try {
      sink = signed?.maskBody(sink) ?? sink;
      return encoded ? ports.inflate?.(sink) : sink;
    } catch (error) {
      sink.close?.();
      throw error;
    }
  }
}
