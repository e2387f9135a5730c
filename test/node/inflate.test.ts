import { constants, deflateRawSync, deflateSync, gzipSync, inflateRawSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../fuzz/mutate";
import { hasCompiler, traceCases } from "../fuzz/native/program";
import { INFLATE } from "../fuzz/native/targets";
import { concat, patternBytes } from "../support/bytes";
import { skipped } from "../support/engine";

const DONE = 100;
const KINDS = [{ level: 0 }, { level: 1 }, { level: 9 }, { strategy: constants.Z_FIXED }];

/** What inflate.c writes for a whole stream of `length` bytes. The sums are those of zlib's own trailers. */
function traceOf(length, plain) {
  const digest = plain.reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
  const crc = gzipSync(plain).subarray(-8).readUint32LE();
  const adler = deflateSync(plain).subarray(-4).readUint32BE();
  return [DONE, length, plain.length, digest, crc, adler].join(" ");
}

if (!hasCompiler()) skipped("the device's inflate against zlib", "there is no C compiler");
else {
  test("the device's inflate gives zlib's bytes and sums, and leaves what follows a stream", () => {
    const random = new Random(1);
    const prose = Array.from({ length: 9000 }, () => random.below(2000).toString(36)).join(" ");
    const plains = [Buffer.alloc(0), Buffer.from(prose), Buffer.alloc(60_000, 0xff), patternBytes(60_000)];
    const streams = plains.flatMap((plain) => KINDS.map((kind) => deflateRawSync(plain, kind)));
    const cases = streams.flatMap((stream) =>
      [0, 3, 16, 255].map((waiting) => ({ stream, head: Uint8Array.of(random.below(256), waiting) })),
    );
    const traces = traceCases(
      INFLATE,
      cases.map(({ head, stream }) => concat(head, stream, "after")),
    );
    cases.forEach(({ stream }, at) =>
      assert.is(traces[at], traceOf(stream.length, inflateRawSync(stream)), `case ${at}`),
    );
  });
}

test.run();
