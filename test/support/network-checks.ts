// Credentials, cap_network and gzip from end to end: an engine's own ports against loopback servers.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as assert from "uvu/assert";
import { cutShort, rangeReply } from "../modules/network/support";
import { boot } from "../shim/device";
import { bytesOf, concat, patternBytes, redirect, reply, sameBytes } from "./bytes";
import { issueCa, issueLeaf } from "./certificates";
import { assertHas } from "./fake-device";
import { loopbackServer } from "./loopback";

const SECRET = "Zq7/mK2x9Lp4+Rt&v=";
const STARS = "*".repeat(SECRET.length);
const TEXT = Array.from({ length: 2000 }, (_, line) => `line ${line * 7919}\n`).join("");

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
export const gzipReply = (bytes) => reply(bytes, { "Content-Encoding": "gzip", "Content-Type": "text/plain" });

/** Starts one device and two servers for a suite. `answer` sets what both servers do. */
export function networkRig(test, startEngine, options = {}) {
  const rig = {
    answer: undefined,
    device: undefined,
    http: undefined,
    https: undefined,
    call: (tool, input) => rig.device.send(`"tool":"${tool}","input":${JSON.stringify(input)}`),
    saved: (path) => readFileSync(join(rig.device.flashPath, path)),
    fetch(response, input = {}) {
      rig.answer = () => response;
      return rig.call("http_request", { url: rig.http.url(), ...input });
    },
  };
  test.before(async () => {
    const root = issueCa("Test root");
    const leaf = issueLeaf(root, ["a.test", "b.test"]);
    const serve = (request, socket) => rig.answer(request, socket);
    rig.http = await loopbackServer(serve);
    rig.https = await loopbackServer(serve, { key: leaf.keyPem, cert: leaf.pem });
    const addresses = { "a.test": ["127.0.0.1"], "b.test": ["127.0.0.1"], "gone.a.test": [] };
    const app = { allow: "127.0.0.1, a.test, b.test" };
    rig.device = await boot(startEngine, { app, addresses, roots: root.pem, ...options });
  });
  test.after(async () => {
    await rig.device?.stop();
    rig.http.close();
    rig.https.close();
  });
  return rig;
}

export function declareNetworkChecks(test, rig) {
  test("a transfer cut at many offsets has the right checksum each time", async () => {
    const file = patternBytes(12000);
    for (const losses of [[], [1], [11999], [12000], [12020], [10464, 10463, 5000, 64]]) {
      const cuts = [...losses];
      rig.answer = (request, socket) => {
        const peer = { send: (bytes) => socket.write(bytes), end: () => socket.end() };
        return cuts.length ? cutShort(peer, rangeReply(request, file), cuts.shift()) : rangeReply(request, file);
      };
      const input = { url: rig.http.url(), path: "a/file", overwrite: true, expected_checksum: sha256(file) };
      assertHas(await rig.call("download", input), { size: file.length, checksum: sha256(file) }, `${losses}`);
      assert.ok(sameBytes(rig.saved("a/file"), file));
    }
    assert.is(rig.http.requests.at(-1).headers.range, "bytes=11936-");
    assertHas(await rig.call("download", { url: rig.http.url(), path: "b", expected_checksum: sha256("") }), {
      code: "ChecksumMismatch",
    });
    assert.equal(readdirSync(rig.device.flashPath), ["a"]);
  });

  test("a name is looked up, and an open port is told from a closed one", async () => {
    assertHas(await rig.call("dns_lookup", { hostname: "a.test" }), { addresses: ["127.0.0.1"] });
    assertHas(await rig.call("dns_lookup", { hostname: "gone.a.test" }), { code: "DnsResolutionFailed" });
    const server = await loopbackServer(() => {});
    const input = { host: "a.test", port: server.port, timeout: 2 };
    assertHas(await rig.call("port_check", input), { open: true, latency_ms: /^\d+$/ });
    server.close();
    assertHas(await rig.call("port_check", input), { open: false, latency_ms: null });
  });
}

export function declareCredentialChecks(test, rig) {
  const add = (fields) => rig.device.send(`"command":"credentials","add":${JSON.stringify(fields)}`);

  test("a secret bound to a.test, which redirects to b.test, is seen by a.test alone and masked in the echo", async () => {
    await add({ host: "a.test", secret: SECRET });
    rig.answer = ({ headers }) =>
      headers.host.startsWith("a.test")
        ? redirect(302, rig.https.url(`/?echo=${encodeURIComponent(SECRET)}`, "b.test"))
        : gzipReply(gzipSync(`<${SECRET}>`));
    const result = await rig.call("http_request", { url: rig.https.url("/", "a.test") });
    assertHas(result, { body: `<${STARS}>`, url: /echo=\*+$/ });
    const [first, second] = rig.https.requests.slice(-2);
    assert.is(first.headers.authorization, `Bearer ${SECRET}`);
    assert.not.match(second.head, "mK2x");
  });

  test("every mode of web_fetch masks a gzipped echo over https, which is the deepest that the stack gets", async () => {
    const echo = `${encodeURIComponent(SECRET)} ${SECRET.replace("K", "&#75;")} and some words, `.repeat(4);
    const item = `<li><blockquote><p><a href="/${SECRET}"><b>${echo}</b></a>${echo}</p></blockquote></li>`;
    const html = `<title>${echo}</title><article><ul>${item.repeat(4)}</ul><table><tr><td>${echo}</table></article>`;
    const entry = `<item><title>${echo}</title><description>${item.replaceAll("<", "&lt;")}</description></item>`;
    const json = JSON.stringify({ a: [{ b: `${SECRET} `.repeat(80) }] }).replaceAll("K", "\\u004b");
    for (const [body, type, input] of [
      ...["markdown", "text", "article", "links", "metadata", "raw"].map((mode) => [html, "text/html", { mode }]),
      [html, "text/html", { selector: "li a" }],
      [html, "text/html", { traverse: { max_pages: 1, respect_robots: false } }],
      [`<rss><channel>${entry.repeat(3)}</channel></rss>`, "text/xml", { mode: "feed" }],
      ...[{ jq: ".a[0].b" }, { jq: "[.a[] | {b}]" }, { mode: "outline" }].map((it) => [json, "application/json", it]),
    ]) {
      rig.answer = () => reply(gzipSync(body), { "Content-Encoding": "gzip", "Content-Type": type });
      const text = JSON.stringify(await rig.call("web_fetch", { url: rig.https.url("/", "a.test"), ...input }));
      assert.ok(text.includes(STARS) && !text.includes("mK2x9Lp4"), `${JSON.stringify(input)}: ${text.slice(0, 600)}`);
    }
  });

  test("with eight secrets of the greatest length, every tool still works over https", async () => {
    const long = (slot) => `${slot}/`.padEnd(512, sha256(`${slot}`));
    for (let slot = 1; slot < 8; slot++) await add({ host: "a.test", header: `X-${slot}`, secret: long(slot) });
    const url = rig.https.url("/", "a.test");
    const html = `<p>${long(7)} <b>${SECRET.replace("K", "&#75;")}</b></p>`;
    rig.answer = () => reply(gzipSync(html), { "Content-Encoding": "gzip", "Content-Type": "text/html" });
    assertHas(await rig.call("web_fetch", { url, mode: "text" }), { body: /^\*{512} \*{22}\s*$/ });
    assertHas(await rig.call("download", { url, path: "echo" }), { code: "DownloadFailed", error: /secrets/ });
    const file = patternBytes(20000);
    rig.answer = () => reply(file);
    assertHas(await rig.call("download", { url, path: "signed" }), { checksum: sha256(file) });
    rig.answer = () => reply(TEXT);
    const { body } = await rig.call("http_request", { url });
    assert.ok(body && TEXT.startsWith(body));
    assert.is(rig.https.requests.at(-1).headers["x-7"], long(7));
    for (let slot = 1; slot < 8; slot++) await rig.device.send(`"command":"credentials","remove":"http_cred_${slot}"`);
  });
}

export function declareGzipChecks(test, rig) {
  const packed = gzipSync(TEXT);

  test("gzip is decoded, for a page at an offset and for a download", async () => {
    const page = await rig.fetch(gzipReply(packed), { offset: 20000, max_body_bytes: 100 });
    assertHas(page, { body: TEXT.slice(20000, 20100), next_offset: 20100 });
    const file = patternBytes(100_000);
    rig.answer = () => gzipReply(gzipSync(file));
    assertHas(await rig.call("download", { url: rig.http.url(), path: "unpacked" }), { checksum: sha256(file) });
  });

  test("a gzip header with every optional field is read, a byte at a time", async () => {
    const header = concat(Uint8Array.of(0x1f, 0x8b, 8, 30, 0, 0, 0, 0, 0, 3, 2, 0, 0, 9), "name\0comment\0");
    // The header's own check is the low half of its CRC-32, which a gzip trailer also holds.
    const check = gzipSync(header).subarray(-8, -6);
    const stream = concat(header, check, gzipSync("hello hello").subarray(10));
    const chunks = Array.from(stream, (byte) => concat("1\r\n", Uint8Array.of(byte), "\r\n"));
    const head = reply("", { "Content-Length": undefined, "Transfer-Encoding": "chunked", "Content-Encoding": "gzip" });
    assertHas(await rig.fetch(concat(head, ...chunks, "0\r\n\r\n")), { body: "hello hello", truncated: false });
  });

  test("1 MB of compressed zeros stops at the cap on decoded bytes", async () => {
    const bomb = gzipReply(gzipSync(Buffer.alloc(1 << 20)));
    assertHas(await rig.fetch(bomb, { max_body_bytes: 1000 }), { body: "\0".repeat(1000), truncated: true });
    const saved = await rig.fetch(bomb, { save_path: "zeros", max_file_bytes: 5000 });
    assertHas(saved, { saved_bytes: 5000, truncated: true });
    const input = { url: rig.http.url(), path: "bomb", max_file_bytes: 5000 };
    assertHas(await rig.call("download", input), { code: "DownloadFailed", error: /max_file_bytes/ });
  });

  test("a cut or corrupt gzip stream is a failure", async () => {
    const small = gzipSync(TEXT.slice(0, 2000));
    const flipped = (at) => small.map((byte, index) => (index === at ? byte ^ 0x55 : byte));
    const { length } = small;
    for (const [index, stream] of [
      ...[1, 9, 10, 200, length - 9, length - 8, length - 1].map((end) => small.subarray(0, end)),
      ...[0, 2, 10, 30, 300, length - 8, length - 1].map(flipped),
      concat(small, "garbage after the end"),
      bytesOf("plain text, wrongly labelled"),
    ].entries()) {
      assertHas(await rig.fetch(gzipReply(stream)), { code: "RequestFailed", error: /gzip/ }, `stream ${index}`);
    }
  });
}
