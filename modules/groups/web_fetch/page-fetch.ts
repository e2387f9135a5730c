import { asFailure, type Failure } from "../../base/failure";
import { JsonText } from "../../base/json/values";
import { bufferBytes } from "../../base/memory/buffer";
import type { Stage } from "../../base/stage";
import type { Url } from "../../base/url/url";
import type { Call } from "../../call/call";
import { challengeHint } from "../../net/http/challenge";
import { documentLength, type Response } from "../../net/http/client";
import { isEventStream } from "../../net/http/media-type";
import type { Request } from "../../net/http/request";
import type { Porthole } from "../../porthole";
import { Document, documentBytes } from "../../read/document";
import { eventsBefore } from "../../read/events";
import { chooseExtractor, type Extraction, type Extractor } from "../../read/modes";
import type { PageResult } from "../../read/pages/text-page";
import { resolverFor, withoutQuery } from "../../read/references";
import type { CodeRule } from "./code";
import { isAccepted, statusRefusal } from "./status";

/** So much of a refused reply's text goes to the model. */
const EXPLANATION_BYTES = 512;
/** A reply that has not explained itself in so many bytes is not read on. */
const MAX_REFUSED_BYTES = 65536;
/** Where memory is short, a page of this size is better than writing the reply to flash. */
const SHORT_PAGE_BYTES = 4096;

const NO_BODY = Object.freeze({ body: "", truncated: false });

export interface PageOptions {
  readonly extractor: Extractor;
  readonly cap: number;
  readonly offset: number;
  readonly accepted?: readonly number[];
  readonly codeRule: CodeRule;
}

/** One request, and its reply read in one mode. */
export class PageFetch {
  private extraction: Extraction | undefined = undefined;
  private document: Document | undefined = undefined;
  private events: Response | undefined = undefined;
  private refusal: Failure | undefined = undefined;

  constructor(
    private readonly porthole: Porthole,
    private readonly call: Call,
    private readonly options: PageOptions,
  ) {}

  run(request: Request): Promise<object> {
    const preparing = this.options.extractor.prepare?.(this.call, this.porthole.ports);
    return preparing ? preparing.then(() => this.fetch(request)) : this.fetch(request);
  }

  private fetch(request: Request): Promise<object> {
    const { extractor, cap, codeRule } = this.options;
    const checkUrl = (url: Url): void => codeRule.checkUrl(url);
    const reserve = documentBytes(extractor.workBytes, cap);
    const readerBytes = (extractor.leastBytes ?? extractor.workBytes) + bufferBytes(Math.min(cap, SHORT_PAGE_BYTES));
    const spool = { wear: this.porthole.wear, readerBytes };
    const receive = (response: Response): Stage[] | undefined => this.receive(request.method, response);
    return this.porthole.client.fetch(this.call, request, { checkUrl, reserve, spool, receive }).then(
      (response) => (this.refusal ? this.refuse(this.refusal) : this.result(response, this.extraction?.result())),
      (error: unknown) => this.salvage(error),
    );
  }

  private salvage(error: unknown): object {
    const { refusal, events } = this;
    // The status is the news, whatever became of its explanation.
    if (refusal && asFailure(error).code !== "Cancelled") this.refuse(refusal);
    if (!events) throw error;
    return this.result(events, eventsBefore(error, this.extraction?.result().body));
  }

  private receive(method: string, response: Response): Stage[] | undefined {
    const { url, head, length } = response;
    const { accepted, codeRule } = this.options;
    let { extractor, cap, offset } = this.options;
    if (!isAccepted(head.status, accepted)) {
      this.refusal = statusRefusal(head);
      extractor = chooseExtractor({ mode: "text" });
      cap = Math.min(cap, EXPLANATION_BYTES);
      offset = 0;
    }
    if (method === "HEAD" || head.status === 204 || head.status === 304) return undefined;
    const type = head.needed["content-type"];
    const window = { lease: this.call.lease, cap, offset };
    const { reader, isData } = (this.extraction = extractor.start(window, { path: url.path, type, length }));
    if (isEventStream(type)) this.events = response;
    this.document = new Document(this.porthole.ports, window.lease, {
      type,
      length: documentLength(response),
      // Data is read from its first bytes on, and the rule has to see more.
      isData: isData && !codeRule.suspect,
      unpacks: extractor.unpacks,
      mostBytes: this.refusal && MAX_REFUSED_BYTES,
      resolve: resolverFor(url),
      check: (content, opening) => codeRule.checkBody(type, content, opening),
      reader,
    });
    return this.document.stages;
  }

  private result({ url, head }: Response, page: PageResult = NO_BODY): object {
    const hint = challengeHint(head.needed["www-authenticate"]);
    const content = this.document?.describe(page, hint) ?? { ...page, ...(hint && { hint }) };
    return { status: head.status, url: withoutQuery(url), ...content };
  }

  private refuse(refusal: Failure): never {
    const body = this.extraction?.result().body;
    if (body instanceof JsonText && body.buffer.length > 0) {
      refusal.details = { ...refusal.details, explanation: new JsonText(body.buffer) };
    }
    throw refusal;
  }
}
