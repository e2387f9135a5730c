// Limits and the audit on the real NVS and littlefs, with the power cut at each change to flash.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, provision, switchOffAll } from "./rig/device";
import { http, serve } from "./rig/servers";

test.after.each(switchOffAll);

async function auditOf(device) {
  const entries = [];
  for (let from = 0, page; (page = (await device.send({ command: "audit", from })).entries).length;) {
    entries.push(...page);
    from = page.at(-1).serial + 1;
  }
  return entries.map(({ path }) => path);
}

test("a power cut while a call is counted refills nothing, and a restart does not either", async () => {
  const device = await boot({ flash: await provision("--limits", "calls=2") });
  const requests = serve(device, () => reply("ok"));
  assertHas(await device.call("http_request", { url: http() }), { status: 200 });
  const cuts = await device.flash.powerCutsIn(() => device.call("http_request", { url: http() }));
  assert.is(requests.length, 2);
  device.switchOff();
  const seen = new Set();
  for (const { when, flash } of cuts) {
    const next = await boot({ flash });
    const { calls } = (await next.send({ command: "limits" })).limits[0].used;
    assert.ok(calls === 1 || calls === 2, `${calls} ${when}`);
    seen.add(calls);
    next.switchOff();
  }
  assert.is(seen.size, 2);
  const next = await boot({ flash: device.flash });
  assertHas(await next.call("http_request", { url: http() }), { code: "RateLimited", retryable: true });
  assert.equal(next.network.dialled, []);
});

test("a power cut while the audit is written leaves the old entries, and all of the new or none", async () => {
  const device = await boot();
  serve(device, () => reply("ok"));
  const paths = ["/0", "/1", "/2", "/3", "/4"];
  for (const path of paths) {
    await device.call("http_request", { url: http(path) });
    if (path === "/2") await auditOf(device);
  }
  const cuts = await device.flash.powerCutsIn(() => device.idle(31_000));
  device.switchOff();
  const seen = new Set();
  for (const { when, flash } of [...cuts, { when: "afterwards", flash: device.flash }]) {
    const next = await boot({ flash });
    await next.call("http_request", { url: "http://unlisted.test/next" });
    const found = await auditOf(next);
    assert.equal(found, [...paths.slice(0, found.length > 4 ? 5 : 3), "/next"], when);
    seen.add(found.length);
    next.switchOff();
  }
  assert.is(seen.size, 2);
});

test("the audit goes on when a model has filled the flash", async () => {
  const device = await boot();
  serve(device, ({ target }) => reply("x".repeat(Number(target.slice(1)))));
  await device.call("http_request", { url: http("/0") });
  await auditOf(device);
  let count = 1;
  for (let size = 1 << 19; size >= 2048; count++) {
    const input = { url: http(`/${size}`), save_path: `f${count}`, timeout_ms: 120_000 };
    const { code } = await device.call("http_request", input);
    assert.ok(!code || code === "NoSpace", code);
    if (code) size >>= 2;
  }
  assert.is((await auditOf(device)).length, count);
});

test.run();
