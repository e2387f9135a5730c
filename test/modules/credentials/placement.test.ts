import { test } from "uvu";
import * as assert from "uvu/assert";
import { policyNotice } from "../../../modules/notice/notice";
import { redirect, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";
import { SECRET, signedDevice } from "./support";

const BEARER = `Bearer ${SECRET}`;
const ENCODED = encodeURIComponent(SECRET);
const sent = (device, name = "authorization") => device.requests.map((it) => it.headers[name]);

test("a secret goes as a bearer token, a named header or a query parameter, and is not in the result", async () => {
  const device = signedDevice([{}, { header: "X-Api-Key" }, { query: "key" }]);
  assertHas(await device.get({ url: "https://a.test/v1?q=1" }), { status: 200, url: "https://a.test/v1?q=1" });
  assertHas(device.requests[0].headers, { authorization: BEARER, "x-api-key": SECRET });
  assert.is(device.requests[0].target, `/v1?q=1&key=${ENCODED}`);
  device.assertReleased();
});

test("each hop is judged afresh: of a.test, b.test and a.test again, only a.test sees the secret", async () => {
  const hops = [redirect(302, "https://b.test/"), redirect(307, "https://a.test/back"), reply("ok")];
  const device = signedDevice([{}, { query: "key" }], { serve: () => hops.shift() });
  assertHas(await device.get(), { body: "ok", url: "https://a.test/back" });
  assert.equal(sent(device), [BEARER, undefined, BEARER]);
  assert.is(device.requests[1].target, "/");
});

test("the host is read as the allowlist reads it", async () => {
  for (const [host, url, signed] of [
    ["a.test", "https://api.A.test.:8443/", true],
    ["=a.test", "https://api.a.test/", false],
    ["a.test", "https://nota.test/", false],
    ["a.test", "https://a.test.b.test/", false],
    ["a.test", "http://a.test/", false],
    ["a.test", "http://a.test:443/", false],
    ["a.test:443", "https://a.test:8443/", false],
    ["https://a.test/v1/", "https://a.test/v1/x", true],
    ["https://a.test/v1/", "https://a.test/v10", false],
    ["https://a.test/v1/", "https://a.test/v1/..%2Fecho", false],
  ]) {
    const device = signedDevice([{ host }], { allow: "*" });
    await device.get({ url });
    assert.equal(sent(device), [signed ? BEARER : undefined], `${host} ${url}`);
  }
});

test("a local host gets the secret over http only when the owner has marked it", async () => {
  for (const http of [true, false]) {
    const device = signedDevice([{ host: "hub.lan", http }], { allow: "hub.lan", dns: { "hub.lan": ["10.0.0.2"] } });
    await device.get({ url: "http://hub.lan/" });
    assert.equal(sent(device), [http ? BEARER : undefined]);
  }
});

test("a credential does not allow its host", async () => {
  const device = signedDevice([{}], { allow: "b.test" });
  assertHas(await device.get(), { code: "DomainNotAllowed" });
  assert.is(device.sockets.length, 0);
});

test("the model's header or parameter of the same name is replaced, however it is spelled", async () => {
  const device = signedDevice([{ header: "X-Api-Key" }, { query: "api_key" }]);
  const url = "https://a.test/?API_KEY=1&a=1;%61pi%5Fkey=2&api.key[]=3&api_key%5B0%5D=4&api_key&b=api_key&api_keys=5";
  await device.get({ url, headers: { "x-API-key": "mine", X_Api_Key: "mine", Other: "kept" } });
  assert.is(device.requests[0].target, `/?a=1&b=api_key&api_keys=5&api_key=${ENCODED}`);
  assertHas(device.requests[0].headers, { "x-api-key": SECRET, x_api_key: undefined, other: "kept" });
});

test("of two credentials for one header the narrower is sent, in either order", async () => {
  const both = [{}, { host: "api.a.test", secret: "narrower-secret" }];
  for (const credentials of [both, [both[1], both[0]]]) {
    const device = signedDevice(credentials);
    await device.get({ url: "https://api.a.test/" });
    await device.get();
    assert.equal(sent(device), ["Bearer narrower-secret", BEARER]);
  }
});

test("the app's credential is sent only when the context names it, and is masked for every call", async () => {
  const device = signedDevice([{ app: "llm" }], { serve: () => reply(SECRET) });
  assertHas(await device.get({ credential: "llm" }), { code: "InvalidInput" });
  assertHas(await device.get(), { body: /^\*+$/ });
  await device.get({}, { credential: "other" });
  await device.get({ url: "https://b.test/" }, { credential: "llm" });
  await device.get({}, { credential: "llm" });
  assert.equal(sent(device), [undefined, undefined, undefined, BEARER]);
  assert.not.match(policyNotice(device.porthole), "Signed in");
});

test("a Range of bytes is refused on a signed request, since pieces of an echo could not be masked", async () => {
  const device = signedDevice();
  assertHas(await device.get({ headers: { range: "bytes=3-6" } }), { code: "InvalidInput", hint: /offset/ });
  assert.is(device.sockets.length, 0);
  assertHas(await device.get({ headers: { Range: "items=0-9" } }), { status: 200 });
  assertHas(await device.get({ url: "https://b.test/", headers: { Range: "bytes=3-6" } }), { status: 200 });
});

test("the notice names the signed-in hosts that can be reached, even when nothing is restricted", () => {
  const credentials = [{ host: "=a.test" }, { host: "c.test" }];
  assert.match(policyNotice(signedDevice(credentials).porthole), "send no key of your own: a.test. ");
  assert.match(policyNotice(signedDevice(credentials, { allow: "*" }).porthole), "own: a.test, *.c.test. ");
  assert.is(policyNotice(signedDevice([], { allow: "*" }).porthole), undefined);
});

test("an app that does not use credentials sends none", async () => {
  const device = fakeDevice({ serve: () => reply() });
  device.nvs.set("app", "http_cred_0", `host=a.test secret=${SECRET}`);
  await device.request({ url: "https://a.test/" });
  assert.equal(sent(device), [undefined]);
});

test.run();
