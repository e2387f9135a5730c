import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Session } from "../../simulator/session";
import { hasHttpbin, startHttpbin } from "../support/debian-servers";
import { assertHas } from "../support/fake-device";
import { scratchFolder } from "../support/loopback";

let httpbin, session;
const call = (tool, path, input?) => session.request({ tool, input: { url: httpbin.url(path), ...input } });
const request = (path, input?) => call("http_request", path, input);
/** What httpbin says that it was sent. */
const echo = async (path, input?) => JSON.parse((await request(path, input)).body);
const redirectTo = (url, status) => `/redirect-to?url=${encodeURIComponent(url)}&status_code=${status}`;

function declareCases() {
  test.before(async () => {
    httpbin = await startHttpbin();
    session = await Session.start({ folder: scratchFolder(), allow: "127.0.0.1,localhost" });
  });
  test.after(async () => {
    httpbin?.stop();
    await session?.close();
  });

  test("each method arrives with its query, headers and body", async () => {
    for (const method of ["POST", "PUT", "PATCH", "DELETE"]) {
      const seen = await echo("/anything?q=é ü", { method, headers: { "X-N": 1 }, body: { text: "日😀" } });
      assertHas(seen, { method, args: { q: "é ü" }, json: { text: "日😀" } });
      assertHas(seen.headers, { "X-N": "1", Host: new URL(httpbin.url("/")).host });
    }
    for (const method of ["HEAD", "OPTIONS"]) assertHas(await request("/get", { method }), { status: 200, body: "" });
  });

  test("any status is a result", async () => {
    for (const status of [204, 304, 401, 418, 429, 503]) assertHas(await request(`/status/${status}`), { status });
  });

  test("ten redirects are followed, relative or not, and an eleventh is not", async () => {
    for (const kind of ["relative", "absolute"]) assertHas(await request(`/${kind}-redirect/10`), { url: /\/get$/ });
    assertHas(await request("/redirect/11"), { code: "TooManyRedirects" });
  });

  test("a redirect keeps or drops the method and body by its status", async () => {
    for (const status of [301, 302, 303, 307, 308]) {
      const seen = await echo(redirectTo("/anything", status), { method: "POST", body: "text" });
      assertHas(seen, status < 307 ? { method: "GET", data: "" } : { method: "POST", data: "text" });
    }
  });

  test("Authorization follows a redirect within an origin, and not to another", async () => {
    const input = { headers: { Authorization: "Bearer token" } };
    const sentTo = async (url) => (await echo(redirectTo(url, 302), input)).headers.Authorization;
    assert.is(await sentTo("/headers"), "Bearer token");
    assert.is(await sentTo(httpbin.url("/headers").replace("127.0.0.1", "localhost")), undefined);
  });

  test("streamed, dripping, compressed and binary bodies are read", async () => {
    assert.is((await request("/stream/20")).body.trim().split("\n").length, 20);
    assertHas(await request("/drip?numbytes=5&duration=0.2&delay=0"), { body: "*****" });
    assertHas(await echo("/gzip"), { gzipped: true });
    assertHas(await request("/image/png"), { encoding: "base64", body: /^iVBORw0KGgo/ });
    assertHas(await echo("/deflate"), { deflated: true });
  });

  test("repeated response headers are joined", async () => {
    assertHas(await request("/response-headers?a=1&a=2", { response_headers: ["A"] }), { headers: { a: "1, 2" } });
  });

  test("a late answer is a timeout", async () => {
    assertHas(await request("/delay/3", { timeout_ms: 200 }), { code: "Timeout" });
  });

  test("a chunked download is the file that another client gets", async () => {
    const path = "/stream-bytes/50000?seed=1&chunk_size=999";
    const expected = Buffer.from(await (await fetch(httpbin.url(path))).arrayBuffer());
    assertHas(await call("download", path, { path: "bytes" }), { size: 50_000 });
    assert.ok(expected.equals(readFileSync(join(session.device.flashPath, "bytes"))));
  });

  test("a form and an upload are understood, and the answer is filtered", async () => {
    const post = async (input) => (await call("web_fetch", "/post", { method: "POST", ...input })).body;
    assert.equal(await post({ form: { "a b": "c&é" }, jq: ".form" }), { "a b": "c&é" });
    writeFileSync(join(session.device.flashPath, "note.txt"), "stored\r\n--");
    const multipart = [
      { name: "a", value: "é" },
      { name: "f", path: "note.txt" },
    ];
    assert.equal(await post({ multipart, jq: "{form, files}" }), { form: { a: "é" }, files: { f: "stored\r\n--" } });
  });

  test("a page becomes Markdown, and a crawl stays within its count", async () => {
    assertHas(await call("web_fetch", "/html"), { body: /^# Herman Melville/ });
    assert.is((await call("web_fetch", "/links/9/0", { traverse: { max_pages: 3 } })).body.pages.length, 3);
  });
}

if (hasHttpbin()) declareCases();

test.run();
