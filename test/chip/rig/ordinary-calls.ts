// A call of every tool and mode with default inputs, and the documents that they read.
import { gzipSync } from "node:zlib";
import { Random } from "../../fuzz/mutate";
import { reply } from "../../support/bytes";

const random = new Random(7);
/** It packs badly, and is more than a gzip window. Readers skip it quickly. */
const NOISE = Array.from({ length: 7000 }, () => random.below(36 ** 5).toString(36)).join(" ");
const SENTENCE = "The pump in the north greenhouse runs for twelve minutes at dawn, and again at dusk. ";

const DOCUMENTS = {
  "/": [
    "text/html",
    `<script>${NOISE}</script><title>Pumps</title><article><p>${SENTENCE.repeat(8)}<a href=/>on</a><a href=/more>more</a>`,
  ],
  "/more": ["text/html", `<script>${NOISE}</script><title>Valves</title><p>${SENTENCE}`],
  "/robots.txt": ["text/plain", "User-agent: *\nDisallow: /private\n"],
  "/json": ["application/json", JSON.stringify({ noise: NOISE, pump: "north" })],
  "/feed": ["text/xml", `<rss><channel><!--${NOISE}--><item><title>Pumps</title></item></channel></rss>`],
  "/map": ["text/xml", `<urlset><!--${NOISE}--><url><loc>http://a.test/pumps</loc></url></urlset>`],
};

/** Each is a tool, a path, the rest of the input, and what the result's JSON has to hold. */
export const CALLS = [
  ...["markdown", "text", "article"].map((mode) => ["web_fetch", "/", { mode }, /again at dusk/]),
  ["web_fetch", "/", { mode: "links" }, /\/more/],
  ["web_fetch", "/", { mode: "metadata" }, /Pumps/],
  ["web_fetch", "/", { mode: "raw" }, /<script>.*next_offset/],
  ["web_fetch", "/", { selector: "p" }, /again at dusk/],
  ["web_fetch", "/", { traverse: { max_pages: 5 } }, /Pumps.*Valves/],
  ["web_fetch", "/json", { jq: ".pump" }, /"north"/],
  ["web_fetch", "/json", { mode: "outline" }, /\.pump/],
  ["web_fetch", "/feed", { mode: "feed" }, /Pumps/],
  ["web_fetch", "/map", { mode: "sitemap" }, /a\.test\/pumps/],
  ["http_request", "/", {}, /"next_offset":16384/],
  ["http_request", "/", { save_path: "saved.html" }, /saved_bytes/],
  ["download", "/", { path: "downloaded.html" }, /checksum/],
];

export function documentAt(path: string, isGzipped: boolean) {
  const [type, text] = DOCUMENTS[path];
  const headers = { "Content-Type": type, ...(isGzipped && { "Content-Encoding": "gzip" }) };
  return reply(isGzipped ? gzipSync(text) : text, headers);
}
