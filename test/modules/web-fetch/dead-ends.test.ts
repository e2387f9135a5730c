import { test } from "uvu";
import * as assert from "uvu/assert";
import { bytesOf, chunk, concat, patternBytes, redirect, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { HTML, JSON_TYPE, serving, webDevice } from "./support";

const answering = (wire) => webDevice({ serve: () => wire });
const streaming = (type, ...pieces) =>
  concat(`HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nTransfer-Encoding: chunked\r\n\r\n`, ...pieces.map(chunk));

test("a refused status brings the start of the server's explanation, in every mode", async () => {
  const json = '{"reason":"latitude is missing"}';
  for (const input of [{}, { jq: ".a" }, { mode: "feed", offset: 3 }]) {
    const device = answering(reply(json, JSON_TYPE, 400));
    assertHas(await device.fetch(input), { code: "StatusNotAccepted", status: 400, explanation: json });
    device.assertReleased();
  }
  const page = `<style>${"p{}".repeat(900)}</style><h1>Down</h1><p>${"é ".repeat(900)}`;
  const { explanation } = await answering(reply(page, HTML, 503)).fetch();
  assert.ok(explanation.startsWith("Down\n\né é") && bytesOf(explanation).length <= 512);
});

test("a refused status is the failure, whatever becomes of its body", async () => {
  const unfinished = "HTTP/1.1 404 No\r\nContent-Length: 99\r\n\r\nhalf";
  for (const wire of [reply(patternBytes(900), {}, 404), reply("", {}, 404), unfinished]) {
    const device = answering(wire);
    assertHas(await device.fetch(), { code: "StatusNotAccepted", status: 404, retryable: false });
    device.assertReleased();
  }
});

test("a 401 names the schemes that the server wants, and none of their parameters", async () => {
  const header = 'Digest realm="a, Secret b", qop="auth", stale=false, Bearer\r\nWWW-Authenticate: Basic realm="x"';
  const wire = reply("", { "WWW-Authenticate": header }, 401);
  const hint = /by the scheme Digest, Bearer, Basic\./;
  assertHas(await answering(wire).fetch(), { code: "StatusNotAccepted", hint });
  assertHas(await answering(wire).fetch({ response: { accept: [401] } }), { status: 401, hint });
  assertHas(await answering(wire).request(), { status: 401, hint });
  assertHas(await answering(reply("", {}, 401)).request(), { status: 401, hint: undefined });
});

test("an event stream gives the whole events that came before the deadline", async () => {
  for (const end of ["\n\n", "\r\n\r\n"]) {
    const events = `data: 1${end}data: é${end}`;
    const device = answering(streaming("text/event-stream", events, "data: half\r\n"));
    for (const result of [await device.request(), await device.fetch()]) {
      assertHas(result, { status: 200, body: events, truncated: true, next_offset: undefined, hint: /timeout_ms/ });
    }
    device.assertReleased();
  }
});

test("a stream without a whole event, or of another type, times out", async () => {
  for (const wire of [streaming("text/event-stream", "data: half\n"), streaming("text/plain", "data: 1\n\n")]) {
    assertHas(await answering(wire).request(), { code: "Timeout" });
    assertHas(await answering(wire).fetch(), { code: "Timeout" });
  }
});

test("a Content-Encoding that names no coding counts for nothing", async () => {
  for (const coding of ["UTF-8", "none", "binary, identity"]) {
    assertHas(await serving("hi", { "Content-Encoding": coding }).request(), { body: "hi" }, coding);
  }
  assertHas(await serving("hi", { "Content-Encoding": "utf-8, zstd" }).request(), { error: /"zstd"/ });
});

function hopping(hops) {
  const serve = ({ target }) => {
    const hop = hops[Number(target.slice(1))];
    if (!hop) return reply("end");
    return reply("", { Location: hop.to, "Set-Cookie": hop.sets?.join("\r\nSet-Cookie: ") }, 302);
  };
  const device = webDevice({ allow: "a.test,b.test", serve });
  return Object.assign(device, { cookies: () => device.requests.map(({ headers }) => headers.cookie) });
}

test("a cookie set in a redirect goes back to that host, within the call", async () => {
  const device = hopping([
    { to: "http://b.test/1", sets: ["id=1; Domain=test; HttpOnly", "gone=1"] },
    { to: "http://a.test/2", sets: ["b=2"] },
    { to: "http://sub.a.test/3", sets: ["id=3", "gone=x; Max-Age=0"] },
    { to: "http://a.test/4" },
  ]);
  assertHas(await device.request({ url: "http://a.test/0" }), { body: "end" });
  await device.request({ url: "http://a.test/4" });
  assert.equal(device.cookies(), [undefined, undefined, "id=1; gone=1", undefined, "id=3", undefined]);
});

test("a cookie joins the caller's own, and replaces one of its name", async () => {
  const device = hopping([{ to: "/1", sets: ["id=new"] }]);
  await device.fetch({ url: "http://a.test/0", headers: { cookie: "id=old; lang=fi" } });
  assert.equal(device.cookies(), ["id=old; lang=fi", "lang=fi; id=new"]);
});

test("cookies that are malformed or too large are not sent", async () => {
  const sets = ["no value", "a b=1", "c=\x01", `big=${"x".repeat(3000)}`, "ok=1"];
  const device = hopping([{ to: "/1", sets }]);
  await device.request({ url: "http://a.test/0" });
  assert.equal(device.cookies(), [undefined, "ok=1"]);
});

function withCodePages(serve) {
  const device = webDevice({ serve });
  device.ports.settings.set("app", "fetch_codepages", "1");
  return device;
}

test("a URL that names code is refused, with a hint that the owner can let pages through", async () => {
  const device = serving("<p>A page");
  assertHas(await device.fetch({ url: "http://a.test/index.php" }), { code: "CodeRefused", hint: /fetch_codepages/ });
  assert.is(device.requests.length, 0);
});

test("fetch_codepages lets an HTML page through, to a crawl too", async () => {
  const device = withCodePages(({ target }) =>
    target === "/robots.txt" ? reply("") : reply('<!doctype html><a href="/wiki/Node.js">A page</a>', HTML),
  );
  assertHas(await device.fetch({ url: "http://a.test/index.php", mode: "text" }), { body: "A page" });
  const { body } = await device.fetch({ url: "http://a.test/index.php", traverse: { max_pages: 5 } });
  assert.equal(
    body.pages.map((page) => page.text),
    ["A page", "A page"],
  );
});

test("fetch_codepages lets JSON, XML and feeds through, also under PHP's default type", async () => {
  const typed = (type) => ({ "Content-Type": type });
  const feed = "<rss><channel><item><title>News</title></item></channel></rss>";
  const firstTitle = ({ body }) => body.items[0].title;
  for (const [text, headers, input, expected, pick = ({ body }) => body] of [
    ['\ufeff {"level": 21}', JSON_TYPE, { jq: ".level" }, 21],
    ["21", typed("application/ld+json; charset=utf-8"), { jq: "." }, 21],
    ['[{"level": 21}]', HTML, { jq: ".[0].level" }, 21],
    ['["a", "b"]', HTML, { mode: "raw" }, '["a", "b"]'],
    [
      '<?xml version="1.0"?><level>21</level>',
      typed("text/xml"),
      { mode: "selector", selector: "level" },
      "<level>21</level>",
    ],
    [feed, typed("application/rss+xml"), { mode: "feed" }, "News", firstTitle],
    [`<?xml version="1.0"?>${feed}`, HTML, { mode: "feed" }, "News", firstTitle],
  ]) {
    const device = serving(text, headers, { size: 1 });
    device.ports.settings.set("app", "fetch_codepages", "1");
    const result = await device.fetch({ url: "http://a.test/api.php", ...input });
    assertHas(result, { status: 200, code: undefined });
    assert.equal(pick(result), expected);
  }
});

test("fetch_codepages lets nothing else through", async () => {
  const url = "http://a.test/a.php";
  for (const wire of [
    reply("<p>x", { "Content-Type": "text/plain" }),
    reply("<?php x();", HTML),
    reply("x();", HTML),
    reply("<?php x();", JSON_TYPE),
    reply("x();", JSON_TYPE),
    reply('[ "$1" = x ] && y', HTML),
    reply("[1, 2].forEach(x);", { "Content-Type": "text/javascript" }),
    reply("[1, 2].forEach(x);", { "Content-Type": "text/plain" }),
    reply('<?xml version="1.0"?><rss><?php x(); ?></rss>', { "Content-Type": "text/xml" }),
  ]) {
    const device = withCodePages(() => wire);
    for (const mode of ["markdown", "raw"]) assertHas(await device.fetch({ url, mode }), { code: "CodeRefused" });
    device.assertReleased();
  }
  const notebook = withCodePages(() => reply('{"cells": []}', JSON_TYPE));
  assertHas(await notebook.fetch({ url: "http://a.test/a.ipynb" }), { code: "CodeRefused" });
  const moved = withCodePages(({ target }) => (target === "/a.php" ? redirect(302, "/a.txt") : reply("x();")));
  assertHas(await moved.fetch({ url }), { code: "CodeRefused" });
  const written = withCodePages(() => reply("<p>x", HTML));
  assertHas(await written.fetch({ url, method: "POST" }), { code: "CodeRefused" });
  assert.is(written.requests.length, 0);
});

test.run();
