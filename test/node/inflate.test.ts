import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../fuzz/mutate";
import { hasCompiler, traceCases } from "../fuzz/native/program";
import { INFLATE } from "../fuzz/native/targets";
import { concat, patternBytes } from "../support/bytes";
import { BLOCK_KINDS, summary } from "../support/deflate";
import { skipped } from "../support/engine";

const DONE = 100;

/** What inflate.c writes for a whole stream of `length` bytes. The sums are those of zlib's own trailers. */
function traceOf(length, plain) {
  const crc = gzipSync(plain).subarray(-8).readUint32LE();
  const adler = deflateSync(plain).subarray(-4).readUint32BE();
  return [DONE, length, summary(plain), crc, adler].join(" ");
}

if (!hasCompiler()) skipped("the device's inflate against zlib", "there is no C compiler");
else {
  test("the device's inflate gives zlib's bytes and sums, and leaves what follows a stream", () => {
    const random = new Random(1);
    const prose = Array.from({ length: 9000 }, () => random.below(2000).toString(36)).join(" ");
    const plains = [Buffer.alloc(0), Buffer.from(prose), Buffer.alloc(60_000, 0xff), patternBytes(60_000)];
    const streams = plains.flatMap((plain) =>
      BLOCK_KINDS.map((kind) => ({ plain, stream: deflateRawSync(plain, kind) })),
    );
    const cases = streams.flatMap(({ plain, stream }) => {
      const expected = traceOf(stream.length, plain);
      return [0, 3, 16, 255].map((waiting) => ({
        input: concat(Uint8Array.of(random.below(256), waiting), stream, "after"),
        expected,
      }));
    });
    const traces = traceCases(
      INFLATE,
      cases.map(({ input }) => input),
    );
    cases.forEach(({ expected }, at) => assert.is(traces[at], expected, `case ${at}`));
  });
}

test.run();
