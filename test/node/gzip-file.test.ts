// Saving a gzip file that the server labels `Content-Encoding: gzip`.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerNetworkGroup } from "../../modules/groups/cap_network";
import { Inflater } from "../../modules/net/gzip/inflater";
import { SECRET, signedDevice, STARS } from "../modules/credentials/support";
import { stored } from "../modules/network/support";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";

const CSV = "day,level\n1,21\n";
const PACKED = gzipSync(CSV);
const URL_OF_FILE = "https://a.test/log.csv.gz";
const ports = {
  inflate: (coding) => new Inflater(coding, { allocate: (bytes) => new Uint8Array(bytes), free() {} }),
  sha256() {
    const hash = createHash("sha256");
    return { update: (bytes) => void hash.update(bytes), finish: () => hash.digest() };
  },
};

function gzipDevice(body, { type = "text/csv", status = 200, credentials = [], size = 1400 } = {}) {
  const wire = reply(body, { "Content-Type": type, "Content-Encoding": "gzip" }, status);
  function serve(_request, peer) {
    for (let at = 0; at < wire.length; at += size) peer.send(wire.subarray(at, at + size));
  }
  const device = signedDevice(credentials, { ports, serve });
  registerNetworkGroup(device.porthole);
  return device;
}

/** Both tools store exactly `file`, and `download` finds its checksum. */
async function assertSaves(device, url, path, file) {
  const expected_checksum = createHash("sha256").update(file).digest("hex");
  assertHas(await device.call("download", { url, path, expected_checksum }), { size: file.length });
  assertHas(await device.get({ url, save_path: `again/${path}` }), { saved_bytes: file.length, truncated: false });
  for (const name of [path, `again/${path}`]) assert.ok(Buffer.from(file).equals(stored(device, name)), name);
  device.assertReleased();
}

test("a gzip file, known by its URL, its path or its type, is saved as sent", async () => {
  for (const [url, path, type] of [
    [URL_OF_FILE, "log"],
    ["https://a.test/all.TGZ?v=2", "log"],
    ["https://a.test/export", "log.csv.gz"],
    ["https://a.test/export", "log", "application/x-gzip"],
  ]) {
    await assertSaves(gzipDevice(PACKED, { type }), url, path, PACKED);
  }
});

test("whatever its size, members or padding, and however it is split, with a mask and without", async () => {
  const noise = createHash("shake256", { outputLength: 200_000 }).digest();
  for (const credentials of [[], [{}]]) {
    for (const [file, size] of [
      [PACKED, 1],
      [gzipSync(""), 7],
      [gzipSync(noise), 1400],
      [gzipSync(Buffer.alloc(300_000, "a")), 1400],
      [Buffer.concat([PACKED, PACKED, Buffer.alloc(10_240)]), 1400],
    ]) {
      await assertSaves(gzipDevice(file, { credentials, size }), URL_OF_FILE, "a.gz", file);
    }
  }
});

test("a gzip file that the server compressed again loses that one layer", async () => {
  for (const credentials of [[], [{}]]) {
    for (const size of [1, 1400]) {
      await assertSaves(gzipDevice(gzipSync(PACKED), { credentials, size }), URL_OF_FILE, "a.gz", PACKED);
    }
  }
});

test("any other file, an error's body and a body that is returned are unpacked", async () => {
  await assertSaves(gzipDevice(PACKED), "https://a.test/log.csv", "log.csv", Buffer.from(CSV));
  assertHas(await gzipDevice(PACKED).get({ url: URL_OF_FILE }), { body: CSV });
  assertHas(await gzipDevice(PACKED, { status: 404 }).get({ url: URL_OF_FILE, save_path: "a.gz" }), { body: CSV });
});

test("a gzip file that is damaged, is endless padding or holds a secret is not saved", async () => {
  const echo = gzipSync(`${CSV.repeat(900)}key ${SECRET}`);
  for (const [file, error] of [
    [PACKED.subarray(0, -2), /cut short/],
    [Buffer.concat([PACKED, Buffer.alloc(80_000)]), /no content/],
    [echo, /secrets/],
  ]) {
    const device = gzipDevice(file, { credentials: [{}] });
    assertHas(await device.get({ save_path: "a.gz" }), { error });
    assertHas(await device.call("download", { url: URL_OF_FILE, path: "a.gz" }), { error });
    assert.not.ok(device.files.stat("a.gz"));
    device.assertReleased();
  }
  assertHas(await gzipDevice(gzipSync(SECRET), { credentials: [{}] }).get({ url: URL_OF_FILE }), { body: STARS });
});

test("max_file_bytes cuts the bytes as sent, unless that could hide a part of a secret", async () => {
  const input = { save_path: "a.gz", max_file_bytes: 20 };
  const device = gzipDevice(PACKED);
  assertHas(await device.get(input), { saved_bytes: 20, truncated: true });
  assert.ok(PACKED.subarray(0, 20).equals(stored(device, "a.gz")));
  const signed = gzipDevice(PACKED, { credentials: [{}] });
  assertHas(await signed.get(input), { code: "InvalidInput", error: /max_file_bytes/ });
  assertHas(await signed.get({ ...input, max_file_bytes: PACKED.length }), { truncated: false });
});

test.run();
