import { test } from "uvu";
import * as assert from "uvu/assert";
import { MAX_ATTEMPTS, MAX_FRUITLESS_ATTEMPTS, STALL_MS } from "../../../modules/groups/network/transfer";
import { chunk, concat, patternBytes, redirect, reply, sameBytes } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { checksumOf, cutShort, networkDevice, rangeReply, stored } from "./support";

const FILE = patternBytes(300);
const NEW = FILE.slice().reverse();
const TAG = { ETag: '"v1"' };
const DATED = { "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT", Date: "Tue, 02 Jan 2024 00:00:00 GMT" };
const REST = { ...TAG, "Content-Range": "bytes 100-299/300" };

const cutAt100 = (headers) => (_, peer) => cutShort(peer, reply(FILE, headers), 200);
const honest = (file, headers?) => (request) => rangeReply(request, file, headers);
const ranges = (device) => device.requests.map((it) => it.headers.range);

/** Answers each request with the next step, and with the last from then on. */
function scripted(...steps) {
  return networkDevice({ serve: (request, peer) => (steps.length > 1 ? steps.shift() : steps[0])(request, peer) });
}

async function assertSaves(device, file, label = "", context?) {
  assertHas(await device.download({}, context), { size: file.length, checksum: checksumOf(file) }, label);
  assert.ok(sameBytes(stored(device), file), label);
  device.assertReleased();
}

test("a transfer cut at any offset, the head included, ends with the right checksum", async () => {
  const file = FILE.subarray(0, 40);
  const response = reply(file, TAG);
  for (let lost = 1; lost <= response.length; lost++) {
    const device = scripted((_, peer) => cutShort(peer, response, lost), honest(file));
    await assertSaves(device, file, `${lost} lost`);
    assert.equal(ranges(device), [undefined, lost < 40 ? `bytes=${40 - lost}-` : undefined]);
  }
});

test("progress counts on across resumes", async () => {
  const cutAgain = (request, peer) => cutShort(peer, rangeReply(request, FILE), 50);
  const seen = [];
  const onProgress = (bytes, total) => seen.push(`${bytes}/${total}`);
  await assertSaves(scripted(cutAt100(TAG), cutAgain, honest(FILE)), FILE, "", { onProgress });
  assert.equal(seen, ["100/300", "250/300", "300/300"]);
});

test("a date serves as the validator, and a chunked body resumes too", async () => {
  const dated = scripted(cutAt100(DATED), honest(FILE, DATED));
  await assertSaves(dated, FILE);
  assertHas(dated.requests[1].headers, { range: "bytes=100-", "if-range": DATED["Last-Modified"] });
  const head = reply("", { ...TAG, "Content-Length": undefined, "Transfer-Encoding": "chunked" });
  for (const sent of [100, 300]) {
    const device = scripted((_, peer) => cutShort(peer, concat(head, chunk(FILE.subarray(0, sent))), 0), honest(FILE));
    await assertSaves(device, FILE);
    assert.is(ranges(device)[1], `bytes=${sent}-`);
  }
});

test("without a strong validator no range is asked for", async () => {
  for (const headers of [{}, { ETag: 'W/"v1"', ...DATED }, { ...DATED, Date: DATED["Last-Modified"] }]) {
    const device = scripted(cutAt100(headers), honest(NEW, headers));
    await assertSaves(device, NEW);
    assert.equal(ranges(device), [undefined, undefined]);
  }
});

test("two versions are never spliced, whatever the server makes of the range", async () => {
  const partial = (headers) => () => reply(NEW.subarray(100), { ...REST, ...headers }, 206);
  for (const [label, answer] of Object.entries({
    "ignores Range": () => reply(NEW, TAG),
    "has a new version": honest(NEW, { ETag: '"v2"' }),
    "ignores If-Range": partial({ ETag: '"v2"' }),
    "drops the tag": partial({ ETag: undefined }),
    "starts elsewhere": partial({ "Content-Range": "bytes 99-298/300" }),
    "has another length": partial({ "Content-Range": "bytes 100-299/301" }),
    "names no range": partial({ "Content-Range": undefined }),
    "sends too much": () => reply(NEW, REST, 206),
    "refuses the range": () => reply("", {}, 416),
  })) {
    await assertSaves(scripted(cutAt100(TAG), answer, honest(NEW)), NEW, label);
  }
  const elsewhere = scripted(cutAt100(TAG), () => redirect(302, "/other"), honest(NEW));
  await assertSaves(elsewhere, NEW, "redirects to a file with the same tag");
});

test("a range shorter than the rest is followed by another", async () => {
  const part = () => reply(FILE.subarray(100, 200), { ...TAG, "Content-Range": "bytes 100-199/300" }, 206);
  const device = scripted(cutAt100(TAG), part, honest(FILE));
  await assertSaves(device, FILE);
  assert.equal(ranges(device), [undefined, "bytes=100-", "bytes=200-"]);
});

test("the rest is asked of the final URL, and an expired one leads back to the first", async () => {
  const expired = () => reply("", {}, 403);
  const device = scripted(() => redirect(302, "/signed"), cutAt100(TAG), expired, honest(FILE));
  await assertSaves(device, FILE);
  assert.equal(device.requests.map((it) => it.target).join(), "/file,/signed,/signed,/file");
});

test("a link that falls silent, and then refuses connections for a while, is outlasted", async () => {
  const device = scripted((_, peer) => peer.send(reply(FILE, TAG).subarray(0, -200)), honest(FILE));
  const isDown = () => device.clock.time > 0 && device.clock.time < 2 * STALL_MS + 5000;
  device.accept = (peer) => !isDown() || (peer.end(new Error("EHOSTUNREACH")), false);
  await assertSaves(device, FILE);
  assert.equal(ranges(device), [undefined, "bytes=100-"]);
});

test("attempts are bounded, and a host that was never reached gets one", async () => {
  const stuck = scripted(cutAt100({}));
  assertHas(await stuck.download(), { code: "DownloadFailed", retryable: true, error: /100 of 300 bytes/ });
  assert.is(stuck.requests.length, 1 + MAX_FRUITLESS_ATTEMPTS);
  const trickle = scripted((request, peer) => cutShort(peer, rangeReply(request, FILE), 300 - trickle.requests.length));
  assertHas(await trickle.download(), { code: "DownloadFailed" });
  assert.is(trickle.requests.length, MAX_ATTEMPTS);
  const dead = networkDevice({ accept: (peer) => (peer.end(new Error("ECONNREFUSED")), false) });
  assertHas(await dead.download(), { code: "ConnectionFailed" });
  assert.is(dead.sockets.length, 1);
  for (const device of [stuck, trickle, dead]) {
    assert.equal([...device.files.list("")], []);
    device.assertReleased();
  }
});

test("a resume passes the policy again, and a pause can be cancelled", async () => {
  const revoked = scripted((request, peer) => {
    revoked.nvs.set("app", "http_allowlist", "b.test");
    cutAt100(TAG)(request, peer);
  });
  assertHas(await revoked.download(), { code: "DomainNotAllowed" });
  const cancelled = scripted(cutAt100({}));
  cancelled.clock.at(100, () => cancelled.porthole.registry.cancel());
  assertHas(await cancelled.download(), { code: "Cancelled" });
  assert.equal([revoked.requests.length, cancelled.clock.time], [1, 100]);
  cancelled.assertReleased();
});

test.run();
