// The parsers outside modules/, whose tests need Node.
import * as assert from "uvu/assert";
import { listImage, plainImage } from "../../cli/listing";
import { parseCertificate, showName, subjectOf } from "../../hosts/moddable/tls/x509/certificate";
import { checkConstraints, checkHost, hostName } from "../../hosts/moddable/tls/x509/names";
import { Failure } from "../../modules/capability/failure";
import { decodeImage } from "../../nvs/decode";
import { encodeImage } from "../../nvs/encode";
import { ENTRY, ENTRY_BYTES, entryCrc, entryOffset, isBlank } from "../../nvs/format";
import { NvsImage } from "../../nvs/image";
import { stringValue } from "../../nvs/value";
import { predictableClient } from "./tls-client";
import tls from "./tls-sample.json";
import type { Target } from "./trial";

const certificates = tls.certificates.map((it) => new Uint8Array(Buffer.from(it, "base64")));
const [leaf, middle] = certificates.map((it) => parseCertificate(it));

/** Plays `bytes` to the client a record at a time, letting it finish its arithmetic in between. */
function replayServer(bytes) {
  const timers = new Set<() => void>();
  let tcp, ready, ending;
  const environment = {
    now: () => tls.now,
    startTimer: (_, callback) => (timers.add(callback), { close: () => timers.delete(callback) }),
    connect(options) {
      tcp = options;
      const read = (into) => (into.set(ready.subarray(0, into.length)), (ready = ready.subarray(into.length)));
      return { read, write() {}, close() {} };
    },
  };
  predictableClient(environment, tls.root, (error) => (ending = { error }));
  tcp.onWritable(1 << 20);
  for (let at = 0, end; at < bytes.length && !ending; at = end) {
    end = at + 5 + ((bytes[at + 3] << 8) | bytes[at + 4]);
    tcp.onReadable((ready = bytes.subarray(at, end)).length);
    for (const callback of timers) if (timers.delete(callback)) callback();
  }
  if (!ending) tcp.onError();
  assert.ok(ending && timers.size === 0, "the client outlived its connection");
  if (ending.error) throw ending.error;
}

const NVS_BYTES = 0x3000;
const NVS_ENTRIES = 16;

function nvsSample() {
  const image = new NvsImage(NVS_BYTES);
  image.set("app", "http_allowlist", stringValue("a.test,b.test,https://c.test/a/long/enough/path/"));
  image.set("app", "blob", { type: "blob", bytes: Buffer.alloc(40, 1) });
  image.set("wifi", "ssid", stringValue("é"));
  return encodeImage(image).subarray(0, entryOffset(NVS_ENTRIES));
}

const NVS_SAMPLE = nvsSample();
const NVS_HEADS = Array.from({ length: NVS_ENTRIES }, (_, index) => entryOffset(index)).filter((at) => {
  const entry = NVS_SAMPLE.subarray(at, at + ENTRY_BYTES);
  return !isBlank(entry) && entry.readUInt32LE(ENTRY.crc) === entryCrc(entry);
});

export const NODE_TARGETS: Record<string, Target> = {
  certificate: {
    samples: certificates,
    isBinary: true,
    refusals: ["TlsFailed"],
    // No signature is checked here, so that mutation reaches what only a signed certificate would.
    parse(bytes, random) {
      subjectOf(bytes);
      const certificate = parseCertificate(bytes);
      const host = hostName(random.pick(["a.test", "w.a.test", "10.0.0.1"]));
      showName(certificate.subject);
      checkConstraints(certificate, [leaf], host);
      checkConstraints(middle, [certificate], host);
      checkHost(certificate, host);
    },
  },
  tls: {
    samples: [Buffer.from(tls.received, "base64")],
    isBinary: true,
    // The client reports an exception that it did not expect as a connection that broke.
    refusals: (error) => error instanceof Failure && !error.message.includes("connection broke"),
    parse: replayServer,
  },
  nvs: {
    samples: [NVS_SAMPLE],
    isBinary: true,
    refusals: (error) => error.constructor === Error,
    parse(bytes, random) {
      const flash = Buffer.alloc(NVS_BYTES, 0xff);
      flash.set(bytes.subarray(0, NVS_BYTES));
      // With their checksums mended, mutated entries are believed.
      for (const at of random.below(4) ? NVS_HEADS : []) {
        flash.writeUInt32LE(entryCrc(flash.subarray(at, at + ENTRY_BYTES)), at + ENTRY.crc);
      }
      const { image, damage } = decodeImage(flash);
      listImage(image);
      if (damage.length > 0) throw new Error("damaged");
      assert.equal(plainImage(decodeImage(encodeImage(image)).image), plainImage(image), "a rewrite changed a key");
    },
  },
};
