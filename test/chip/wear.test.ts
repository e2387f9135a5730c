// What a model's retry loop costs the flash, on the real littlefs and NVS, with the audit log's writes.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { FORGIVE_MS } from "../../modules/files/wear";
import { chunk, CHUNKED_HEAD, concat, reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, type Device, switchOffAll } from "./rig/device";
import { Flash } from "./rig/flash";
import { http, serve } from "./rig/servers";

const SECTOR_LIFE = 100_000;
const HOUR_MS = 3_600_000;
const TEN_YEARS_MS = 3652.5 * 24 * HOUR_MS;
const STARTED_AT = Date.now();
const OPENING_RETRIES = 12;
const RAPID_RETRIES = 20;
const PERIODS = 4;
const RETRIES_IN_PERIOD = 3;
/** After this the audit log has written what it had. */
const AUDIT_DELAY_MS = 31_000;
const TOO_LARGE = 100_000;
/** Fits what `nearlyFull` leaves, and takes most of it. */
const FITS = 12_000;

function answer({ target }, socket) {
  const [, kind, size] = target.split("/");
  const body = new Uint8Array(Number(size));
  if (kind === "unsized") return concat(CHUNKED_HEAD, chunk(body), chunk(""));
  if (kind === "sized") return reply(body);
  socket[kind === "broken" ? "end" : "write"](reply(body).subarray(0, -1));
}

const save = (device: Device, path: string, input = {}) =>
  device.call("http_request", { url: http(path), save_path: "new", timeout_ms: 120_000, ...input });

async function bootAfter(ms: number, flash: Flash) {
  const device = await boot({ flash, prepare: (network) => (network.bootTimeMs = STARTED_AT + ms) });
  serve(device, answer);
  return device;
}

let filled: Buffer | undefined;

/** A flash with a few sectors free, which is where erases crowd the most. Deleting `f0` frees 256 KB. */
async function nearlyFull() {
  if (!filled) {
    const device = await boot();
    serve(device, answer);
    await save(device, `/sized/${FITS + 8192}`, { save_path: "room" });
    await device.idle(AUDIT_DELAY_MS);
    for (let size = 1 << 18, count = 0; size >= 4096; count++) {
      if ((await save(device, `/sized/${size}`, { save_path: `f${count}` })).code) size >>= 2;
    }
    await device.call("delete_file", { path: "room" });
    await device.idle(AUDIT_DELAY_MS);
    filled = device.flash.image;
    device.switchOff();
  }
  return new Flash(Buffer.from(filled));
}

/** The most erases that any one sector gets during `work`. */
async function erasesIn(flash: Flash, work: () => Promise<unknown>) {
  const before = flash.erases.slice();
  await work();
  return Math.max(...flash.erases.map((count, sector) => count - before[sector]));
}

const LOOPS = [
  ["too large, with a length", "NoSpace", (device) => save(device, `/sized/${TOO_LARGE}`)],
  ["too large, without a length", "NoSpace", (device) => save(device, `/unsized/${TOO_LARGE}`)],
  ["a body that breaks off", "RequestFailed", (device) => save(device, `/broken/${FITS}`)],
  ["a body that times out", "Timeout", (device) => save(device, `/stalled/${FITS}`, { timeout_ms: 2000 })],
  [
    "a download that starts over",
    "DownloadFailed",
    (device) => device.call("download", { url: http(`/broken/${FITS}`), path: "new" }),
  ],
] as const;

test.after.each(switchOffAll);

for (const [name, code, attempt] of LOOPS) {
  test(`retrying a save wears out no sector in ten years: ${name}`, async () => {
    const flash = await nearlyFull();
    // By then the failures of filling it have been forgiven.
    let atMs = 24 * HOUR_MS;
    let device = await bootAfter(atMs, flash);
    const codes = new Set();
    const uptime = async () => (await device.send({ command: "status" })).uptime_ms;
    async function retry(times: number) {
      while (times--) codes.add((await attempt(device)).code);
    }

    const opening = await erasesIn(flash, () => retry(OPENING_RETRIES).then(() => device.idle(AUDIT_DELAY_MS)));
    const rapidAt = await uptime();
    let rapidMs;
    const rapid = await erasesIn(flash, async () => {
      await retry(RAPID_RETRIES);
      rapidMs = (await uptime()) - rapidAt;
      await device.idle(AUDIT_DELAY_MS);
    });
    console.log(`figure: ${name}: ${opening} erases of a sector at first, then ${rapid} in ${rapidMs} ms`);
    // So the rate of the retries does not matter, and a few in each period can stand for any number.
    assert.is(rapid, 0);

    // Hours take too long to emulate, so the device restarts with a later clock. That costs the audit a further write.
    atMs += await uptime();
    const steady = await erasesIn(flash, async () => {
      for (let period = 0; period < PERIODS; period++) {
        device.switchOff();
        device = await bootAfter((atMs += FORGIVE_MS), flash);
        await retry(RETRIES_IN_PERIOD);
        await device.idle(AUDIT_DELAY_MS);
      }
    });
    const inTenYears = opening + Math.ceil((steady * TEN_YEARS_MS) / (PERIODS * FORGIVE_MS));
    console.log(`figure: ${name}: ${steady} in ${PERIODS} periods, which is ${inTenYears} in ten years`);
    assert.ok(steady > 0 && inTenYears < SECTOR_LIFE, `${inTenYears} erases`);
    assert.equal([...codes], [code]);

    assertHas(await save(device, "/unsized/3000"), { saved_bytes: 3000 });
    await device.call("delete_file", { path: "f0" });
    assertHas(await save(device, `/unsized/${TOO_LARGE}`), { saved_bytes: TOO_LARGE });
  });
}

test.run();
