// Runs on xsnap: whole calls on ports that do as little as they can, each with the count of XS's work for it.
import type { Files, Ports, Settings, Socket, SocketOptions } from "../../modules/base/ports";
import { encodeUtf8 } from "../../modules/base/text/utf8";
import { registerHttpRequestGroup } from "../../modules/groups/cap_http_request";
import { registerWebFetchGroup } from "../../modules/groups/cap_web_fetch";
import { Porthole } from "../../modules/porthole";
import { ALLOWLIST, HOST, jsonBody, PUBLIC_ADDRESS, replyHead } from "../exchanges";

/** Gives the count so far, and starts it again. */
declare function resetMeter(limit: number, count: number): number;
declare function trace(text: string): void;

const SEGMENT_BYTES = 1460;
const LIMITS = { activeCalls: 2, tlsConnections: 1, readBytes: 1536, inputBytes: 6144, inputValues: 128, ipv6: false };
const ITEM = '{"id":12345,"name":"Zoë \\"Z\\"","at":{"lat":-84.99,"tags":["a","b"]},"ok":true},\n';
const PARAGRAPH =
  '<div class="c"><p>Some words, with <a href="/a">a link</a> &amp; enough of them for prose.</p></div>\n';

/** A body that is only a length is never copied: XS counts each byte of a copy, which would drown all else. */
const CASES: Record<string, [tool: string, input: object, type: string, body: string | number]> = {
  "small call": ["http_request", {}, "application/json", jsonBody(1024)],
  "16 KB body": ["http_request", {}, "application/json", jsonBody(16384)],
  "save_path, 1 MB": ["http_request", { save_path: "saved.bin" }, "text/plain", 1 << 20],
  article: ["web_fetch", { mode: "article" }, "text/html", `<html><body>${PARAGRAPH.repeat(100)}</body></html>`],
  jq: ["web_fetch", { jq: ".items[-1].id" }, "application/json", `{"items":[${ITEM.repeat(400)}{"id":1}]}`],
};

interface Reply {
  readonly bytes: Uint8Array;
  readonly length: number;
}

function replyOf(type: string, body: string | number): Reply {
  const [text, length] = typeof body === "string" ? [body, encodeUtf8(body).length] : ["", body];
  const head = replyHead(type, length);
  return { bytes: encodeUtf8(head + text), length: head.length + length };
}

function connect(options: SocketOptions, reply: Reply): Socket {
  let at = 0;
  let offeredTo = 0;
  let closed = false;
  /** Offers segments for as long as each is read at once. */
  function deliver(): void {
    while (!closed && at === offeredTo && at < reply.length) {
      offeredTo = Math.min(at + SEGMENT_BYTES, reply.length);
      options.onReadable(offeredTo - at);
    }
    if (!closed && at < reply.length) void Promise.resolve().then(deliver);
  }
  void Promise.resolve(SEGMENT_BYTES).then(options.onWritable);
  return {
    read: (into) => into.set(reply.bytes.subarray(at, (at += into.length))),
    write: () => void Promise.resolve().then(deliver),
    close: () => void (closed = true),
  };
}

function portsServing(reply: Reply): Ports {
  const writer = { write() {}, flush() {}, close() {} };
  return {
    connect: (options) => connect(options, reply),
    resolve: async () => [PUBLIC_ADDRESS],
    files: { stat() {}, freeBytes() {}, create: () => writer, rename() {} } as unknown as Files,
    settings: { get: (_namespace, key) => (key === "http_allowlist" ? ALLOWLIST : undefined) } as Settings,
    // The next turn comes at once, and no deadline ever does.
    startTimer: (delayMs, callback) => (delayMs === 0 && void Promise.resolve().then(callback), writer),
    ticks: () => 0,
    now: () => 0,
    bodyCeiling: () => Infinity,
    limits: LIMITS,
  };
}

export async function countAll(): Promise<void> {
  const counts: Record<string, number> = {};
  for (const [name, [tool, input, type, body]] of Object.entries(CASES)) {
    const porthole = new Porthole({ ports: portsServing(replyOf(type, body)) });
    registerHttpRequestGroup(porthole);
    registerWebFetchGroup(porthole);
    const text = JSON.stringify({ url: `http://${HOST}/v1/items?page=2`, ...input });
    resetMeter(0, 0);
    const result = await porthole.registry.call(tool, text);
    counts[name] = resetMeter(0, 0);
    if (result.status !== 200 || result.truncated !== false) throw new Error(`${name}: ${result.error ?? "cut short"}`);
  }
  trace(`counts ${JSON.stringify(counts)}\n`);
}
