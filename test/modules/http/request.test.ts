import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

async function sent(input) {
  const device = fakeDevice({ serve: () => reply("ok") });
  assertHas(await device.request(input), { status: 200 });
  return device.requests[0];
}

test("a GET has a host with its port, asks for identity, and has no length", async () => {
  const { head } = await sent({ url: "http://A.test:8080/a b?q=é#part" });
  const lines = ["GET /a%20b?q=%C3%A9 HTTP/1.1", "Host: a.test:8080", "User-Agent: Porthole", "Accept: */*"];
  assert.is(head, [...lines, "Accept-Encoding: identity"].join("\r\n"));
});

test("a length counts bytes, not characters", async () => {
  const { headers, body } = await sent({ method: "POST", body: { t: "日本" } });
  assertHas(headers, { "content-length": "14", "content-type": "application/json" });
  assert.is(textOf(body), '{"t":"日本"}');
});

test("every writing method carries its body, longer than the socket's window too", async () => {
  const text = "0123456789".repeat(700);
  for (const method of ["POST", "PUT", "PATCH", "DELETE"])
    assert.is(textOf((await sent({ method, body: text })).body), text);
});

test("a text body is labelled JSON if it opens as JSON, and the caller's type wins", async () => {
  const typeOf = async (input) => (await sent({ method: "POST", ...input })).headers["content-type"];
  assert.is(await typeOf({ body: '{"a":1}' }), "application/json");
  assert.is(await typeOf({ body: "[note] hello" }), "text/plain; charset=utf-8");
  assert.is(await typeOf({ body: { a: 1 }, headers: { "content-TYPE": "text/x" } }), "text/x");
});

test("a POST without a body says that its length is zero", async () => {
  assert.is((await sent({ method: "POST" })).headers["content-length"], "0");
});

test("the host and framing headers stay ours", async () => {
  const headers = { Host: "evil.test", "content-length": 99, "Transfer-Encoding": "chunked", "Accept-Encoding": "br" };
  assertHas((await sent({ method: "POST", body: "hi", headers })).headers, {
    host: "a.test",
    "content-length": "2",
    "transfer-encoding": undefined,
    "accept-encoding": "identity",
  });
});

test("loose input with one meaning is read", async () => {
  const request = await sent({
    url: "  HTTP://a.test/x \n",
    method: " post ",
    timeout_ms: "5000",
    follow_redirects: "FALSE",
    save_path: null,
    headers: '{"X-Count": 3, "X-Flag": true, "X-None": null}',
    response_headers: "ETag, Date",
  });
  assertHas(request, { method: "POST", target: "/x" });
  assertHas(request.headers, { "x-count": "3", "x-flag": "true", "x-none": undefined });
});

test("an empty body is no body, with GET too", async () => {
  for (const body of ["", {}, null]) assert.is((await sent({ body })).headers["content-length"], undefined);
});

const REFUSED = [
  [{ url: null }, "InvalidInput", /"url" is required/],
  [{ url: {} }, "InvalidInput", /"url" must be a string/],
  [{ url: "a.test/x" }, "InvalidUrl", /not an http/],
  [{ url: "ftp://a.test/" }, "InvalidUrl", /not an http/],
  [{ url: "http://a.test:70000/" }, "InvalidPort", /70000/],
  [{ method: "TRACE" }, "InvalidMethod", /one of GET.*"TRACE"/],
  [{ timeout: 5 }, "InvalidInput", /Unknown field "timeout"/],
  [{ constructor: 5 }, "InvalidInput", /Unknown field "constructor"/],
  [{ timeout_ms: 0 }, "InvalidInput", /"timeout_ms" must be an integer from 1 to 120000/],
  [{ timeout_ms: "5s" }, "InvalidInput", /timeout_ms/],
  [{ timeout_ms: true }, "InvalidInput", /timeout_ms/],
  [{ max_body_bytes: 65536 }, "InvalidInput", /max_body_bytes/],
  [{ max_body_bytes: 1.5 }, "InvalidInput", /max_body_bytes/],
  [{ follow_redirects: "maybe" }, "InvalidInput", /follow_redirects/],
  [{ headers: ["a"] }, "InvalidInput", /"headers" must be an object/],
  [{ headers: { a: { b: 1 } } }, "InvalidInput", /"headers.a" must be a string/],
  [{ headers: { a: "1\r\nEvil: 2" } }, "InvalidInput", /line break/],
  [{ headers: { a: "1\n" } }, "InvalidInput", /line break/],
  [{ headers: { "a\n": "1" } }, "InvalidInput", /header name/],
  [{ headers: { "a b": "1" } }, "InvalidInput", /header name/],
  [{ headers: { a: "1", A: "2" } }, "InvalidInput", /twice/],
  [{ body: "x" }, "InvalidInput", /GET request cannot have a body/],
  [{ method: "HEAD", body: { a: 1 } }, "InvalidInput", /HEAD request cannot have a body/],
  [{ method: "POST", offset: 1 }, "InvalidInput", /only with GET/],
  [{ max_file_bytes: 1 }, "InvalidInput", /needs save_path/],
  [{ method: "HEAD", save_path: "a" }, "InvalidInput", /HEAD has no body/],
];

test("the rest is refused by name, before any traffic", async () => {
  for (const [input, code, error] of REFUSED) {
    const device = fakeDevice();
    assertHas(await device.request(input), { code, error, retryable: false, hint: /./, status: undefined });
    assert.equal([device.lookups, device.sockets], [[], []]);
    device.assertReleased();
  }
});

test("chosen response headers come lower-cased and joined, and others not at all", async () => {
  const wire = "HTTP/1.1 200 OK\r\nETag: x\r\nLink: a\r\nlink: b\r\n__proto__: p\r\nContent-Length: 0\r\n\r\n";
  const device = fakeDevice({ serve: () => wire });
  assert.is((await device.request()).headers, undefined);
  assert.equal((await device.request({ response_headers: ["LINK", "absent"] })).headers, { link: "a, b" });
  const { headers } = await device.request({ response_headers: ["*"] });
  assert.equal(Object.keys(headers), ["etag", "link", "__proto__", "content-length"]);
});

test("all headers stay within a bound, and the result says when some are left out", async () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`x-${index}`, "v"]));
  const device = fakeDevice({ serve: () => reply("", { "x-big": "b".repeat(5000), ...many }) });
  const result = await device.request({ response_headers: ["*"] });
  assert.is(Object.keys(result.headers).length, 32);
  assert.is(result.headers["x-big"], undefined);
  assert.is(result.headers_truncated, true);
});

test.run();
