// The device's inflate port against Node's zlib.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { constants, deflateRawSync, deflateSync, gunzipSync, gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildApp } from "../../simulator/engines/moddable/build";
import { ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { Random } from "../fuzz/mutate";
import { patternBytes } from "../support/bytes";
import { BLOCK_KINDS, summary } from "../support/deflate";
import { scratchFolder } from "../support/loopback";

const random = new Random(5);
const words = Array.from({ length: 3000 }, () => random.below(36 ** 5).toString(36));
const prose = (count) => Buffer.from(Array.from({ length: count }, () => random.pick(words)).join(" "));

/** Each case is `[coding, bytes, bytes a read, what has to come]`. */
async function check(cases) {
  const home = scratchFolder();
  const flash = join(home, ".porthole-mcsim/flash");
  const nameOf = ([coding, , step], index) => `${index}-${coding}-${step}`;
  mkdirSync(flash, { recursive: true });
  cases.forEach((it, index) => writeFileSync(join(flash, nameOf(it, index)), it[1]));
  const manifest = join(__dirname, "inflate-app/manifest.json");
  const { binary } = await buildApp({ manifest, creation: ESP32_CREATION });
  const { lines, abort } = await runMcsim(binary, { home, until: (line) => line === "=", timeoutMs: 120_000 });
  assert.is(abort, undefined);
  assert.equal(lines.slice(0, -1).sort(), cases.map((it, index) => `${nameOf(it, index)}: ${it[3]}`).sort());
}

test("every kind of block and framing is decoded, however the reads are split", async () => {
  const cases = [];
  for (const plain of [Buffer.alloc(0), prose(40), prose(20_000), Buffer.alloc(70_000), patternBytes(70_000)]) {
    for (const kind of BLOCK_KINDS) {
      const step = plain.length < 1000 ? 1 : random.pick([7, 1440]);
      cases.push(["gzip", gzipSync(plain, kind), step, summary(plain)]);
      cases.push(["deflate", random.pick([deflateSync, deflateRawSync])(plain, kind), step, summary(plain)]);
    }
  }
  const members = Buffer.concat([gzipSync("one "), gzipSync(""), gzipSync("two"), Buffer.alloc(9)]);
  await check([...cases, ["gzip", members, 3, summary(Buffer.from("one two"))]]);
});

test("a damaged stream is judged as zlib judges it, and never copies from before its start", async () => {
  const samples = [gzipSync(prose(300)), gzipSync(prose(30), { strategy: constants.Z_FIXED })];
  const cases = Array.from({ length: 1500 }, () => {
    const bytes = Buffer.from(random.pick(samples));
    for (let flips = 1 + random.below(3); flips; flips--) bytes[10 + random.below(100)] ^= 1 << random.below(8);
    try {
      return ["gzip", bytes, 64, summary(gunzipSync(bytes))];
    } catch {
      return ["gzip", bytes, 64, "RequestFailed"];
    }
  });
  const dictionary = Buffer.from("a secret in an earlier body");
  await check([...cases, ["deflate", deflateRawSync(dictionary, { dictionary }), 64, "RequestFailed"]]);
});

test.run();
