import { asFailure, Failure } from "../../base/failure";
import type { Stage } from "../../base/stage";
import { formatUrl, originOf, parseUrl, type Url } from "../../base/url/url";
import type { Call } from "../../call/call";
import { LEAST_SPOOL_BYTES } from "../../files/spool";
import type { Response } from "../../net/http/client";
import { requestTo } from "../../net/http/redirect";
import type { Request } from "../../net/http/request";
import type { Porthole } from "../../porthole";
import { Document, documentBytes, type DocumentOptions } from "../../read/document";
import { Hints } from "../../read/hints";
import { readerBytes } from "../../read/markup/reader";
import { type SummaryListener, SummaryReader } from "../../read/markup/summary";
import { Site, siteBytes } from "../../read/pages/site";
import type { Reading } from "../../read/reading";
import { resolverFor, withoutQuery } from "../../read/references";
import { Robots, ROBOTS_BYTES } from "../../read/robots";
import { Workspace } from "../../read/store/workspace";
import type { CodeRule } from "./code";
import { Frontier, FRONTIER_BYTES } from "./frontier";
import { checkStatus } from "./status";

export const MAX_PAGES = 25;
/** The product token of our User-Agent. */
const PRODUCT = "porthole";
/** Left free for a mask's window. */
const MASK_BYTES = 4096;
/** Left free beside a gzip window, for the packets that wait while a page is read. */
const PACKET_BYTES = 11264;

export interface CrawlOptions {
  readonly maxPages: number;
  readonly respectRobots: boolean;
  readonly cap: number;
  readonly accepted?: readonly number[];
  /** Gives a new one for each request. */
  readonly codeRule: () => CodeRule;
}

/** What reading one page takes of the lease. */
function pageBytes(): number {
  return documentBytes(readerBytes("summary"), 0);
}

function targetOf(url: Url): string {
  return url.path + url.query;
}

/** A breadth-first walk of the origin that the first page lands on. */
export class Crawl {
  private origin: string;
  /** The limit that stopped it. */
  private limit: Failure | undefined = undefined;
  private hasLanded = false;
  private readonly hints = new Hints();
  private readonly robotsSpace: Workspace;
  private readonly frontierSpace: Workspace;
  private robots: Robots | undefined = undefined;
  /** These are made when the first page comes, once its request has waited for their memory. */
  private frontier!: Frontier;
  private site!: Site;
  /** The site's last page is still being read. */
  private isInPage = false;

  constructor(
    private readonly porthole: Porthole,
    private readonly call: Call,
    private readonly request: Request,
    private readonly options: CrawlOptions,
  ) {
    this.origin = originOf(request.url);
    this.robotsSpace = new Workspace(call.lease);
    this.frontierSpace = new Workspace(call.lease);
  }

  async run(): Promise<object> {
    const { request, options, call } = this;
    options.codeRule().checkUrl(request.url);
    await this.readRobots(request.url);
    this.checkRobots(request.url);
    const first = await this.visit(request.url);
    this.hasLanded = true;
    if (!this.robots) await this.readRobots(first.url);
    this.checkRobots(first.url);

    const { site, frontier } = this;
    let asked = 1;
    for (let target; asked < options.maxPages && !site.isFull && !call.aborted && (target = frontier.next());) {
      if (!this.allows(target)) continue;
      asked++;
      await this.visitOrExplain(parseUrl(this.origin + target));
      if (this.limit) break;
    }
    if (asked < options.maxPages && frontier.hasLostLinks)
      this.hints.add("Some links were too long or too many to follow.");
    this.robotsSpace.close();
    this.frontierSpace.close();

    const url = withoutQuery(first.url);
    const body = site.write(url);
    let advice = site.wasCut ? "Pages were shortened. Fetch one alone, or raise max_body_bytes." : undefined;
    if (call.aborted) advice = "Time ran out before the crawl ended. Raise timeout_ms.";
    if (this.limit) advice = `The crawl stopped early. ${this.limit.message} ${this.limit.hint}`;
    const truncated = site.wasCut || !!call.aborted || !!this.limit;
    return { status: first.head.status, url, body, truncated, ...this.hints.member(advice) };
  }

  /** What the next request has to wait for. The first asks for all, so that two crawls cannot each hold a part. */
  private get reserve(): number {
    const forRobots = this.options.respectRobots && !this.robots ? ROBOTS_BYTES : 0;
    return pageBytes() + forRobots + (this.site ? 0 : FRONTIER_BYTES + siteBytes(this.options.cap));
  }

  private async readRobots(page: Url): Promise<void> {
    if (!this.options.respectRobots) return;
    const codeRule = this.options.codeRule();
    let robots: Robots | undefined;
    const receive = ({ head }: Response): Stage[] | undefined => {
      if (head.status >= 500) checkStatus(head);
      robots = new Robots(PRODUCT, this.robotsSpace);
      if (head.status >= 300) return undefined;
      return this.read("text/plain", codeRule, { reader: () => robots as Robots });
    };
    try {
      const request = requestTo(parseUrl("/robots.txt", page), this.request);
      const spool = { wear: this.porthole.wear, readerBytes: 0 };
      const options = { checkUrl: (url: Url) => codeRule.checkUrl(url), receive, reserve: this.reserve, spool };
      await this.porthole.client.fetch(this.call, request, options);
    } catch (error) {
      const { code, message, hint, retryable } = asFailure(error);
      if (code === "RateLimited") throw error;
      // A garbled answer is no answer, and the site may mend it.
      const mayPass = retryable || code === "RequestFailed" || code === "TooManyRedirects";
      const why = `Nothing is crawled, because robots.txt could not be read. ${message}`;
      throw new Failure(code, why, mayPass ? "Try again later." : hint, mayPass);
    }
    this.robots = robots;
    robots?.shrink();
    // A later failure is not about this response.
    this.call.noteResponse();
  }

  private allows(target: string): boolean {
    return this.robots?.allows(target) !== false;
  }

  private checkRobots(url: Url): void {
    if (this.allows(targetOf(url))) return;
    throw new Failure("RobotsDisallowed", "The site's robots.txt forbids crawling this page.", "Use another source.");
  }

  private checkHop(url: Url, codeRule: CodeRule): void {
    codeRule.checkUrl(url);
    if (originOf(url) === this.origin) this.checkRobots(url);
    else if (this.hasLanded) {
      throw new Failure("RequestFailed", `The page redirects out of the site, to ${originOf(url)}.`, "Fetch it alone.");
    }
  }

  private visit(asked: Url): Promise<Response> {
    const codeRule = this.options.codeRule();
    this.isInPage = false;
    return this.porthole.client.fetch(this.call, requestTo(asked, this.request), {
      checkUrl: (url) => this.checkHop(url, codeRule),
      receive: (response) => this.receive(asked, response, codeRule),
      reserve: this.reserve,
      spool: { wear: this.porthole.wear, readerBytes: readerBytes("summary") },
    });
  }

  /** Gives no stages for a page that turns out to be one already read. */
  private receive(asked: Url, { url, head }: Response, codeRule: CodeRule): Stage[] | undefined {
    if (!this.hasLanded) this.land(asked, url, head.coding !== "identity");
    else if (targetOf(url) !== targetOf(asked) && !this.frontier.visit(targetOf(url))) return undefined;
    checkStatus(head, this.options.accepted);
    const { site, hints } = this;
    site.addPage(formatUrl(url), head.status);
    this.isInPage = true;
    const listener: SummaryListener = {
      add: (part, bytes) => site.add(part, bytes),
      link: (link) => this.discover(link),
    };
    const options = {
      resolve: resolverFor(url),
      hints,
      reader: (reading: Reading) => new SummaryReader(reading, listener),
    };
    return this.read(head.needed["content-type"], codeRule, options);
  }

  private read(type: string | undefined, codeRule: CodeRule, options: Omit<DocumentOptions, "type">): Stage[] {
    const check = codeRule.checkBody.bind(codeRule, type);
    return new Document(this.porthole.ports, this.call.lease, { ...options, type, check }).stages;
  }

  private land(asked: Url, url: Url, isGzipped: boolean): void {
    if (originOf(url) !== this.origin) {
      this.origin = originOf(url);
      this.robots = undefined;
      this.robotsSpace.close();
    }
    this.frontier = new Frontier(this.frontierSpace);
    this.frontier.visit(targetOf(url));
    if (originOf(asked) === this.origin) this.frontier.visit(targetOf(asked));
    const { lease } = this.call;
    const { inflateBytes, tlsBytes } = lease.budget.memory;
    // A later page may be gzipped. It is then read after its connection has been closed, if both do not fit.
    let forGzip = inflateBytes + (isGzipped ? PACKET_BYTES : 0);
    if (url.scheme === "https") forGzip = inflateBytes - tlsBytes + LEAST_SPOOL_BYTES + MASK_BYTES;
    const forLater = pageBytes() + (this.robots ? 0 : ROBOTS_BYTES) + Math.max(0, forGzip);
    this.site = new Site(lease, this.options.cap, withoutQuery(url), lease.room - forLater);
  }

  private async visitOrExplain(url: Url): Promise<void> {
    try {
      await this.visit(url);
    } catch (error) {
      const { aborted } = this.call;
      // When time runs out, the pages so far are still worth having.
      if (aborted && aborted.code !== "Timeout") throw aborted;
      const { code, error: message, status } = this.call.resultOf(error);
      if (this.isInPage) this.site.removePage();
      if (code === "RateLimited") this.limit = asFailure(error);
      else if (code === "StatusNotAccepted") this.site.addRefusal(formatUrl(url), status as number);
      else if (code !== "RobotsDisallowed") this.site.addError(formatUrl(url), message);
    }
  }

  private discover(link: string): void {
    const { origin } = this;
    if (!link.startsWith(`${origin}/`)) return;
    this.frontier.add(link.slice(origin.length).split("#", 1)[0], (target) => this.allows(target));
  }
}
