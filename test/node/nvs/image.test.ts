import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeImage } from "../../../nvs/decode";
import { encodeImage } from "../../../nvs/encode";
import * as nvs from "../../../nvs/format";
import { NvsImage } from "../../../nvs/image";
import { integerValue, stringValue } from "../../../nvs/value";
import { anyBytes, anyImage, anyNumber, encryptedSample, fixture, flatten, imageOf, keysOf, SAMPLES } from "./support";

const { empty, erased } = nvs.ENTRY_STATE;

function withStates(bytes, state, ...indexes) {
  for (const index of indexes) nvs.setEntryState(bytes, index, state);
  return bytes;
}

function editEntry(page, index, edit) {
  const entry = page.subarray(nvs.entryOffset(index), nvs.entryOffset(index + 1));
  edit(entry);
  entry.writeUInt32LE(nvs.entryCrc(entry), nvs.ENTRY.crc);
  return page;
}

/** `app/k` in entries 1 and 2, then again in entries 3 to 5. */
const NEW_TEXT = "new".repeat(20);
const rewritten = () => editEntry(imageOf({ k: "old", x: NEW_TEXT }), 3, (entry) => entry.write("k", nvs.ENTRY.key));

for (const name of SAMPLES) {
  test(`the generator's ${name} image is written back byte for byte`, () => {
    const bytes = fixture(`${name}.bin`);
    assert.ok(encodeImage(decodeImage(bytes).image).equals(bytes));
  });
}

for (const version of [1, 2] as const) {
  test(`any keys come back from a version ${version} image, in order and bit for bit`, () => {
    const anyValue = fc.oneof(anyNumber(), anyBytes("string", 3999), anyBytes("blob", version === 1 ? 4000 : 9000));
    const property = fc.property(anyImage(anyValue, version), (image) => {
      const decoded = decodeImage(encodeImage(image));
      assert.equal([decoded.damage, decoded.leftovers, decoded.image.version], [[], [], version]);
      assert.equal(decoded.image.records(), image.records());
    });
    fc.assert(property, { seed: 4, numRuns: 40 });
  });
}

test("a blob comes back wherever on a page it starts and ends", () => {
  for (let filler = 3800; filler < 4000; filler += 32) {
    for (const length of [0, 1, 32, 33, 96, 4000, 4001]) {
      const image = decodeImage(imageOf({ filler: "x".repeat(filler) })).image;
      image.set("app", "blob", { type: "blob", bytes: Buffer.alloc(length, "abc") });
      assert.equal(keysOf(encodeImage(image)), flatten(image));
    }
  }
});

test("a partition that a device has filled to its last entry can be written back", () => {
  const strings = { a: "a".repeat(124 * 32 - 1), b: "b".repeat(125 * 32 - 1) };
  assert.equal(keysOf(imageOf(strings, 0x3000)), { "app/a": strings.a, "app/b": strings.b });
  assert.throws(
    () => imageOf({ ...strings, c: "" }, 0x3000),
    /too small: it has 0x3000 bytes and its keys need 0x4000/,
  );
});

test("what NVS cannot hold is refused", () => {
  const image = new NvsImage();
  assert.throws(() => image.set("app", "sixteen_chars_ky", stringValue("")), /1 to 15 bytes/);
  assert.throws(() => image.set("", "k", stringValue("")), /cannot be an NVS namespace/);
  assert.throws(() => image.set("app", "k", stringValue("é".repeat(2000))), /4000 bytes; an NVS string holds 3999/);
  assert.throws(() => stringValue("a\0b"), /NUL/);
  assert.throws(() => integerValue("i8", 128n), /-128 to 127/);
  for (let count = 0; count < 255; count++) image.declare(`n${count}`);
  assert.throws(() => encodeImage(image), /254 namespaces/);
});

test("erased flash is an image with no keys", () => {
  assert.equal(keysOf(Buffer.alloc(0x6000, 0xff)), {});
});

test("pages are read by their sequence number, not their place", () => {
  const bytes = imageOf({ k: "old", filler: "x".repeat(3860), x: "new" });
  editEntry(bytes.subarray(0x1000), 0, (entry) => entry.write("k", nvs.ENTRY.key));
  const swapped = Buffer.concat([bytes.subarray(0x1000), bytes.subarray(0, 0x1000)]);
  assert.is(keysOf(swapped)["app/k"], "new");
});

test("an erased value is gone, and one that was not yet erased gives way to the later one", () => {
  assert.equal(keysOf(withStates(rewritten(), erased, 3, 4, 5)), { "app/k": "old" });
  assert.equal(keysOf(withStates(rewritten(), erased, 1, 2)), { "app/k": NEW_TEXT });
  assert.equal(keysOf(withStates(rewritten(), erased, 2)), { "app/k": NEW_TEXT });
  assert.equal(keysOf(rewritten()), { "app/k": NEW_TEXT });
});

test("of two values of different types, the later counts and the older is reported", () => {
  const bytes = editEntry(rewritten(), 3, (entry) => (entry[nvs.ENTRY.type] = nvs.TYPE_CODE.wholeBlob));
  assert.is(decodeImage(bytes).image.get("app", "k").type, "blob");
  assert.equal(decodeImage(bytes).leftovers, ['an older "k" has another type']);
});

test("a half-written value is reported, and the old one stands", () => {
  for (const unmarked of [[3, 4, 5], [4, 5], [5]]) {
    const bytes = withStates(rewritten(), empty, ...unmarked);
    assert.equal(keysOf(bytes), { "app/k": "old" });
    assert.match(decodeImage(bytes).leftovers[0], /half-written/);
  }
});

test("a page whose header was being written holds nothing, so nothing is lost", () => {
  const bytes = imageOf({ k: "v" });
  bytes.copy(bytes, 0x1000, 0, 16);
  assert.equal(keysOf(bytes), { "app/k": "v" });
  assert.equal(decodeImage(bytes).leftovers, ["the header of page 1 is half-written"]);
});

test("after a power cut during garbage collection, we read what ESP-IDF reads", () => {
  const { image, damage } = decodeImage(fixture("power-cut.bin"));
  const lines = image.items().map(({ namespace, key, value: { type, bytes } }) => {
    return `${namespace}/${key}=${type === "u32" ? bytes.readUInt32LE() : bytes}`;
  });
  assert.equal(damage, []);
  assert.equal(lines.sort(), fixture("power-cut.txt").toString().trim().split("\n").sort());
});

test("a gap before later entries is damage, not a power cut", () => {
  assert.match(decodeImage(withStates(imageOf({ a: "1", b: "2" }), empty, 2)).damage[0], /"a" .* has lost an entry/);
});

test("a key that we cannot carry over is damage", () => {
  const damageAfter = (index, edit) => decodeImage(editEntry(imageOf({ a: "1" }), index, edit)).damage.join();
  assert.match(
    damageAfter(1, (entry) => entry.fill(9, 0, 1)),
    /"a" is in no namespace/,
  );
  assert.match(
    damageAfter(1, (entry) => entry.fill(200, 2, 3)),
    /entry 1 cannot be read/,
  );
  assert.match(
    damageAfter(1, (entry) => entry.set([0x77, 1], 1)),
    /unknown type 0x77/,
  );
  const chunkless = fixture("mixed.bin").fill(0xff, 0, 0x1000);
  assert.is(decodeImage(chunkless).image.get("app", "big_blob"), undefined);
});

test("bytes that are not plain NVS are refused, with the reason", () => {
  const newer = fixture("allowlist.bin");
  newer[nvs.PAGE.version] = 0xfd;
  newer.writeUInt32LE(nvs.pageCrc(newer), nvs.PAGE.crc);
  assert.throws(() => decodeImage(newer), /newer than version 2/);
  assert.throws(() => decodeImage(encryptedSample()), /encrypted/);
  assert.throws(() => decodeImage(Buffer.alloc(0x6000)), /not an NVS image/);
  assert.throws(() => decodeImage(Buffer.alloc(0)), /not an NVS image/);
  assert.throws(() => decodeImage(fixture("mixed.bin").subarray(0, 5000)), /cut short/);
});

test("damage never yields a wrong value, and outside the state table never loses a key unnoticed", () => {
  const anyFault = fc.tuple(fc.oneof(fc.nat(0x1fff), fc.nat(400)), fc.integer({ min: 1, max: 255 }));
  const property = fc.property(
    fc.constantFrom("mixed.bin", "mixed-v1.bin"),
    fc.array(anyFault, { minLength: 1, maxLength: 4 }),
    (name, faults) => {
      const bytes = fixture(name);
      const right = keysOf(fixture(name));
      for (const [at, bits] of faults) bytes[at] ^= bits;
      let decoded;
      try {
        decoded = decodeImage(bytes);
      } catch (error) {
        return assert.match(error.message, /damaged throughout/);
      }
      const read = flatten(decoded.image);
      for (const key of Object.keys(read)) assert.is(read[key], right[key]);
      // The state table has no checksum: "erased" by a fault looks like "erased" by the firmware.
      const inStateTable = faults.some(([at]) => at % 0x1000 >= 32 && at % 0x1000 < 64);
      if (decoded.damage.length === 0 && !inStateTable) assert.equal(read, right);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 400 });
});

test.run();
