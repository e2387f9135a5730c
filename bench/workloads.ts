// The calls that rows measure, as jobs for the app.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { issueCa, issueLeaf } from "../test/support/certificates";
import { readShared } from "../test/support/engine";
import { loopbackServer, scratchFolder } from "../test/support/loopback";
import { ALLOWLIST, HOST, jsonBody, PUBLIC_ADDRESS, replyHead } from "./exchanges";
import { KB, Skipped } from "./figure";

export const PAGES = ["bbc-1", "gmw", "google-sre-book-1", "nytimes-3", "v8-blog", "wikipedia"];
export const FILTERS = [
  ["github-meta", ".actions | length"],
  ["nws-gridpoint-forecast", ".properties.redFlagThreatIndex"],
  ["nws-gridpoint-forecast", ".properties.temperature.values[-1]"],
  ["nws-gridpoint-forecast", "[.properties[] | length]"],
];
/** The default of `max_body_bytes`. */
export const OUTPUT_BYTES = 16 * KB;

const URL = `http://${HOST}/v1/items?page=2`;
const BINARY = "application/octet-stream";

function inFile(content: Uint8Array): string {
  const path = join(scratchFolder(), "bytes");
  writeFileSync(path, content);
  return path;
}

function replyOf(type: string, body: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(replyHead(type, body.length)), body]);
}

function inMemory(tool: string, input: object, type: string, body: Uint8Array, expected: object) {
  const reply = replyOf(type, body);
  const device = { allowlist: ALLOWLIST, addresses: { [HOST]: [PUBLIC_ADDRESS] } };
  const call = { tool, input: JSON.stringify({ url: URL, ...input }), expected: { status: 200, ...expected } };
  return { ...device, ...call, reply: inFile(reply), replyBytes: reply.length };
}

export function bodyJob(bytes: number) {
  return inMemory("http_request", {}, "application/json", Buffer.from(jsonBody(bytes)), { bodyChars: bytes });
}

export function saveJob(bytes: number) {
  return inMemory("http_request", { save_path: "saved.bin" }, BINARY, Buffer.alloc(bytes), { saved_bytes: bytes });
}

function readerJob(path: string, type: string, input: object, expected: object) {
  const document = readShared(path);
  if (!document) throw new Skipped(`there is no ../shared/data/${path}`);
  return { ...inMemory("web_fetch", input, type, document, expected), document: inFile(document) };
}

/** With an offset past its end, the whole article is made and none of it is kept, so the cap never stops the reader. */
export function articleJob(page: string) {
  const input = { mode: "article", offset: 2 ** 31 - 1 };
  return readerJob(`html/${page}/source.html`, "text/html; charset=utf-8", input, { truncated: false });
}

export function jqJob([name, jq]: string[]) {
  return readerJob(`json/${name}.json`, "application/json", { jq }, { truncated: false });
}

/** Runs `use` with a job for an https server on loopback, and with that server. */
export async function overTls<T>(
  {
    bytes,
    input = {},
    expected,
    keepAlive = true,
  }: { bytes: number; input?: object; expected: object; keepAlive?: boolean },
  use: (job: object, server: { sockets: unknown[] }) => Promise<T>,
): Promise<T> {
  const root = issueCa("Root");
  const middle = issueCa("Middle", { issuer: root });
  const leaf = issueLeaf(middle, [HOST]);
  const head = replyHead("application/json", bytes).replace("keep-alive", keepAlive ? "$&" : "close");
  const server = await loopbackServer(() => head + jsonBody(bytes), { key: leaf.keyPem, cert: leaf.pem + middle.pem });
  const device = { allowlist: `${ALLOWLIST},127.0.0.1`, addresses: { [HOST]: ["127.0.0.1"] }, roots: root.pem };
  const text = JSON.stringify({ url: server.url("/", HOST), timeout_ms: 120_000, ...input });
  try {
    return await use({ ...device, tool: "http_request", input: text, expected }, server);
  } finally {
    server.close();
  }
}

export function saveOverTls<T>(bytes: number, use: (job: object) => Promise<T>): Promise<T> {
  return overTls({ bytes, input: { save_path: "saved.bin" }, expected: { saved_bytes: bytes } }, use);
}
