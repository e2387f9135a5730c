import { test } from "uvu";
import * as assert from "uvu/assert";
import { useCredentials } from "../../../modules/credentials/credentials";
import { bytesOf, chunk, CHUNKED_HEAD, concat, patternBytes, reply, sameBytes, trickle } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { SECRET } from "../credentials/support";
import { checksumOf, cutShort, networkDevice, rangeReply, stored } from "./support";

const FILE = patternBytes(3000);
const OLD = bytesOf("old");
const serve = () => reply(FILE);

async function withOldFile(options) {
  const device = networkDevice({ ...options, serve: () => reply(OLD) });
  await device.download();
  return Object.assign(device, { serve: options.serve });
}

test("a download gives the path, size and checksum, and takes an expected checksum in any case", async () => {
  const device = networkDevice({ serve });
  const checksum = checksumOf(FILE);
  const result = await device.download({ path: "./a/b.bin", expected_checksum: checksum.toUpperCase() });
  assert.equal(result, { path: "a/b.bin", size: 3000, checksum, duration_ms: 0 });
  assert.ok(sameBytes(stored(device, "a/b.bin"), FILE));
  device.assertReleased();
});

test("an empty file is a file", async () => {
  const device = networkDevice({ serve: () => reply() });
  assertHas(await device.download(), { size: 0 });
  assert.is(stored(device).length, 0);
});

test("what can be refused before any traffic is", async () => {
  const device = await withOldFile({ serve });
  for (const [input, code] of [
    [{}, "DestinationExists"],
    [{ path: "file/under", overwrite: true }, "DestinationExists"],
    [{ path: "../file" }, "PathOutOfScope"],
    [{ path: "new", expected_checksum: "abc" }, "InvalidInput"],
    [{ path: "new", expected_checksum: "abc" }, "InvalidInput"],
  ])
    assertHas(await device.download(input), { code });
  assert.equal([device.lookups.length, device.requests.length], [1, 1]);
  assertHas(await device.download({ overwrite: true }), { size: 3000 });
});

test("each failure leaves the old file whole and nothing else behind", async () => {
  const unsized = () => concat(CHUNKED_HEAD, chunk(FILE), chunk(""));
  const headOnly = () => reply("", { "Content-Length": 1e6 });
  for (const [options, input, expected] of [
    [{ serve }, { expected_checksum: "0".repeat(64) }, { code: "ChecksumMismatch", retryable: false }],
    [{ serve: () => reply("no", {}, 404) }, {}, { code: "DownloadFailed", status: 404, retryable: false }],
    [{ serve: () => reply("no", {}, 503) }, {}, { code: "DownloadFailed", status: 503, retryable: true }],
    [{ serve: () => reply("part", {}, 206) }, {}, { code: "DownloadFailed", status: 206 }],
    [{ serve: () => reply("", {}, 204) }, {}, { code: "DownloadFailed", status: 204, error: /Nothing was saved/ }],
    [{ serve: () => reply("", {}, 205) }, {}, { code: "DownloadFailed", status: 205, error: /Nothing was saved/ }],
    [
      { serve: () => concat("HTTP/1.1 202 Accepted\r\nTransfer-Encoding: chunked\r\n\r\n", chunk("")) },
      {},
      { code: "DownloadFailed", status: 202 },
    ],
    [{ serve: () => "nonsense\r\n\r\n" }, {}, { code: "DownloadFailed" }],
    [{ serve: headOnly }, { max_file_bytes: 2999 }, { code: "DownloadFailed", error: /max_file_bytes/ }],
    [{ serve: unsized }, { max_file_bytes: 2999 }, { code: "DownloadFailed", error: /max_file_bytes/ }],
    [{ serve: headOnly, flashBytes: 2000 }, {}, { code: "NoSpace" }],
    [{ serve: unsized, flashBytes: 2000 }, {}, { code: "NoSpace" }],
    [{ serve: headOnly }, { timeout_ms: 50 }, { code: "Timeout" }],
  ]) {
    const device = await withOldFile(options);
    assertHas(await device.download({ overwrite: true, ...input }), expected);
    assert.is(device.requests.length, 2);
    assert.ok(sameBytes(stored(device), OLD));
    assert.equal([...device.files.list("")], ["file"]);
    device.assertReleased();
  }
});

test("a timeout gives the bytes so far, and a timeout_ms with which the download succeeds", async () => {
  const device = networkDevice({ serve: (_, peer) => trickle(peer, reply(FILE), 4000) });
  const result = await device.download({ timeout_ms: 5000 });
  assertHas(result, { code: "Timeout", hint: /^1000 of 3000 bytes/ });
  assertHas(await device.download({ timeout_ms: Number(/timeout_ms (\d+)/.exec(result.hint)[1]) }), { size: 3000 });
});

test("a file of exactly the cap is saved", async () => {
  assertHas(await networkDevice({ serve }).download({ max_file_bytes: 3000 }), { size: 3000 });
});

test("two calls to one path leave one whole file, and replace it only with overwrite", async () => {
  const files = { "/1": FILE, "/2": FILE.slice().reverse() };
  for (const overwrite of [false, true]) {
    const device = networkDevice({
      serve({ target }, peer) {
        const response = reply(files[target]);
        peer.send(response.subarray(0, 1500));
        peer.after(target === "/1" ? 10 : 20, () => peer.send(response.subarray(1500)));
      },
    });
    const start = (n) =>
      device.porthole.registry.call("download", { url: `http://a.test/${n}`, path: "file", overwrite });
    const [first, second] = await device.clock.run(Promise.all([start(1), start(2)]));
    assertHas(first, { checksum: checksumOf(FILE) });
    assertHas(second, overwrite ? { checksum: checksumOf(files["/2"]) } : { code: "DestinationExists" });
    assert.ok(sameBytes(stored(device), files[overwrite ? "/2" : "/1"]));
    assert.equal([...device.files.list("")], ["file"]);
  }
});

test("a signed download resumes, and is refused rather than altered if it holds a secret, wherever it is cut", async () => {
  const echo = concat(FILE.subarray(0, 1500), SECRET, FILE.subarray(1500));
  for (const file of [FILE, echo]) {
    for (const lost of [1400, 1505, 1517, 1600]) {
      const device = networkDevice({
        serve: (request, peer) =>
          device.requests.length > 1 ? rangeReply(request, file) : cutShort(peer, rangeReply(request, file), lost),
      });
      useCredentials(device.porthole).add({ host: "a.test", secret: SECRET });
      const result = await device.download({ url: "https://a.test/" });
      assertHas(result, file === FILE ? { checksum: checksumOf(FILE) } : { code: "DownloadFailed", error: /secrets/ });
      if (file === FILE)
        assertHas(device.requests[1].headers, { range: /^bytes=1/, authorization: `Bearer ${SECRET}` });
      else assert.equal([...device.files.list("")], []);
    }
  }
});

test("a host without SHA-256 says so", async () => {
  assertHas(await networkDevice({ ports: {} }).download(), { code: "DownloadFailed", error: /no SHA-256/ });
});

test.run();
