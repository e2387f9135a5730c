import { type Call, type CallContext, FRESH_STACK } from "../capability/call";
import { Failure, quote } from "../capability/failure";
import type { Ports, Sink } from "../ports";
import { formatUrl, originOf, type Url } from "../url/url";
import { Exchange, type Receiver } from "./exchange";
import type { Gate } from "./gate";
import { redirected } from "./redirect";
import { isWriting, type Request } from "./request";
import type { HeaderChoice, ResponseHead } from "./response-head";

const MAX_REDIRECTS = 10;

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

/** One read of gzip can decode to a thousand times its size, and no timer fires meanwhile. */
function withinDeadline(call: Call, next: Sink): Sink {
  return {
    write(bytes) {
      call.check();
      return next.write(bytes);
    },
    end: () => next.end?.(),
    close: () => next.close?.(),
  };
}

/** HTTP through the gate: hops, approval, stale connections and content codings. */
export class Client {
  signer?: Signer;

  constructor(
    private readonly ports: Ports,
    private readonly gate: Gate,
    private readonly approve?: Approver,
  ) {}

  /** The only function that waits out an exchange: each suspended one holds a kilobyte of a chip's heap. */
  async fetch(call: Call, request: Request, options: FetchOptions): Promise<Response> {
    call.status = undefined;
    await FRESH_STACK;
    for (let hops = 0; ; hops++) {
      this.admit(call, request, options);
      if (this.approve && isWriting(request.method)) await this.askApproval(call, request);

      const signed = this.signer?.sign(request, call.context, options.verbatim);
      let next: Request | undefined;
      const receive: Receiver = (head) => {
        signed?.maskHead(head);
        next = options.followRedirects === false ? undefined : redirected(request, head);
        return next ? undefined : this.openSink(call, { url: request.url, head }, options, signed);
      };
      let head: ResponseHead | undefined;
      // Twice at most: only a reused connection can be stale.
      for (let mayReuse = true; !head; mayReuse = false) {
        await this.gate.resolve(call);
        const connection = this.gate.connect(call, mayReuse);
        const exchange = new Exchange(call, connection, signed?.request ?? request, receive);
        try {
          head = await exchange.run(this.ports, options.headers);
        } catch (error) {
          if (!exchange.mayRetry) throw error;
        } finally {
          if (head && exchange.reusable && !call.aborted) this.gate.keep(connection);
          else connection.close();
          exchange.close();
        }
      }
      if (!next) return { url: request.url, head };
      this.checkRedirect(call, request.url, next, hops);
      request = next;
    }
  }

  private admit(call: Call, { method, url }: Request, options: FetchOptions): void {
    if (call.context.onStep) call.step(`${method} ${originOf(url)}${url.path}`);
    this.gate.admit(call, url, method);
    try {
      options.checkUrl?.(url);
    } catch (error) {
      throw error instanceof Failure ? this.gate.refuse(call, error) : error;
    }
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

  private async askApproval(call: Call, { method, url, body }: Request): Promise<void> {
    const asked = { tool: call.tool, method, url: formatUrl(url), bodyBytes: body?.length ?? 0 };
    const approved = await call.wait("the owner's approval", (resolve) => {
      new Promise((answer) => answer(this.approve?.(asked, call.context))).then(resolve, () => resolve(false));
    });
    if (approved === true) return this.gate.review(call);
    const hint = "Only the device's owner can approve it. Retrying will not help.";
    throw this.gate.refuse(call, new Failure("NotApproved", `The ${method} to ${url.name} was not approved.`, hint));
  }

  private openSink(
    call: Call,
    { url, head }: Response,
    options: FetchOptions,
    signed?: SignedRequest,
  ): Sink | undefined {
    const { coding } = head;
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
      return encoded ? ports.inflate?.(withinDeadline(call, sink)) : sink;
    } catch (error) {
      sink.close?.();
      throw error;
    }
  }
}
