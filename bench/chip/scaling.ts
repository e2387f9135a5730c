// Each tool and mode at a usual size and at ten times that: time should be linear, and memory flat.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import type { Meters } from "../../test/chip/rig/messages";
import { type Figure, formatValue, isChosen, KB, type Options } from "../figure";
import { bodyJob, hubList, jsonJob, pageJob, readerJob, repeated, saveJob, skipJob } from "./jobs";
import { type Job, Session } from "./session";
import { longestTurn } from "./speed";

/** More than a gzip window, which grows with the body until it is full. */
const USUAL_BYTES = 40 * KB;
const FACTOR = 10;
/** Linear time gives ten or less, since part of a call is fixed. */
const MOST_TIME = 11;
/** One more packet may be waiting at the worst moment. */
const MOST_GROWTH_BYTES = 2 * KB;
const PAST_THE_END = { offset: 2 ** 31 - 1 };

const wrapped = (open: string, close: string, make: (at: number) => string) => (bytes: number) =>
  open + repeated(bytes, make).join("") + close;

/** Keeps a page from packing much better than a real one does. */
const idOf = (at: number): string => createHash("sha256").update(`${at}`).digest("base64url");

export const page = wrapped(
  "<title>News</title><main>",
  "</main>",
  (at) =>
    `<div class="story"><h2>Story ${at}</h2><p>Some words, é and 日本, with <a href="/more/${idOf(at)}">a link</a> and <b>bold</b> ` +
    "text, that go on for long enough to be a paragraph of an article.</p></div>",
);
export const feed = wrapped(
  "<rss><channel><title>News</title>",
  "</channel></rss>",
  (at) =>
    `<item><title>Story ${at}</title><link>https://a.test/${at}</link><description>Some &lt;b&gt;words</description></item>`,
);
const sitemap = wrapped(
  "<urlset>",
  "</urlset>",
  (at) => `<url><loc>https://a.test/${at}</loc><lastmod>2026-03-04</lastmod></url>`,
);

const pageMode = (input: object) => (bytes: number) => pageJob(input, page(bytes));

const stored = (path: string, body: string): Job => ({
  ...saveJob(Buffer.byteLength(body), { save_path: path }),
  body,
});
const sending = (tool: string, input: object) => (bytes: number) => ({
  ...bodyJob(KB),
  tool,
  input: { method: "POST", ...input },
  after: [saveJob(bytes)],
});

const JOBS: Record<string, (bytes: number) => Job> = {
  "http_request, offset": skipJob,
  "http_request, gzip": (bytes) => ({ ...skipJob(bytes), body: gzipSync(skipJob(bytes).body), encoding: "gzip" }),
  "http_request, save_path": saveJob,
  "http_request, body_path": sending("http_request", { body_path: "saved" }),
  "web_fetch, multipart": sending("web_fetch", { mode: "raw", multipart: [{ name: "file", path: "saved" }] }),
  read_file: (bytes) => ({
    ...pageJob({ path: "page.html" }, ""),
    tool: "read_file",
    isLocal: true,
    after: [stored("page.html", page(bytes))],
    expected: { truncated: false },
  }),
  raw: pageMode({ mode: "raw" }),
  "raw, windows-1251": (bytes) => ({
    ...pageJob({ mode: "raw" }, Buffer.alloc(bytes, "\xe4\xee\xec ", "latin1")),
    type: "text/plain; charset=windows-1251",
  }),
  download: (bytes) => ({
    ...saveJob(bytes),
    tool: "download",
    input: { path: "got", overwrite: true },
    expected: { size: bytes },
  }),
  markdown: pageMode({ mode: "markdown" }),
  text: pageMode({ mode: "text" }),
  article: pageMode({ mode: "article" }),
  // Twice as long, so that packets still wait when the window is full.
  "article, gzip": (bytes) => ({ ...pageJob({ mode: "article" }, gzipSync(page(2 * bytes))), encoding: "gzip" }),
  links: pageMode({ mode: "links" }),
  metadata: (bytes) => readerJob({ mode: "metadata" }, "text/html", page(bytes)),
  selector: pageMode({ selector: "div.story h2" }),
  feed: (bytes) => readerJob({ mode: "feed", ...PAST_THE_END }, "application/rss+xml", feed(bytes)),
  sitemap: (bytes) => readerJob({ mode: "sitemap", ...PAST_THE_END }, "application/xml", sitemap(bytes)),
  traverse: (bytes) => ({
    ...readerJob({ traverse: { max_pages: 2, respect_robots: false } }, "text/html", page(bytes)),
    expected: { code: undefined },
  }),
  jq: (bytes) => jsonJob({ jq: "map(.state | tonumber) | max" }, hubList(bytes), { body: 39 }),
  outline: (bytes) => jsonJob({ mode: "outline" }, hubList(bytes)),
  "raw, masked": pageMode({ mode: "raw" }),
};
const MASKED = { keys: ["--add-credential", "host=other.test secret=Zq7mK2x9Lp4Rtv8W"] };

const taken = ({ freeBytes, leastFreeBytes }: Meters): number => freeBytes - leastFreeBytes;

export async function* scaling(options: Options): AsyncGenerator<Figure> {
  for (const [label, make] of Object.entries(JOBS)) {
    if (!isChosen(options, label)) continue;
    const session = await Session.open(options, label.endsWith("masked") ? MASKED : {});
    const usual = await session.call(label, make(USUAL_BYTES));
    const large = await session.call(label, make(USUAL_BYTES * FACTOR));
    session.device.switchOff();
    yield {
      label: `${label}: time at ten times the size`,
      value: large.instructions / usual.instructions,
      unit: "×",
      target: MOST_TIME,
    };
    const note = `${formatValue(taken(large), "bytes")} at the worst moment`;
    const value = Math.max(usual.leastFreeBytes - large.leastFreeBytes, 0);
    yield { label: "  more system heap", value, unit: "bytes", target: MOST_GROWTH_BYTES, note };
    yield longestTurn(large);
  }
}
