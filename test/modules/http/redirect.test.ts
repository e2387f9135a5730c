import { test } from "uvu";
import * as assert from "uvu/assert";
import { redirect, reply, textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

/** Redirects `/` to `location`, and answers anything else. */
function redirecting(status, location, options?) {
  return fakeDevice({
    serve: ({ target }) => (target === "/" ? redirect(status, location) : reply("end")),
    ...options,
  });
}

test("relative locations are followed, and only the last body comes back", async () => {
  const routes = {
    "/a/b": redirect(302, "c?x=1", "one"),
    "/a/c?x=1": redirect(301, "../d", "two"),
    "/d": reply("three"),
  };
  const device = fakeDevice({ serve: ({ target }) => routes[target] });
  assertHas(await device.request({ url: "http://a.test/a/b" }), { status: 200, body: "three", url: "http://a.test/d" });
  device.assertReleased();
});

test("a long Location beside a long other header is followed byte for byte", async () => {
  for (const length of [1200, 4096]) {
    const location = `/signed?${"aB%2f~=&".repeat(512)}`.slice(0, length);
    const first = reply("", { "Content-Security-Policy": "p".repeat(4096), Location: location }, 302);
    const device = fakeDevice({ serve: ({ target }) => (target === "/" ? first : reply("end")) });
    assertHas(await device.request(), { body: "end" });
    assert.is(device.requests[1].target, location);
  }
});

test("a Location past the limit is refused, never cut", async () => {
  const device = redirecting(302, `/${"x".repeat(5000)}`);
  assertHas(await device.request(), { code: "RequestFailed", error: /location header of over 4096/ });
  assert.is(device.requests.length, 1);
});

test("303, and 301 or 302 after POST, become GET without body or body headers; the rest keep both", async () => {
  const table =
    "301 POST GET,302 POST GET,303 POST GET,303 PUT GET,302 PUT PUT,301 DELETE DELETE,307 POST POST,308 PATCH PATCH";
  for (const [status, method, next] of table.split(",").map((row) => row.split(" "))) {
    const device = redirecting(status, "/next");
    await device.request({ method, body: "hi", headers: { "Content-Type": "text/x", "X-Key": "k" } });
    const { headers, body, method: used } = device.requests[1];
    const expected = next === "GET" ? [next, "", undefined, undefined, "k"] : [next, "hi", "2", "text/x", "k"];
    assert.equal([used, textOf(body), headers["content-length"], headers["content-type"], headers["x-key"]], expected);
  }
});

test("HEAD stays HEAD after 303", async () => {
  const device = redirecting(303, "/next");
  await device.request({ method: "HEAD" });
  assert.is(device.requests[1].method, "HEAD");
});

test("a change of host, port or scheme drops the caller's headers but the harmless ones", async () => {
  const headers = { Authorization: "s", Cookie: "s", "X-Custom": "s", Accept: "text/x" };
  for (const location of ["http://b.test/x", "http://a.test:81/x", "https://a.test/x"]) {
    const device = redirecting(302, location, { allow: "a.test, b.test" });
    await device.request({ headers });
    const expected = { authorization: undefined, cookie: undefined, "x-custom": undefined, accept: "text/x" };
    assertHas(device.requests[1].headers, expected, location);
  }
});

test("an unlisted target is named, and neither resolved nor contacted", async () => {
  const device = redirecting(302, "http://a.test/x", { allow: "docs.a.test" });
  assertHas(await device.request({ url: "http://docs.a.test/" }), {
    code: "DomainNotAllowed",
    error: /^a\.test is not allowed/,
    hint: /Only the device's owner/,
    retryable: false,
    status: 302,
  });
  assert.equal([device.lookups, device.sockets.length], [["docs.a.test"], 1]);
  device.assertReleased();
});

test("a listed target that resolves to a private address is not contacted", async () => {
  const device = redirecting(302, "http://in.a.test/x", { dns: { "in.a.test": ["10.0.0.1"] } });
  assertHas(await device.request(), { code: "AddressNotAllowed" });
  assert.is(device.sockets.length, 1);
});

test("https never leads to http, and nothing leads to another scheme", async () => {
  const device = redirecting(302, "http://a.test/x");
  assertHas(await device.request({ url: "https://a.test/" }), { code: "RequestFailed", error: /drop encryption/ });
  assert.is(device.requests.length, 1);
  assertHas(await redirecting(302, "file:///etc/passwd").request(), { code: "InvalidUrl", status: 302 });
});

test("ten redirects are followed and an eleventh is not", async () => {
  const device = fakeDevice({
    serve: ({ target }) => (target === "/0" ? reply("end") : redirect(302, target.slice(1) - 1)),
  });
  assertHas(await device.request({ url: "http://a.test/10" }), { body: "end" });
  assertHas(await device.request({ url: "http://a.test/11" }), { code: "TooManyRedirects", status: 302 });
  device.assertReleased();
});

test("with follow_redirects off, the redirect is the result", async () => {
  const result = await redirecting(302, "/x").request({ follow_redirects: false, response_headers: ["location"] });
  assertHas(result, { status: 302, headers: { location: "/x" } });
});

test.run();
