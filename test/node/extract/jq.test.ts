// Compares answers with those of real jq: the one that JQ names, or else the one on PATH. JQ_FILTERS sets how many.
import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { jq } from "../../modules/extract/json/support";
import { readShared, skipped } from "../../support/engine";
import { DOCUMENT, EXAMPLES } from "../../support/jq-examples";
import { documents, filters, regexCases } from "../../support/jq-samples";

const JQ = process.env.JQ ?? "jq";
const FILTERS = Number(process.env.JQ_FILTERS ?? 1000);
const FIRST_SEED = Number(process.env.JQ_SEED ?? 0);
const DOCUMENTS_PER_FILTER = 12;
const BATCH = 100;

const version = /(\d+)\.(\d+)/.exec(spawnSync(JQ, ["--version"], { encoding: "utf8" }).stdout ?? "");
/** We follow jq 1.8. An older one judges only the part of the language that has not changed since 1.6. */
const isCurrent = !!version && Number(version[1]) * 100 + Number(version[2]) >= 108;

/** The outputs of each filter on each document, or null where it fails. */
function realJq(batch, inputs) {
  const program = `[${batch.map((it) => `(try [${it}] catch null)`).join(",")}]`;
  const options = { input: inputs.join("\n"), encoding: "utf8", maxBuffer: 1 << 28, timeout: 60_000 } as const;
  const { stdout, stderr, status } = spawnSync(JQ, ["-c", program], options);
  assert.is(status, 0, stderr);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Compares as text, so that the order of members counts. Small heaps make the collector run all the time. */
function compare(batch, inputs, tally = { all: 0, telling: 0, refused: 0 }) {
  realJq(batch, inputs).forEach((answers, d) => {
    answers.forEach((expected, f) => {
      const options = { size: [1, 7, 1024][(d + f) % 3], heapBytes: d % 2 ? 9000 : 16384, cap: 1e6 };
      const ours = jq(batch[f], inputs[d], options);
      const where = `${batch[f]} on ${inputs[d].replace(/\n */g, "").slice(0, 400)} gave ${ours.slice(0, 400)}`;
      tally.all++;
      if (/is not supported|too large|too deeply|keep more than/.test(ours)) return void tally.refused++;
      if (!expected) return assert.match(ours, /^ExtractionFailed: /, `${where}, where jq fails`);
      assert.not.match(ours, /^\w+: /, where);
      const shapes = (expected.length === 1 ? [expected[0], expected] : [expected]).map((it) => JSON.stringify(it));
      assert.ok(shapes.includes(JSON.stringify(JSON.parse(ours))), `${where}, not ${JSON.stringify(expected)}`);
      if (expected.some((it) => it !== null)) tally.telling++;
    });
  });
  return tally;
}

function assertTelling({ all, telling, refused }) {
  assert.ok(telling > all / 5, `only ${telling} of ${all} answers say anything`);
  assert.ok(refused < all / 10, `${refused} of ${all} were refused`);
  if (process.env.JQ_FILTERS) console.log(`${all} answers: ${telling} with a value, ${refused} refused, none wrong`);
}

if (!version) skipped("agreement with real jq", "jq is not installed");
else {
  if (!isCurrent) skipped("agreement on what has changed since jq 1.6", "JQ names no jq 1.8");

  test("random filters on random documents give what jq gives, and fail where it fails", () => {
    const tally = { all: 0, telling: 0, refused: 0 };
    for (let seed = FIRST_SEED; seed < FIRST_SEED + FILTERS / BATCH; seed++) {
      compare(filters(seed, BATCH, isCurrent), documents(seed, DOCUMENTS_PER_FILTER), tally);
    }
    assertTelling(tally);
  });

  test("random regular expressions match where jq's do", () => {
    const tally = { all: 0, telling: 0, refused: 0 };
    for (let seed = FIRST_SEED; seed < FIRST_SEED + FILTERS / BATCH / 2; seed++) {
      const { batch, texts } = regexCases(seed, BATCH, isCurrent);
      compare(batch, texts, tally);
    }
    assertTelling(tally);
  });

  if (isCurrent) {
    test("the examples' answers are jq's", () => {
      const [batch, expected] = [0, 1].map((half) =>
        Object.values(EXAMPLES)
          .flat()
          .map((it) => it[half]),
      );
      assert.equal(
        realJq(batch, [DOCUMENT])[0],
        expected.map((it) => JSON.parse(it)),
      );
    });
  }

  test("every pair of slice bounds agrees, on arrays and strings of every short length", () => {
    const bounds = [-5, -3, -2, -1, 0, 1, 2, 3, 5];
    const slices = bounds.flatMap((from) => [`.[${from}]`, ...bounds.map((to) => `.[${from}:${to}]`)]);
    const starts = [0, 1, 2, 3, 4].map((length) => [..."aé😀b"].slice(0, length));
    const inputs = starts.flatMap((start) => [JSON.stringify(start), JSON.stringify(start.join(""))]);
    for (const batch of [slices, slices.map((it) => `[${it}, .[0:1]]`)]) assert.is(compare(batch, inputs).refused, 0);
  });

  const replies = {
    "nws-gridpoint-forecast": [
      ".properties.temperature.values[0]",
      ".properties.temperature.values[-1].value",
      "[.properties.temperature.values[-3:][] | .value]",
      ".properties | keys",
      ".properties | {wind: .windSpeed.values[:2], heat: .temperature.values[:2], updateTime}",
      '.["@context"][1]',
      ".properties.weather.values[] | .value | length",
      ".properties.temperature.values | map(.value) | {min: min, max: max, mean: (add / length)}",
      ".properties.temperature.values | group_by(.validTime[:10]) | map({day: .[0].validTime[:10], high: (map(.value) | max)})",
      ".properties | to_entries | map(select(.value.values? | length > 50) | .key)",
    ],
    "github-meta": [
      ...[".hooks", "keys", ".actions | length", ".actions[-2:]", "{git: .git[0], ssh_keys}", ".nothing"],
      '[.actions[] | select(test("^20\\\\.4\\\\d\\\\."))] | length',
    ],
  };
  for (const [reply, batch] of Object.entries(replies)) {
    const bytes = readShared(`json/${reply}.json`);
    if (!bytes) skipped(`jq on ${reply}`, "the reference data is absent");
    else
      test(`answers from ${reply} agree`, () => assert.is(compare(batch, [Buffer.from(bytes).toString()]).refused, 0));
  }
}

test.run();
