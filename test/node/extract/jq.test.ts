import fc from "fast-check";
import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { givesMany, parseFilter } from "../../../modules/extract/json/filter";
import { jq } from "../../modules/extract/json/support";
import { readShared, skipped } from "../../support/engine";

const FILTERS = Number(process.env.JQ_FILTERS ?? 750);
const DOCUMENTS_PER_FILTER = 24;
const BATCH = 250;

/** What real jq makes of each filter on each document: `[answer]`, or null where it fails. */
function realJq(filters, documents) {
  const program = filters.map((it) => `(try [${givesMany(parseFilter(it)) ? `[${it}]` : it}] catch null)`).join(",");
  const options = { input: documents.join("\n"), encoding: "utf8", maxBuffer: 1 << 28 } as const;
  const { stdout, stderr, status } = spawnSync("jq", ["-c", `[${program}]`], options);
  assert.is(status, 0, stderr);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Compares as text, so that the order of members counts. Returns how many answers were neither errors nor null. */
function compare(filters, documents) {
  let telling = 0;
  realJq(filters, documents).forEach((answers, d) => {
    answers.forEach((expected, f) => {
      const ours = jq(filters[f], documents[d], [1, 7, 1024][(d + f) % 3]);
      const where = `${filters[f]} on ${documents[d].slice(0, 400)}`;
      if (!expected) return assert.match(ours, /^ExtractionFailed: .* does not apply to /, `${where} gave ${ours}`);
      assert.not.match(ours, /^ExtractionFailed/, `${where} gave ${ours}`);
      assert.is(JSON.stringify(JSON.parse(ours)), JSON.stringify(expected[0]), where);
      if (expected[0] !== null) telling++;
    });
  });
  return telling;
}

const name = fc.constantFrom("a", "b", "c", "é", "😀", "\uffff", "a b", "");
const text = fc.stringOf(fc.constantFrom("x", "y", "é", "😀", '"', "\\", "\n", "\0"), { maxLength: 6 });
const scalar = fc.oneof(fc.constantFrom(null, null, true, -2.5, 1e21), fc.integer({ min: -9, max: 9 }), text);
const arrays = (item) => fc.array(item, { maxLength: 5 });
const objects = (item) => fc.dictionary(name, item, { maxKeys: 6 });
const anyOf = (item) => fc.oneof(scalar, arrays(item), objects(item));
// Mostly of one shape, or nearly every filter would end in a type error.
const document = fc
  .oneof(
    ...[arrays, objects].flatMap((outer) => [
      outer(arrays(anyOf(scalar))),
      outer(objects(arrays(scalar))),
      outer(objects(objects(scalar))),
      outer(anyOf(anyOf(scalar))),
    ]),
    scalar,
  )
  .chain((value) => fc.constantFrom(0, 1).map((indent) => JSON.stringify(value, null, indent)));

const bound = fc.integer({ min: -4, max: 4 });
const subscript = fc.oneof(
  name.map((it) => `[${JSON.stringify(it)}]`),
  bound.map((it) => `[${it}]`),
  fc.tuple(bound, bound).map(([from, to]) => `[${from}:${to}]`),
  bound.map((it) => `[${it}:]`),
  bound.map((it) => `[:${it}]`),
  fc.constant("[]"),
);
const path = fc.oneof(
  fc.constantFrom(".", ".a", ".b", ".c", ".a.b", '."a b"', "keys", "length", "[]", "{}", "{b, a}"),
  fc.array(subscript, { minLength: 1, maxLength: 2 }).map((parts) => `.${parts.join("")}`),
);
const built = (inner) =>
  fc.oneof(
    inner,
    fc.tuple(inner, inner).map(([a, b]) => `${a} | ${b}`),
    fc.tuple(inner, inner).map(([a, b]) => `(${a}), (${b})`),
    fc.tuple(inner, subscript).map(([a, b]) => `(${a})${b}`),
    inner.map((it) => `[${it}]`),
    fc.tuple(inner, inner).map(([a, b]) => `{c: (${a}), a: [${b}], b}`),
  );

function isInSubset(filter) {
  try {
    parseFilter(filter);
    return true;
  } catch (error) {
    assert.match(error.message, /several values|too many|nested more|times/, `${filter}: ${error.message}`);
    return false;
  }
}

if (spawnSync("jq", ["--version"]).status !== 0) skipped("agreement with real jq", "jq is not installed");
else {
  test("random filters on random documents give what jq gives, and fail where it fails", () => {
    let telling = 0;
    for (let seed = 0; seed < FILTERS / BATCH; seed++) {
      const filters = fc.sample(built(built(path)), { seed, numRuns: BATCH }).filter(isInSubset);
      telling += compare(filters, fc.sample(document, { seed, numRuns: DOCUMENTS_PER_FILTER }));
    }
    assert.ok(telling > (FILTERS * DOCUMENTS_PER_FILTER) / 8, `only ${telling} answers say anything`);
  });

  test("every pair of slice bounds agrees, on arrays and strings of every short length", () => {
    const bounds = [-5, -3, -2, -1, 0, 1, 2, 3, 5];
    const filters = bounds.flatMap((from) => [`.[${from}]`, ...bounds.map((to) => `.[${from}:${to}]`)]);
    const chars = [..."aé😀b"];
    const starts = [0, 1, 2, 3, 4].map((length) => chars.slice(0, length));
    compare(
      filters,
      starts.flatMap((start) => [JSON.stringify(start), JSON.stringify(start.join(""))]),
    );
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
    ],
    "github-meta": [".hooks", "keys", ".actions | length", ".actions[-2:]", "{git: .git[0], ssh_keys}", ".nothing"],
  };
  for (const [reply, filters] of Object.entries(replies)) {
    const bytes = readShared(`json/${reply}.json`);
    if (!bytes) skipped(`jq on ${reply}`, "the reference data is absent");
    else test(`answers from ${reply} agree`, () => assert.ok(compare(filters, [Buffer.from(bytes).toString()])));
  }
}

test.run();
