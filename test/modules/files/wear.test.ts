// How often failing saves write to the flash. test/chip/wear.test.ts counts the erases that come of that.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { useAuditLog } from "../../../modules/audit/log";
import { defineTool } from "../../../modules/groups/define-tool";
import { FORGIVE_MS, FREE_FAILURES, MAX_FAILURES, WEAR_KEY } from "../../../modules/files/wear";
import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { chunk, CHUNKED_HEAD, concat, patternBytes, redirect, reply, sameBytes } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const DATA = patternBytes(20_000);
const RETRIES = 30;
/** A digest of zeros, whatever the bytes. */
const sha256 = () => ({ update() {}, finish: () => new Uint8Array(32) });

const ANSWERS = {
  "/sized": () => reply(DATA),
  "/unsized": () => concat(CHUNKED_HEAD, chunk(DATA), chunk("")),
  "/small": () => concat(CHUNKED_HEAD, chunk("small"), chunk("")),
  "/empty": () => reply("", {}, 204),
  "/broken": (peer) => (peer.send(reply(DATA).subarray(0, 3000)), peer.end()),
  "/stalled": () => reply(DATA).subarray(0, 3000),
  "/moved": () => redirect(302, "/broken"),
};

const KEEP = defineTool({
  name: "keep",
  description: "d",
  input: { type: "object", properties: { url: { type: "string" } } },
  run: async ({ url }, { fetch, files }) => files.write("new", (await fetch(url)).body),
});

/** Like a chip's, its flash cannot tell its free space. With `isFull`, 10,000 bytes are free. */
function counting({ isFull = false, serve = ({ target }, peer) => ANSWERS[target](peer), ports = {} } = {}) {
  const device = fakeDevice({ serve, flashBytes: isFull ? 40_000 : Infinity, ports: { sha256, ...ports } });
  const { files, porthole } = device;
  const create = files.create.bind(files);
  registerNetworkGroup(porthole);
  porthole.addTool(KEEP);
  files.knowsFreeBytes = false;
  files.put("a/big", new Uint8Array(30_000));
  files.create = (path) => (counted.written++, create(path));
  const counted = Object.assign(device, {
    /** How many files have been begun. */
    written: 0,
    save: (target, input = {}) => device.request({ url: `http://a.test${target}`, save_path: "new", ...input }),
    download: (target, input = {}) => device.call("download", { url: `http://a.test${target}`, path: "new", ...input }),
    keep: (target) => device.call("keep", { url: `http://a.test${target}` }),
  });
  return counted;
}

async function retry(attempt, times = RETRIES) {
  let result;
  while (times--) result = await attempt();
  return result;
}

const ON_A_FULL_FLASH = {
  "save_path with a length": (device) => device.save("/sized"),
  "save_path without a length": (device) => device.save("/unsized"),
  "a POST": (device) => device.save("/unsized", { method: "POST" }),
  download: (device) => device.download("/unsized"),
  "an app's tool": (device) => device.keep("/unsized"),
};

for (const [name, attempt] of Object.entries(ON_A_FULL_FLASH)) {
  test(`${name} stops writing to a full flash, and succeeds once a file has been deleted`, async () => {
    const device = counting({ isFull: true });
    assertHas(await retry(() => attempt(device)), { code: "NoSpace" });
    assert.is(device.written, FREE_FAILURES);
    assertHas(await device.save("/small", { save_path: "small" }), { saved_bytes: 5 });
    device.files.remove("a/big");
    assertHas(await attempt(device), { code: undefined });
    assert.ok(sameBytes(device.files.bytes("new"), DATA));
    device.assertReleased();
  });
}

for (const [name, code, attempt] of [
  ["a body that breaks off", "RequestFailed", (device) => device.save("/broken")],
  ["a body that stalls", "Timeout", (device) => device.save("/stalled")],
  ["a download that starts over", "DownloadFailed", (device) => device.download("/broken")],
  [
    "a wrong checksum",
    "ChecksumMismatch",
    (device) => device.download("/sized", { expected_checksum: "1".repeat(64) }),
  ],
  ["a download that is too large", "DownloadFailed", (device) => device.download("/unsized", { max_file_bytes: 9000 })],
]) {
  test(`${name} stops being written, keeps its own failure, and stands in no good save's way`, async () => {
    const device = counting();
    assertHas(await retry(() => attempt(device), 12), { code });
    assert.is(device.written, FREE_FAILURES);
    assertHas(await device.save("/unsized", { save_path: "saved" }), { saved_bytes: DATA.length });
    assertHas(await device.download("/sized"), { size: DATA.length });
    for (const path of ["saved", "new"]) assert.ok(sameBytes(device.files.bytes(path), DATA));
    device.assertReleased();
  });
}

test("a reply with nothing to save writes nothing and is no failure", async () => {
  const device = counting();
  await retry(() => device.save("/empty"));
  assert.equal([device.written, device.nvs.get("app", WEAR_KEY)], [0, undefined]);
});

test("a body that fails only when it is written has to wait, while a smaller one is saved", async () => {
  let isTrial = true;
  const serve = ({ target }, peer) => {
    if (target !== "/fickle") return ANSWERS[target](peer);
    isTrial = device.written >= FREE_FAILURES && !isTrial;
    return ANSWERS[isTrial ? "/sized" : "/broken"](peer);
  };
  const device = counting({ serve });
  const result = await retry(() => device.save("/fickle"));
  assertHas(result, { code: "RateLimited", retryable: true });
  assert.ok(device.written < MAX_FAILURES, `${device.written} files`);
  assertHas(await device.save("/small"), { saved_bytes: 5 });
  await device.clock.advance(result.retry_after_ms);
  assertHas(await device.save("/sized"), { saved_bytes: DATA.length });
});

test("a POST is never sent twice, and one that keeps breaking off has to wait", async () => {
  const device = counting();
  assertHas(await retry(() => device.save("/broken", { method: "POST" })), { code: "RateLimited", retryable: false });
  assert.is(device.requests.length, RETRIES);
  assert.ok(device.written <= MAX_FAILURES, `${device.written} files`);
});

test("a loop gets one more write in each period, and successes earn it none", async () => {
  const device = counting();
  const loop = () => retry(() => device.save("/broken"), 10);
  await loop();
  for (let period = 1; period <= 3; period++) {
    await device.clock.advance(FORGIVE_MS);
    await device.save("/small");
    await loop();
    assert.is(device.written, FREE_FAILURES + 2 * period);
  }
});

test("a restart forgives nothing, and a time that a wrong clock stored is ignored", async () => {
  const first = counting();
  await retry(() => first.save("/broken"), FREE_FAILURES);
  const stored = first.nvs.get("app", WEAR_KEY);
  for (const [record, written] of [
    [stored, 0],
    [`${2 * Number(stored)}`, 1],
    ["damaged", 1],
  ]) {
    const next = counting();
    next.nvs.set("app", WEAR_KEY, record);
    await next.save("/broken");
    assert.is(next.written, written, record);
  }
});

test("on a computer's disk every save is written", async () => {
  const device = counting({ ports: { hasDisk: true } });
  await retry(() => device.save("/broken"));
  assert.equal([device.written, device.nvs.get("app", WEAR_KEY)], [RETRIES, undefined]);
});

test("the audit counts a loop's redirects, attempts and failures without writing each", async () => {
  const device = counting();
  const log = useAuditLog(device.porthole);
  const loop = () => retry(() => device.download("/moved").then(() => device.clock.advance(60_000)), 5);
  await loop();
  const { written } = device;
  await loop();
  assert.is(device.written, written);
  await device.clock.advance(6 * 3_600_000);
  assert.is(device.written, written + 1);
  const { entries } = log.read();
  assert.is(
    entries.reduce((sum, { count = 1 }) => sum + count, 0),
    device.requests.length,
  );
  assert.ok(entries.length <= 6, `${entries.length} entries`);
  device.assertReleased();
});

test("an agent's requests to its model between the failing saves are counted too, and stored with the next other entry", async () => {
  const device = counting();
  const log = useAuditLog(device.porthole);
  const ask = () => device.clock.run(device.porthole.fetch("http://a.test/small").then((it) => it.text()));
  const loop = (times) =>
    retry(async () => {
      await ask();
      await device.save("/broken");
      await device.clock.advance(30_000);
    }, times);
  await loop(15);
  const { written } = device;
  await loop(100);
  assert.is(device.written, written);

  for (let asked = 0; asked < 9; asked++) await ask();
  await device.request({ url: "http://a.test/small" });
  await device.clock.advance(30_000);
  assert.is(device.written, written + 1);
  const entries = [];
  for (let page; (page = log.read(entries.length).entries).length;) entries.push(...page);
  const countOf = (caller) => entries.reduce((sum, it) => sum + (it.caller === caller ? (it.count ?? 1) : 0), 0);
  assert.equal([countOf("app"), countOf("model")], [124, 116]);
  assertHas(entries.at(-1), { caller: "model", path: "/small", count: undefined });
});

test("a new failure reaches the audit's flash in the usual time, while another is only being counted", async () => {
  const device = counting({ serve: () => reply("ok") });
  useAuditLog(device.porthole);
  for (const [host, written] of [
    ["b.test", 2],
    ["b.test", 2],
    ["c.test", 3],
  ]) {
    await device.request({ url: `http://${host}/` });
    await device.clock.advance(30_000);
    // The first write also sets the log's spare space aside.
    assert.is(device.written, written, host);
  }
});

test.run();
