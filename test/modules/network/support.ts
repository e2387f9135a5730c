import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { reply } from "../../support/bytes";
import { fakeDevice } from "../../support/fake-device";

/** Stands in for SHA-256, which XS lacks. It too tells a lost, repeated or swapped byte. */
function fakeDigest() {
  let sum = 0;
  return {
    update: (bytes) => bytes.forEach((byte) => (sum = (Math.imul(sum, 31) + byte + 1) | 0)),
    finish: () => new Uint8Array(new Int32Array(8).fill(sum).buffer),
  };
}

export function checksumOf(bytes) {
  const digest = fakeDigest();
  digest.update(bytes);
  return Array.from(digest.finish(), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function networkDevice(options = {}) {
  const device = fakeDevice({ ports: { sha256: fakeDigest }, ...options });
  registerNetworkGroup(device.porthole);
  const download = (input = {}, context?) =>
    device.call("download", { url: "http://a.test/file", path: "file", ...input }, context);
  return Object.assign(device, { download });
}

/** The response of a server that honours `Range` and `If-Range`. */
export function rangeReply(request, file, headers = { ETag: '"v1"' }) {
  const from = Number(/\d+/.exec(request.headers.range ?? "")?.[0]);
  if (!from || !Object.values(headers).includes(request.headers["if-range"])) return reply(file, headers);
  if (from >= file.length) return reply("", {}, 416);
  const range = `bytes ${from}-${file.length - 1}/${file.length}`;
  return reply(file.subarray(from), { ...headers, "Content-Range": range }, 206);
}

/** Sends all but the last `lost` bytes, and hangs up. */
export function cutShort(peer, response, lost) {
  peer.send(response.subarray(0, response.length - lost));
  peer.end();
}

export function stored(device, path = "file") {
  const bytes = new Uint8Array(device.files.stat(path).size);
  const reader = device.files.open(path);
  reader.read(bytes);
  reader.close();
  return bytes;
}
