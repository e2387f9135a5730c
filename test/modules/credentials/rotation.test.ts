// A server that rotates refresh tokens takes each one once, so a new one that is not stored ends the sign-in for good.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, trickle } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { json, SECRETS, tokenServer } from "../../support/services";
import { signedDevice } from "./support";

const { CLIENT_ID, CLIENT_SECRET, REFRESH_TOKEN } = SECRETS;
const USER = {
  oauth: "https://b.test/token",
  client_id: CLIENT_ID,
  refresh_token: REFRESH_TOKEN,
  secret: CLIENT_SECRET,
};
const ACCESS = { access_token: "made-up-access" };

/** `answer(request, peer)` serves the token endpoint. */
function rotatingDevice(answer, options = {}) {
  const serve = (request, peer) => (request.target === "/token" ? answer(request, peer) : reply("ok"));
  const device = signedDevice([USER], { serve, ...options });
  const stored = () => / refresh_token=(\S+)/.exec(device.nvs.get("app", "http_cred_0"))[1];
  return Object.assign(device, { stored, begin: () => device.start({ url: "https://a.test/" }) });
}

function slowly(tokens, ms) {
  return (request, peer) => {
    const answer = tokens.answer(request);
    peer.after(ms, () => peer.send(answer));
  };
}

const INTERRUPTIONS = {
  "cancelling all calls": ({ registry }) => registry.cancel(),
  "closing Porthole": (porthole) => porthole.close(),
  "an empty allowlist": (porthole) => porthole.setAllowlist(""),
  "a phase without network": ({ policy }) => policy.phases.configure({ task: { run_network_policy: "no-network" } }),
};

for (const [name, interrupt] of Object.entries(INTERRUPTIONS)) {
  test(`${name} ends the call at once, but a renewal that has been sent is stored`, async () => {
    const tokens = tokenServer({ rotates: true });
    const device = rotatingDevice(slowly(tokens, 5000));
    const call = device.begin();
    await device.clock.advance(100);
    interrupt(device.porthole);
    assertHas(await device.clock.run(call), { code: /Cancelled|DomainNotAllowed/ });
    assert.is(device.stored(), REFRESH_TOKEN);
    await device.clock.advance(5000);
    assert.equal([device.stored(), tokens.issued, device.requests.length], [tokens.refreshToken, 1, 1]);
    assertHas(device.porthole.audit.entries().at(-1), { tool: "oauth", decision: "allowed", status: 200 });
    device.assertReleased();
  });

  test(`after ${name}, a renewal sends nothing that it had not sent`, async () => {
    const unsent = rotatingDevice(() => json(ACCESS), { accept: () => false });
    const refused = rotatingDevice(slowly(tokenServer({ takesBasic: false }), 500));
    const stale = rotatingDevice((_, peer) => peer.after(500, () => peer.end()));
    await stale.get({ url: "https://b.test/" });
    for (const device of [unsent, refused, stale]) {
      device.begin();
      await device.clock.advance(100);
      const sent = device.requests.length;
      interrupt(device.porthole);
      await device.clock.advance(1000);
      assert.is(device.requests.length, sent);
      device.assertReleased();
    }
  });
}

test("close resolves once the token is stored, or a minute after a request that gets no reply", async () => {
  const tokens = tokenServer({ rotates: true });
  for (const [answer, waitMs] of [
    [slowly(tokens, 5000), 5000],
    [() => {}, 60_000],
  ]) {
    const device = rotatingDevice(answer);
    device.begin();
    await device.clock.advance(100);
    await device.clock.run(device.porthole.close());
    assert.is(Math.round(device.ports.ticks() / 1000) * 1000, waitMs);
    assert.is(device.stored(), waitMs === 5000 ? tokens.refreshToken : REFRESH_TOKEN);
    assert.equal(device.held(), { sockets: 0, timers: 0, files: 0 });
  }
});

test("the time that a renewal waited for a connection is not taken from the time for its reply", async () => {
  const tokens = tokenServer({ rotates: true });
  const slow = slowly(tokens, 20_000);
  const serve = (request, peer) => (request.target === "/token" ? slow(request, peer) : undefined);
  const device = rotatingDevice(slow, { serve, limits: { activeCalls: 1 } });
  device.start({ url: "https://b.test/hang", timeout_ms: 55_000 });
  await device.clock.advance(100);
  device.begin();
  await device.clock.advance(80_000);
  assert.equal([tokens.issued, device.stored()], [1, tokens.refreshToken]);
});

test("a token that fills the NVS string is stored and sent, and a longer one fails with the cause from then on", async () => {
  const room = 3999 - rotatingDevice().nvs.get("app", "http_cred_0").length + REFRESH_TOKEN.length;
  const nextRefreshToken = (count) => `${count}/`.padEnd(count < 3 ? room : room + 1, "a");
  const tokens = tokenServer({ rotates: true, nextRefreshToken });
  const device = rotatingDevice(tokens.answer);
  for (const count of [1, 2]) {
    assertHas(await device.get(), { status: 200 });
    assert.is(device.stored(), nextRefreshToken(count));
    await device.clock.advance(3_600_000);
  }
  const error = new RegExp(`longer than the ${room} characters`);
  for (const count of [1, 2]) assertHas(await device.get(), { code: "SignInFailed", error, retryable: false }, count);
  assert.is(device.stored(), nextRefreshToken(2));
  device.assertReleased();
});

test("a new token is found after a long ID token, in a reply that comes byte by byte, and in one that breaks off", async () => {
  const refresh_token = "made-up-next";
  const nested = { user: { refresh_token: "made-up-other", list: [{}] } };
  for (const answer of [
    () => json({ ...ACCESS, id_token: "x".repeat(40_000), refresh_token }),
    (_, peer) => void trickle(peer, json({ ...ACCESS, refresh_token, ...nested }), 1),
    (_, peer) => {
      peer.send(json({ ...ACCESS, refresh_token, scope: "read" }).slice(0, -5));
      peer.end();
    },
  ]) {
    const device = rotatingDevice(answer);
    assertHas(await device.get(), { status: 200 });
    assert.is(device.stored(), refresh_token);
    device.assertReleased();
  }
});

test("a reply whose new token cannot be had or stored fails with the cause, and the old token stays", async () => {
  for (const [answer, error] of [
    [json({ ...ACCESS, refresh_token: "x".repeat(20_000) }), /longer than/],
    [json({ ...ACCESS, refresh_token: "made-up app=x" }), /holds a space/],
    [json({ ...ACCESS, id_token: "x".repeat(70_000), refresh_token: "made-up-next" }), /over 65536 bytes/],
    [reply('{"access_token":"made-up-access","refresh_token":"made-up-ne'), /broke off/],
  ]) {
    const device = rotatingDevice(() => answer);
    assertHas(await device.get(), { code: "SignInFailed", error });
    assert.is(device.stored(), REFRESH_TOKEN);
    device.assertReleased();
  }
});

test("a token that NVS refused fails every call until it is stored, which close tries too", async () => {
  const answers = [json({ ...ACCESS, refresh_token: "made-up-next" }), json(ACCESS)];
  const device = rotatingDevice(() => answers.shift());
  device.nvs.failWrites = true;
  while (answers.length) assertHas(await device.get(), { code: "SignInFailed", error: /not stored/ });
  device.nvs.failWrites = false;
  await device.porthole.close();
  assert.is(device.stored(), "made-up-next");
});

test.run();
