// The inflate port against Node's zlib.
import { constants, deflateRawSync, deflateSync, gunzipSync, gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PLAIN_MEMORY } from "../../modules/base/memory/budget";
import { Pipe } from "../../modules/base/stage";
import { Inflater } from "../../modules/net/gzip/inflater";
import { Random } from "../fuzz/mutate";
import { patternBytes } from "../support/bytes";
import { BLOCK_KINDS } from "../support/deflate";

const random = new Random(5);
const words = Array.from({ length: 3000 }, () => random.below(36 ** 5).toString(36));
const prose = (count) => Buffer.from(Array.from({ length: count }, () => random.pick(words)).join(" "));

/** What is decoded, as Latin-1, or the failure's code. */
function decode(coding, bytes, readBytes, memory = PLAIN_MEMORY) {
  const [stage, input, output] = [new Inflater(coding, memory), new Pipe(), new Pipe()];
  let decoded = "";
  try {
    for (let at = 0; !input.isEnded; at += readBytes) {
      input.isEnded = at >= bytes.length;
      input.bytes = input.isEnded ? undefined : bytes.subarray(at, at + readBytes);
      for (let need; need !== "input"; decoded += Buffer.from(output.take() ?? []).toString("latin1")) {
        need = stage.step(input, output, { left: 1 + random.below(5000), wake() {} });
      }
    }
    return decoded;
  } catch (error) {
    return error.code;
  } finally {
    stage.close();
  }
}

test("every kind of block and framing is decoded, however the reads are split", () => {
  for (const plain of [Buffer.alloc(0), prose(40), prose(20_000), Buffer.alloc(70_000, 0xff), patternBytes(70_000)]) {
    const expected = Buffer.from(plain).toString("latin1");
    for (const kind of BLOCK_KINDS) {
      const readBytes = plain.length < 1000 ? 1 : random.pick([7, 1440]);
      for (const pack of [gzipSync, deflateSync, deflateRawSync]) {
        const decoded = decode(pack === gzipSync ? "gzip" : "deflate", pack(plain, kind), readBytes);
        assert.ok(decoded === expected, `${pack.name} of ${plain.length} bytes with ${JSON.stringify(kind)}`);
      }
    }
  }
});

test("a gzip body may have several members, and zeros after them, but nothing else", () => {
  const members = Buffer.concat([gzipSync("one "), gzipSync(""), gzipSync("two"), Buffer.alloc(9)]);
  assert.is(decode("gzip", members, 3), "one two");
  assert.is(decode("gzip", Buffer.concat([members, Buffer.from("x")]), 3), "RequestFailed");
});

test("a damaged stream is judged as zlib judges it, and never copies from before its start", () => {
  const samples = [gzipSync(prose(300)), gzipSync(prose(30), { strategy: constants.Z_FIXED })];
  for (let count = 0; count < 1500; count++) {
    const bytes = Buffer.from(random.pick(samples));
    for (let flips = 1 + random.below(3); flips; flips--) bytes[10 + random.below(100)] ^= 1 << random.below(8);
    let expected;
    try {
      expected = gunzipSync(bytes).toString("latin1");
    } catch {
      expected = "RequestFailed";
    }
    assert.is(decode("gzip", bytes, 64), expected, `case ${count}`);
  }
  const dictionary = Buffer.from("a secret in an earlier body");
  assert.is(decode("deflate", deflateRawSync(dictionary, { dictionary }), 64), "RequestFailed");
});

test("the whole window is taken before any output, and all of it is freed when the host runs out", () => {
  const held = new Set();
  const memoryOf = (blocks) => ({
    ...PLAIN_MEMORY,
    allocate: (bytes) => (held.size < blocks ? [...held.add(new Uint8Array(bytes))].at(-1) : undefined),
    free: (block) => assert.ok(held.delete(block)),
  });
  assert.is(decode("gzip", gzipSync("a".repeat(90_000)), 64, memoryOf(9)), "a".repeat(90_000));
  assert.is(decode("gzip", gzipSync("a"), 64, memoryOf(8)), "Busy");
  assert.is(held.size, 0);
});

test.run();
