// The parsers outside modules/, whose tests need Node.
import * as assert from "uvu/assert";
import { listImage, plainImage } from "../../cli/listing";
import { decodeImage } from "../../nvs/decode";
import { encodeImage } from "../../nvs/encode";
import { ENTRY, ENTRY_BYTES, entryCrc, entryOffset, isBlank } from "../../nvs/format";
import { NvsImage } from "../../nvs/image";
import { stringValue } from "../../nvs/value";
import type { Target } from "./trial";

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
