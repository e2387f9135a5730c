import { test } from "uvu";
import * as assert from "uvu/assert";
import { useLimits } from "../../../modules/limits/limits";
import { redirect, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { json, SECRETS, tokenServer } from "../../support/services";
import { signedDevice } from "./support";

const CLIENT = { oauth: "https://b.test/token", client_id: SECRETS.CLIENT_ID, secret: SECRETS.CLIENT_SECRET };
const USER = { ...CLIENT, refresh_token: SECRETS.REFRESH_TOKEN };

/** Its API echoes the request's token. */
function oauthDevice(credential = USER, tokens = tokenServer(), options = {}) {
  const api = (request) => reply(request.headers.authorization, {}, tokens.accepts(request) ? 200 : 401);
  const serve = (request) => (request.target === "/token" ? tokens.answer(request) : api(request));
  return Object.assign(signedDevice([credential], { serve, ...options }), { tokens });
}

test("a token is fetched once for calls that start together, is masked, and is renewed before it expires", async () => {
  const device = oauthDevice({ ...CLIENT, scope: "read,a/b" });
  const results = await device.clock.run(Promise.all([1, 2, 3].map(() => device.start({ url: "https://a.test/" }))));
  for (const result of results) assertHas(result, { status: 200, body: /^Bearer \*+$/ });
  assert.equal(device.tokens.forms, [{ grant_type: "client_credentials", scope: "read a/b" }]);
  await device.clock.advance(3_500_000);
  await device.get();
  assert.is(device.tokens.issued, 1);
  await device.clock.advance(40_000);
  assertHas(await device.get(), { status: 200 });
  assert.equal([device.tokens.issued, device.requests.length], [2, 7]);
  device.assertReleased();
});

test("after a 401 the token is renewed and a POST sent again, with one approval and on one TLS connection", async () => {
  let approvals = 0;
  const device = oauthDevice(USER, tokenServer(), { approve: () => ++approvals > 0, limits: { activeCalls: 1 } });
  await device.get();
  device.tokens.accessToken = undefined;
  assertHas(await device.get({ method: "POST", body: "hello" }), { status: 200 });
  assert.equal([approvals, device.tokens.issued, device.requests.at(-1).body.length], [1, 2, 5]);
  device.assertReleased();
});

test("a host that always answers 401 gets one new token a minute", async () => {
  const device = oauthDevice(USER, Object.assign(tokenServer(), { accepts: () => false }));
  for (let count = 0; count < 5; count++) assertHas(await device.get(), { status: 401, body: /^Bearer \*+$/ });
  assert.is(device.tokens.issued, 2);
  await device.clock.advance(60_000);
  await device.get();
  assert.is(device.tokens.issued, 3);
});

/** Its API answers 403 to a token that it does not accept, and to any token under /admin. */
function forbiddingDevice(headers = {}) {
  const tokens = tokenServer();
  const isAllowed = (request) => tokens.accepts(request) && !request.target.startsWith("/admin");
  const api = (request) => reply("", headers, isAllowed(request) ? 200 : 403);
  const serve = (request) => (request.target === "/token" ? tokens.answer(request) : api(request));
  return oauthDevice(USER, tokens, { serve });
}

test("each time that a token expires with a 403, it is renewed once, also for calls that start together", async () => {
  const device = forbiddingDevice();
  await device.get();
  for (const issued of [2, 3]) {
    device.tokens.accessToken = undefined;
    const calls = [1, 2, 3].map(() => device.start({ url: "https://a.test/" }));
    for (const result of await device.clock.run(Promise.all(calls))) assertHas(result, { status: 200 });
    assert.is(device.tokens.issued, issued);
  }
  device.assertReleased();
});

test("a write that gets 403 is sent again only with an Idempotency-Key, and the next call has a new token", async () => {
  const device = forbiddingDevice();
  const post = (headers = {}) => device.get({ method: "POST", body: "hello", headers });
  await device.get();
  device.tokens.accessToken = undefined;
  assertHas(await post(), { status: 403 });
  assert.is(device.requests.length, 3);
  assertHas(await post(), { status: 200 });
  device.tokens.accessToken = undefined;
  assertHas(await post({ "Idempotency-Key": "k" }), { status: 200 });
});

test("a forbidden resource costs one new token, others one a minute, and a rate limit none", async () => {
  const device = forbiddingDevice();
  const admin = async (query = "") =>
    assertHas(await device.get({ url: `https://a.test/admin${query}` }), { status: 403 });
  for (let count = 0; count < 5; count++) {
    await device.clock.advance(120_000);
    await admin();
    assertHas(await device.get(), { status: 200 });
  }
  assert.is(device.tokens.issued, 2);
  for (const page of [1, 2, 3]) await admin(`?page=${page}`);
  assert.is(device.tokens.issued, 3);
  await device.clock.advance(60_000);
  device.tokens.accessToken = undefined;
  assertHas(await device.get(), { status: 200 });

  const limited = forbiddingDevice({ "Retry-After": "60" });
  await limited.get({ url: "https://a.test/admin" });
  assert.is(limited.tokens.issued, 1);
});

test("a public client names itself in the form, and its refresh token is rotated, masked and not listed", async () => {
  const tokens = tokenServer({ rotates: true, isPublic: true });
  const serve = (request) => (request.target === "/token" ? tokens.answer(request) : reply(tokens.refreshToken));
  const device = oauthDevice({ ...USER, secret: undefined }, tokens, { serve });
  const { oauth, client_id, refresh_token } = USER;
  assertHas(await device.get(), { body: /^\*+$/ });
  assert.equal(tokens.forms, [{ grant_type: "refresh_token", refresh_token, client_id }]);
  assert.is(device.requests[0].headers.authorization, undefined);
  await device.clock.advance(3_600_000);
  assertHas(await device.get(), { status: 200 });
  const text = `host=a.test oauth=${oauth} client_id=${client_id} refresh_token=1//made-up-refresh-2`;
  assert.is(device.nvs.get("app", "http_cred_0"), text);
  assert.equal(device.store.list(), [
    { key: "http_cred_0", host: "a.test", oauth, client_id, refresh_token: "********" },
  ]);
});

test("resource and audience are sent with either grant", async () => {
  const target = { resource: "https://a.test/v1?a=b&c", audience: "urn:a,b" };
  for (const credential of [CLIENT, USER]) {
    const device = oauthDevice({ ...credential, ...target });
    assertHas(await device.get(), { status: 200 });
    assertHas(device.tokens.forms[0], target);
  }
});

test("a stored secret that holds the name of a newer field is still that secret", async () => {
  const secret = "made-up audience=x";
  const device = oauthDevice(USER, tokenServer({ secret }));
  device.nvs.set("app", "http_cred_0", `host=a.test oauth=${USER.oauth} client_id=${USER.client_id} secret=${secret}`);
  assertHas(await device.get(), { status: 200 });
});

test("a token reply in form encoding is read, whatever its type and however it is split", async () => {
  const access = `made-up/access+${"x".repeat(1500)}=`;
  const fields = `scope=a+b&access_token=${encodeURIComponent(access)}&flag&token_type=Bearer&expires_in=600`;
  const wire = reply(`${fields}&refresh_token=made-up%2Fnext+1\r\n`, { "Content-Type": "text/html" });
  for (const size of [1, 2, 5000]) {
    function serve({ target, headers }, peer) {
      if (target !== "/token") return reply("", {}, headers.authorization === `Bearer ${access}` ? 200 : 400);
      for (let at = 0; at < wire.length; at += size) peer.send(wire.subarray(at, at + size));
    }
    const device = oauthDevice(USER, tokenServer(), { serve });
    assertHas(await device.get(), { status: 200 });
    assert.match(device.nvs.get("app", "http_cred_0"), " refresh_token=made-up/next+1 ");
    await device.clock.advance(600_000);
    await device.get();
    assert.is(device.requests.length, 4);
    device.assertReleased();
  }
});

test("a refresh token that a form reply breaks off in is not stored", async () => {
  function serve(_request, peer) {
    peer.send(reply("access_token=made-up-access&refresh_token=made-up-next").subarray(0, -2));
    peer.end();
  }
  const device = oauthDevice(USER, tokenServer(), { serve });
  assertHas(await device.get(), { code: "SignInFailed" });
  assert.match(device.nvs.get("app", "http_cred_0"), SECRETS.REFRESH_TOKEN);
});

test("a server that wants the secret in the form gets it there, on the API's own host too", async () => {
  const device = oauthDevice({ ...USER, oauth: "https://a.test/token" }, tokenServer({ takesBasic: false }));
  assertHas(await device.get(), { status: 200 });
  assert.is(device.requests[1].headers.authorization, undefined);
});

test("the token's request passes the gate, but not the model's layer or limits, and follows no redirect", async () => {
  const device = oauthDevice();
  const { porthole } = device;
  porthole.setAllowlist("a.test");
  assertHas(await device.get(), { code: "SignInFailed", retryable: false, error: /DomainNotAllowed/ });
  assert.is(device.requests.length, 0);
  porthole.setAllowlist("a.test, b.test");
  useLimits(porthole).set("calls=1 writes=0");
  assertHas(await device.get({}, { layer: porthole.policy.device.child("narrow", { allowed: ["a.test"] }) }), {
    status: 200,
  });

  const moved = oauthDevice(USER, tokenServer(), { serve: () => redirect(307, "https://a.test/elsewhere") });
  assertHas(await moved.get(), { code: "SignInFailed", error: /307/ });
  assert.is(moved.requests.length, 1);
});

test("a token endpoint among the app's hosts is reached for tokens alone, and no failure names it to the model", async () => {
  let isUp = false;
  const device = oauthDevice(USER, tokenServer(), {
    accept: (peer) => isUp || (peer.after(1, () => peer.end()), false),
  });
  const { porthole } = device;
  assertHas(await device.get(), { code: "SignInFailed", error: /Could not connect to b\.test/ });
  porthole.setAllowlist("a.test");
  porthole.policy.setAppHosts("b.test");
  const failure = await device.get();
  assertHas(failure, { code: "SignInFailed", error: /ConnectionFailed/, retryable: true });
  assert.not.match(JSON.stringify(failure), "b.test");
  assertHas(porthole.audit.entries().at(-1), { tool: "oauth", host: "b.test", code: "ConnectionFailed" });
  isUp = true;
  assertHas(await device.get(), { status: 200 });
  assertHas(await device.get({ url: CLIENT.oauth }), { code: "DomainNotAllowed" });
});

test("a refusal or a reply with no usable token says so, and shows no secret", async () => {
  for (const [answer, error, retryable = false] of [
    [json({ error: "invalid_grant", error_description: SECRETS.REFRESH_TOKEN }, 400), /400 \(invalid_grant\)\.$/],
    [json({ error: SECRETS.CLIENT_SECRET }, 403), /403\.$/],
    [reply("<html>", {}, 503), /503/, true],
    [reply("error=bad_refresh_token&error_description=No"), /200 \(bad_refresh_token\)\.$/],
    [reply("Not here"), /no bearer token/],
    [reply("<html>"), /no bearer token/],
    [json({ access_token: "made-up\r\nX: 1" }), /no bearer token/],
    [json({ access_token: "made-up-mac", token_type: "mac" }), /no bearer token/],
    [json({ access_token: "x".repeat(20_000) }), /no bearer token/],
  ]) {
    const device = oauthDevice(USER, tokenServer(), { serve: () => answer });
    const result = await device.get();
    assertHas(result, { code: "SignInFailed", error, retryable });
    assert.not.match(
      JSON.stringify([result, device.events, device.porthole.audit.entries(), device.store.list()]),
      /made-up-(client|refresh)/,
    );
    device.assertReleased();
  }
});

test("a rotated refresh token is in NVS before the access token is used, and works after a power cut", async () => {
  const tokens = tokenServer({ rotates: true, padding: "x".repeat(2000) });
  let atFirstUse;
  const serve = (request) =>
    request.target === "/token"
      ? tokens.answer(request)
      : ((atFirstUse = new Map(device.nvs.items)), reply(tokens.refreshToken));
  const device = oauthDevice(USER, tokens, { serve });
  assertHas(await device.get(), { body: /^\*+$/ });
  await device.get();
  assert.is(tokens.issued, 1);
  const next = oauthDevice(USER, tokens);
  next.nvs.items = atFirstUse;
  assertHas(await next.get(), { status: 200 });
});

test("a rotated refresh token outlives the model's timeout, and an NVS that fails for a while", async () => {
  const tokens = tokenServer({ rotates: true });
  const serve = (request, peer) => {
    if (request.target !== "/token") return reply("ok");
    const answer = tokens.answer(request);
    peer.after(500, () => peer.send(answer));
  };
  const device = oauthDevice(USER, tokens, { serve });
  const stored = () => device.nvs.get("app", "http_cred_0");
  assertHas(await device.get({ timeout_ms: 100 }), { code: "Timeout", error: /a token/ });
  await device.clock.advance(3_600_000);
  assert.match(stored(), "refresh-1 ");
  device.nvs.failWrites = true;
  assertHas(await device.get(), { code: "SignInFailed", error: /not stored/, retryable: true });
  device.nvs.failWrites = false;
  assertHas(await device.get(), { status: 200 });
  assert.match(stored(), ` refresh_token=${tokens.refreshToken} `);
});

test("a token is not used for the credential that replaces its own", async () => {
  const device = oauthDevice();
  await device.get();
  device.store.add({ host: "a.test", ...USER, refresh_token: "someone-elses" });
  assertHas(await device.get(), { code: "SignInFailed" });
});

test("OAuth's fields are checked when they are stored", () => {
  const { store } = signedDevice([]);
  for (const [fields, message] of [
    [{ oauth: "http://b.test/token" }, /https/],
    [{ oauth: "b.test\\" }, /whole URL/],
    [{ client_id: undefined }, /client_id/],
    [{ scope: "a b" }, /no space/],
    [{ oauth: undefined }, /go with oauth/],
    [{ resource: "a b" }, /no space/],
    [{ audience: "" }, /1 to 512/],
    [{ secret: undefined, refresh_token: undefined }, /a secret, or a refresh_token/],
    [{ secret: "" }, /8 to 2048/],
    [{ secret: "made-up audience=x" }, /last field/],
    [{ header: "X-Key" }, /only one of/],
    [{ refresh_token: "r".repeat(2048), secret: "s".repeat(2048) }, /3999/],
  ]) {
    assert.throws(() => store.add({ host: "a.test", ...USER, ...fields }), message);
  }
  const fields = `host=a.test oauth=${USER.oauth} client_id=a refresh_token=made-up-token`;
  assert.throws(() => store.add(`secret=made-up-client ${fields}`), /ends with secret=/);
  assert.throws(() => store.add(`${fields} made-up-client`), /NAME=VALUE/);
});

test.run();
