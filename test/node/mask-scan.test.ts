import { test } from "uvu";
import * as assert from "uvu/assert";
import { JSON_STATE, SecretScan } from "../../modules/credentials/scan";
import { mutate, Random } from "../fuzz/mutate";
import { hasCompiler, traceCases } from "../fuzz/native/program";
import { ECHOES, MASK, SECRETS } from "../fuzz/native/targets";
import { bytesOf } from "../support/bytes";
import { skipped } from "../support/engine";

const CASES = 4000;
const BLOCK = bytesOf(`\n${SECRETS.join("\n")}\n`);
const TARGET = {
  samples: ECHOES,
  words: ["\0", "\\", "\\n", "\r\n", "%", "%25", "&amp;", "&shy;", "&#x00;", "&lt;b&gt;", "<b>", "\\x", '"', "["],
};

/** What mask.c does, with the loops in TypeScript. */
function traceOf(bytes) {
  const found = [];
  const match = Int32Array.of(-1, 0, 0);
  while (SecretScan.find(bytes, match[0] + 1, bytes.length, BLOCK, match)) found.push(...match);
  return `${[...found, SecretScan.jsonState(bytes, 0, bytes.length >> 1, JSON_STATE.text)].join(" ")} `;
}

if (!hasCompiler()) skipped("the twin in C of the search for secrets", "there is no C compiler");
else {
  test("the search for secrets and its twin in C find the same", () => {
    const cases = Array.from({ length: CASES }, (_, seed) => mutate(TARGET, new Random(seed)).subarray(0, 300));
    const traces = traceCases(MASK, cases);
    cases.forEach((it, seed) =>
      assert.is(traces[seed], traceOf(it), `seed ${seed}: ${JSON.stringify(Buffer.from(it).toString())}`),
    );
    assert.ok(traces.filter((it) => it.length > 2).length > CASES / 10, "many cases still hold a secret");
  });
}

test.run();
