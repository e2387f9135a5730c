import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { policyNotice } from "../../../modules/notice/notice";
import { redirect, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { signedDevice } from "./support";

const TOKEN = "123456:Qz7-made_up-Kx9PqRs";
const IN_PATH = [{ path: "TOKEN", secret: TOKEN }];

/** Calls, and asserts that nothing said about the call holds the start of the token. */
async function discreetly(device, tool, input) {
  const steps = [];
  const result = await device.call(tool, input, { onStep: (text) => steps.push(text) });
  assert.not.match(JSON.stringify([result, steps, device.events, device.porthole.audit.entries()]), /12345|Qz7/);
  return result;
}

test("the name becomes the secret on the wire alone, for its host alone, and the notice gives it", async () => {
  const device = signedDevice(IN_PATH, { serve: ({ target }) => reply(target) });
  for (const name of ["{TOKEN}", "%7BTOKEN%7D"]) {
    const result = await discreetly(device, "http_request", { url: `https://a.test/bot${name}/x` });
    assertHas(result, { url: "https://a.test/bot%7BTOKEN%7D/x", body: `/bot${"*".repeat(TOKEN.length)}/x` });
    assertHas(device.requests.pop(), { target: `/bot${TOKEN}/x` });
  }
  for (const url of ["https://b.test/{TOKEN}", "http://a.test/{TOKEN}", "https://a.test/?{TOKEN}", "https://a.test/"]) {
    await device.get({ url });
    assert.not.match(device.requests.pop().head, /Qz7|authorization/i);
  }
  assert.match(policyNotice(device.porthole), /path for \*\.a\.test, write \{TOKEN\}/);
});

test("a secret cannot change what the rest of the URL means", async () => {
  const device = signedDevice([{ path: "P", secret: "T0/B0/a b?c#$&%" }]);
  await device.get({ url: "https://a.test/{P}/{P}?q" });
  assert.is(device.requests[0].target, "/T0/B0/a%20b%3Fc%23%24%26%25/%7BP%7D?q");
});

test("a redirect that repeats the secret keeps it on its host, and loses it for another", async () => {
  const hops = [redirect(302, `/file/bot${TOKEN}/y`), redirect(302, `https://b.test/${TOKEN}`), reply("ok")];
  const device = signedDevice(IN_PATH, { serve: () => hops.shift() });
  await discreetly(device, "http_request", { url: "https://a.test/bot{TOKEN}/x" });
  assert.equal(
    device.requests.map(({ target }) => target),
    [`/bot${TOKEN}/x`, `/file/bot${TOKEN}/y`, "/%7BTOKEN%7D"],
  );
});

test("a stored secret that a caller writes in a URL is sent, and shown nowhere, not even cut short", async () => {
  const asked = [];
  const device = signedDevice([{ secret: TOKEN }], { approve: ({ url }) => !!asked.push(url) });
  registerWebFetchGroup(device.porthole);
  device.porthole.policy.setBlocklist("https://a.test/no/");
  await discreetly(device, "http_request", { url: `https://a.test/bot${TOKEN}/x?k=${TOKEN}`, method: "POST" });
  assert.match(device.requests[0].target, TOKEN);
  assert.not.match(asked[0], "Qz7");
  for (const padding of [0, 40, 50, 55, 60].map((count) => "p".repeat(count))) {
    for (const start of [
      "https://a.test/",
      "https://a.test/no/",
      "https://c.test/",
      "ftp://a.test/",
      "https://a.test:x/",
    ]) {
      await discreetly(device, "web_fetch", { url: `${start}${padding}${TOKEN}/a.js` });
      await discreetly(device, "web_fetch", { url: `${start}${padding}${TOKEN}` });
    }
  }
  const response = await device.clock.run(device.porthole.fetch(`https://a.test/${TOKEN}`));
  assert.not.match(response.url + JSON.stringify(device.porthole.audit.entries()), "Qz7");
});

test("a secret of 2,048 characters is sent and masked, and all credentials together are bounded", async () => {
  const secret = "Ab3-".repeat(511) + "end!";
  const device = signedDevice([{ secret }], { serve: ({ headers }) => reply(`${headers.authorization}.`) });
  assertHas(await device.get(), { body: `Bearer ${"*".repeat(2048)}.` });
  assert.is(device.requests[0].headers.authorization, `Bearer ${secret}`);
  for (const host of ["b.test", "c.test"]) device.store.add({ host, secret });
  assert.throws(() => device.store.add({ host: "d.test", secret }), /all together 8192/);
});

test.run();
