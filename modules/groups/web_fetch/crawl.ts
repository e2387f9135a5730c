import type { Call } from "../../capability/call";
import { asFailure, Failure } from "../../capability/failure";
import { Decoding } from "../../extract/decoding";
import { type PageSummary, pageSummaryReader } from "../../extract/pages";
import { Robots } from "../../extract/robots";
import type { Response } from "../../http/client";
import { requestTo } from "../../http/redirect";
import type { Request } from "../../http/request";
import type { Porthole } from "../../porthole";
import type { Sink } from "../../ports";
import { formatUrl, originOf, parseUrl, type Url } from "../../url/url";
import { resolverFor, withoutQuery } from "./references";
import { type CrawledPage, Site } from "./site";
import { checkStatus } from "./status";

export const MAX_PAGES = 25;
/** The product token of our User-Agent. */
const PRODUCT = "porthole";
/** The frontier keeps spares, for pages that a second robots.txt forbids or that a redirect has reached. */
const MAX_FRONTIER = 100;
const MAX_FRONTIER_CHARS = 6144;
const MAX_TARGET_CHARS = 512;

export interface CrawlOptions {
  readonly maxPages: number;
  readonly respectRobots: boolean;
  readonly cap: number;
  readonly accepted?: readonly number[];
  readonly checkUrl: (url: Url) => void;
}

function targetOf(url: Url): string {
  return url.path + url.query;
}

/** A breadth-first walk of the origin that the first page lands on. */
export class Crawl {
  private origin: string;
  private robots: Robots | undefined = undefined;
  private hasLanded = false;
  /** The paths and queries found so far, in order, and those that have been asked for. */
  private readonly frontier: string[] = [];
  private frontierChars = 0;
  private readonly visited: string[] = [];

  constructor(
    private readonly porthole: Porthole,
    private readonly call: Call,
    private readonly request: Request,
    private readonly options: CrawlOptions,
  ) {
    this.origin = originOf(request.url);
  }

  async run(): Promise<object> {
    const { request, options, call } = this;
    options.checkUrl(request.url);
    await this.readRobots(request.url);
    this.checkRobots(request.url);
    const first = (await this.visit(request.url)) as CrawledPage;
    const root = parseUrl(first.url);
    this.hasLanded = true;
    // Half of the heap is left for reading the next page.
    const site = new Site(withoutQuery(root), options.cap, this.porthole.ports.bodyCeiling() / 2);
    let hasRoom = site.add(first);
    if (!this.robots) await this.readRobots(root);
    this.checkRobots(root);

    for (let next = 0, asked = 1; hasRoom && asked < options.maxPages && next < this.frontier.length; next++) {
      const target = this.frontier[next];
      if (this.visited.includes(target) || this.robots?.allows(target) === false) continue;
      asked++;
      const page = await this.visitOrExplain(parseUrl(this.origin + target));
      hasRoom = (!page || site.add(page)) && !call.aborted;
    }
    const result = { status: first.status, url: site.body.url, body: site.body, truncated: site.wasCut || !hasRoom };
    if (call.aborted) return { ...result, hint: "Time ran out before the crawl ended. Raise timeout_ms." };
    return result.truncated
      ? { ...result, hint: "Pages were shortened. Fetch one alone, or raise max_body_bytes." }
      : result;
  }

  private async readRobots(page: Url): Promise<void> {
    if (!this.options.respectRobots) return;
    const robots = new Robots(PRODUCT);
    const receive = ({ head }: Response): Sink | undefined => {
      if (head.status >= 500) checkStatus(head.status);
      return head.status < 300 ? new Decoding("text/plain", () => robots) : undefined;
    };
    try {
      const request = requestTo(parseUrl("/robots.txt", page), this.request);
      await this.porthole.client.fetch(this.call, request, { checkUrl: this.options.checkUrl, receive });
    } catch (error) {
      const { code, message, hint, retryable } = asFailure(error);
      // A garbled answer is no answer, and the site may mend it.
      const mayPass = retryable || code === "RequestFailed" || code === "TooManyRedirects";
      const why = `Nothing is crawled, because robots.txt could not be read. ${message}`;
      throw new Failure(code, why, mayPass ? "Try again later." : hint, mayPass);
    }
    this.robots = robots;
    // A later failure is not about this response.
    this.call.status = undefined;
  }

  private checkRobots(url: Url): void {
    if (this.robots?.allows(targetOf(url)) !== false) return;
    throw new Failure("RobotsDisallowed", "The site's robots.txt forbids crawling this page.", "Use another source.");
  }

  private checkHop(url: Url): void {
    this.options.checkUrl(url);
    if (originOf(url) === this.origin) this.checkRobots(url);
    else if (this.hasLanded) {
      throw new Failure("RequestFailed", `The page redirects out of the site, to ${originOf(url)}.`, "Fetch it alone.");
    }
  }

  /** Gives nothing for a page that turns out to be one already read. */
  private async visit(asked: Url): Promise<CrawledPage | undefined> {
    let summary: PageSummary | undefined;
    const receive = ({ url, head }: Response): Sink | undefined => {
      const isRepeat = this.visited.includes(targetOf(url));
      if (originOf(url) !== this.origin) {
        this.origin = originOf(url);
        this.robots = undefined;
      }
      if (originOf(asked) === this.origin) this.visited.push(targetOf(asked));
      if (isRepeat) return undefined;
      this.visited.push(targetOf(url).slice(0, MAX_TARGET_CHARS + 1));
      checkStatus(head.status, this.options.accepted);
      const listener = { link: (link: string) => this.discover(link), done: (found: PageSummary) => (summary = found) };
      return new Decoding(head.needed["content-type"], () => pageSummaryReader(listener, resolverFor(url)));
    };
    const options = { checkUrl: (url: Url) => this.checkHop(url), receive };
    const { url, head } = await this.porthole.client.fetch(this.call, requestTo(asked, this.request), options);
    return summary && { url: formatUrl(url), status: head.status, ...summary };
  }

  private async visitOrExplain(url: Url): Promise<CrawledPage | undefined> {
    try {
      return await this.visit(url);
    } catch (error) {
      const { aborted, status } = this.call;
      // When time runs out, the pages so far are still worth having.
      if (aborted && aborted.code !== "Timeout") throw aborted;
      const { code, message } = asFailure(error);
      if (code === "RobotsDisallowed") return undefined;
      return code === "StatusNotAccepted" ? { url: formatUrl(url), status } : { url: formatUrl(url), error: message };
    }
  }

  private discover(link: string): void {
    const { frontier, origin } = this;
    if (frontier.length === MAX_FRONTIER || !link.startsWith(`${origin}/`)) return;
    const target = link.slice(origin.length).split("#", 1)[0];
    if (target.length > Math.min(MAX_TARGET_CHARS, MAX_FRONTIER_CHARS - this.frontierChars)) return;
    if (frontier.includes(target) || this.robots?.allows(target) === false) return;
    frontier.push(target);
    this.frontierChars += target.length;
  }
}
