// Whole calls whose input has a size, each in a shape that is costly to read. `most` is close to the input's limit.
import { registerWebFetchGroup } from "../../modules/groups/cap_web_fetch";
import { repeat } from "../fuzz/mutate";
import { bytesOf, CHUNKED_HEAD, concat, redirect, reply } from "./bytes";
import { fakeDevice } from "./fake-device";

const FAR = 2_000_000_000;
const OK = "HTTP/1.1 200 OK\r\n";
const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");

const url = (most, path) => ({ most, call: (n) => ({ input: { url: `http://a.test/v1/${path(n)}x` } }) });
const head = (most, lines, input = { response_headers: ["*"] }) => ({
  most,
  call: (n) => ({ input, response: `${OK}${lines(n)}Content-Length: 0\r\n\r\n` }),
});
const location = (most, path) => ({ most, call: (n) => ({ response: redirect(302, `/v1/${path(n)}x`) }) });
const body = (most, input, response) => ({ most, call: (n) => ({ input, response: response(n) }) });
const sent = (most, tool, input) => ({ most, call: (n) => ({ tool, input: { method: "POST", ...input(n) } }) });
/** The offset is past the end, so that the whole document is read. */
const page = (most, input, type, text) => ({
  most,
  call: (n) => ({
    tool: "web_fetch",
    input: { offset: FAR, ...input },
    response: reply(text(n), { "Content-Type": type }),
  }),
});
const html = (most, mode, text) => page(most, typeof mode === "string" ? { mode } : mode, "text/html", text);
const json = (most, input, text) => page(most, input, "application/json", text);
const robots = (most, rule) => ({
  most,
  call: (n) => ({
    tool: "web_fetch",
    input: { traverse: { max_pages: 1 } },
    response: reply(`User-agent: *\n${numbered(n, rule)}`),
  }),
});

const PROSE = '<div><h2>Title</h2><p>Some <b>words</b> &amp; <a href="../l">a link</a>, déjà vu.</p></div>\n';
const RECORD = '{"id":12,"name":"é\\n","tags":[1,2]},';

export const WORKLOADS = {
  "URL: letters": url(4000, (n) => "a".repeat(n)),
  "URL: characters to encode": url(1100, (n) => "a ".repeat(n)),
  "URL: wide characters": url(600, (n) => "aé".repeat(n)),
  "URL: one character to encode": url(4000, (n) => `${"a".repeat(n)} `),
  "URL: tabs": url(1500, (n) => "a\t".repeat(n)),
  "URL: escapes to loosen": url(900, (n) => "%2541".repeat(n)),
  "URL: slashes": url(2200, (n) => "a/".repeat(n)),
  "URL: empty segments": url(4000, (n) => "/".repeat(n)),
  "URL: parameters": url(4000, (n) => ";".repeat(n)),
  "URL: dot segments": url(60, (n) => "a/../".repeat(n)),
  "Location: backslashes": location(4000, (n) => "\\".repeat(n)),
  "Location: tabs": location(2000, (n) => "a\t".repeat(n)),
  "Location: controls to trim": { most: 4000, call: (n) => ({ response: redirect(302, `/v1/x${"\x01".repeat(n)}`) }) },
  "head: tiny headers": head(500, (n) => "a:\r\n".repeat(n), {}),
  "head: tiny headers, all chosen": head(500, (n) => "a:\r\n".repeat(n)),
  "head: distinct headers": head(500, (n) => numbered(n, (index) => `h${index}:v\r\n`)),
  "head: folding": head(500, (n) => `a: b\r\n${" c\r\n".repeat(n)}`),
  "head: spaces to trim": head(30_000, (n) => `a:${" ".repeat(n)}b\r\n`),
  "head: interim responses": body(250, {}, (n) => concat("HTTP/1.1 100\r\n\r\n".repeat(n), reply("x"))),
  "body: text": body(60_000, { max_body_bytes: 65_535 }, (n) => reply("a".repeat(n))),
  "body: bad UTF-8": body(20_000, { max_body_bytes: 65_535 }, (n) =>
    reply(new Uint8Array(n).fill(0xff), { "Content-Type": "text/plain" }),
  ),
  "body: Latin-1": body(2000, { max_body_bytes: 65_535 }, (n) =>
    reply(repeat(concat("Plain words, and then a caf", Uint8Array.of(0xe9, 0x20)), n), {
      "Content-Type": "text/plain; charset=latin1",
    }),
  ),
  "body: base64": body(45_000, { max_body_bytes: 65_535 }, (n) =>
    reply(new Uint8Array(n), { "Content-Type": "image/png" }),
  ),
  "body: one-byte chunks": body(5000, {}, (n) => `${CHUNKED_HEAD}${"1\r\nx\r\n".repeat(n)}0\r\n\r\n`),
  "body: saved": body(500_000, { save_path: "file" }, (n) => reply(new Uint8Array(n))),
  "input: JSON body": sent(120, "http_request", (n) => ({ body: new Array(n).fill("é".repeat(20)) })),
  "input: form": sent(2500, "web_fetch", (n) => ({ form: { a: "a ".repeat(n) } })),
  "input: name of a part": sent(1500, "web_fetch", (n) => ({ multipart: [{ name: 'a"'.repeat(n), value: "" }] })),
  "jq: records": json(1000, { jq: ".[] | {id, name}" }, (n) => `[${RECORD.repeat(n)}{}]`),
  "jq: escapes": json(10_000, { jq: ".a | length" }, (n) => `{"a":"${"\\u00e9".repeat(n)}"}`),
  "jq: the last few": json(3000, { jq: ".[-3:]" }, (n) => `[${"1,".repeat(n)}1]`),
  "outline: distinct keys": json(
    2000,
    { mode: "outline" },
    (n) => `{${numbered(n, (index) => `"k${index}":1,`)}"z":1}`,
  ),
  ...Object.fromEntries(
    ["markdown", "text", "article", "metadata"].map((mode) => [
      `${mode}: prose`,
      html(300, mode, (n) => PROSE.repeat(n)),
    ]),
  ),
  "selector: prose": html(300, { selector: "div > p a" }, (n) => PROSE.repeat(n)),
  "markdown: nesting": html(5000, "markdown", (n) => "<div>".repeat(n)),
  "markdown: stray end tags": html(2000, "markdown", (n) => "<span></i>".repeat(n)),
  "markdown: entities": html(5000, "markdown", (n) => "&lt;&".repeat(n)),
  "markdown: controls": html(15_000, "markdown", (n) => `<p>${"a\x01".repeat(n)}`),
  "markdown: one long tag": html(5000, "markdown", (n) => `<p ${"a='b' ".repeat(n)}>`),
  "markdown: table": html(1000, "markdown", (n) => `<table>${"<tr><td>a<td>b".repeat(n)}`),
  "links: distinct": html(800, "links", (n) => numbered(n, (index) => `<a href="/${"a".repeat(60)}/${index}">a</a>`)),
  "feed: items": page(
    400,
    { mode: "feed" },
    "text/xml",
    (n) => `<rss><channel>${"<item><title>a</title><link>/a</link></item>".repeat(n)}</channel></rss>`,
  ),
  "sitemap: entries": page(
    600,
    { mode: "sitemap" },
    "text/xml",
    (n) => `<urlset>${"<url><loc>http://a.test/</loc></url>".repeat(n)}</urlset>`,
  ),
  "robots: rules": robots(3000, (index) => `Disallow: /${index}/*.php$\n`),
  "robots: characters to encode": robots(30, () => `Disallow: /${"a^".repeat(500)}\n`),
};

/** Gives the function that makes the call, so that building its input is not counted. */
export function prepare({ tool = "http_request", input = {}, response = reply("") }) {
  const bytes = bytesOf(response);
  const serve = () => (device.requests.length === 1 ? bytes : reply(""));
  // Entries with a path make the policy read each path in every way that a server might.
  const device = fakeDevice({ allow: "http://a.test/v1/,http://a.test/robots.txt", serve });
  device.porthole.policy.setBlocklist("http://a.test/v1/private/");
  registerWebFetchGroup(device.porthole);
  const text = JSON.stringify({ url: "http://a.test/v1/", ...input });
  return () => device.call(tool, text);
}
