import { test } from "uvu";
import * as assert from "uvu/assert";
import { CHUNKED_HEAD, redirect, reply } from "../../support/bytes";
import { engineName, skipped } from "../../support/engine";
import { assertHas } from "../../support/fake-device";
import { prepare, WORKLOADS } from "../../support/workloads";

/** Sets the limit and the count of XS's work, and gives the count before. */
declare function resetMeter(limit: number, count: number): number;

const countsWork = engineName === "xs";
const takeWork = () => (countsWork ? resetMeter(0, 0) : undefined);

async function measure(call) {
  const run = prepare(call);
  takeWork();
  const result = await run();
  return { work: takeWork(), result };
}

/** How many times more work, beyond that of the smallest input, ten times the input takes. */
async function growth({ most, call }) {
  const works = [];
  for (const size of [1, 1 + most / 10, 1 + most]) {
    const { work, result } = await measure(call(size));
    assertHas(result, { status: 200, error: undefined }, `size ${size}`);
    works.push(work);
  }
  const [least, usual, large] = works;
  // A twentieth of a whole call keeps a cost that hardly grows from being divided by nothing.
  return (large - least) / (Math.max(0, usual - least) + least / 20);
}

const MAX_GROWTH = 13;

for (const [name, workload] of Object.entries(WORKLOADS)) {
  if (countsWork) {
    test(`ten times the input takes about ten times the work, or less: ${name}`, async () => {
      const times = await growth(workload);
      assert.ok(times <= MAX_GROWTH, `${times.toFixed(1)} times`);
    });
  } else {
    test(`the largest input gets its answer: ${name}`, async () => {
      assertHas(await prepare(workload.call(1 + workload.most))(), { status: 200, error: undefined });
    });
  }
}

if (countsWork) {
  test("the check catches work that grows with the square of the input", async () => {
    const call = (size) => ({ response: reply("a".repeat(size ** 2)), input: { save_path: "file" } });
    assert.ok((await growth({ most: 1000, call })) > MAX_GROWTH);
  });
}

const asPath = (unit) => (n) => ({ input: { url: `http://a.test/v1/${unit.repeat(n)}x` } });
const fetching = (input, body = "") => ({ tool: "web_fetch", input, response: reply(body) });

/** A size just past a limit, the call, and what its refusal says. */
const REFUSALS = {
  "a URL's length": [4700, asPath("a"), "InvalidUrl", /over 4608/],
  "a URL's segments": [130, asPath("./"), "InvalidUrl", /over 128/],
  "an input's length": [17_000, (n) => ({ input: { body: "a".repeat(n) } }), "InvalidInput", /16384 bytes/],
  "an input's depth": [
    17,
    (n) => ({ input: { body: JSON.parse("[".repeat(n) + "]".repeat(n)) } }),
    "InvalidInput",
    /16 levels/,
  ],
  "an input's values": [260, (n) => ({ input: { body: new Array(n).fill(0) } }), "InvalidInput", /256 values/],
  "a path's length": [201, (n) => ({ input: { save_path: "a".repeat(n) } }), "PathOutOfScope", /200 bytes/],
  "a head's length": [33_000, (n) => ({ response: `HTTP/1.1 200\r\na:${"b".repeat(n)}` }), "RequestFailed", /32768/],
  "a head's lines": [512, (n) => ({ response: `HTTP/1.1 200\r\n${"a:\r\n".repeat(n)}` }), "RequestFailed", /512 lines/],
  "a chunk's size line": [33_000, (n) => ({ response: `${CHUNKED_HEAD}1;${"a".repeat(n)}` }), "RequestFailed", /32768/],
  "a Location's length": [4100, (n) => ({ response: redirect(302, "a".repeat(n)) }), "RequestFailed", /4096/],
  "a filter's length": [260, (n) => fetching({ jq: ".a".repeat(n) }), "InvalidInput", /512/],
  "a selector's length": [130, (n) => fetching({ selector: "a ".repeat(n) }), "InvalidInput", /too long/],
  "a JSON document's depth": [65, (n) => fetching({ jq: "length" }, "[".repeat(n)), "ExtractionFailed", /64/],
};

for (const [name, [size, call, code, error]] of Object.entries(REFUSALS)) {
  const share = countsWork ? ", for no more than its share of work" : "";
  test(`past the limit comes a clear refusal${share}: ${name}`, async () => {
    const [near, far] = [await measure(call(size)), await measure(call(3 * size))];
    for (const { result } of [near, far]) assertHas(result, { code, error });
    if (countsWork) assert.ok(far.work <= 3 * near.work, `${near.work}, then ${far.work}`);
  });
}

if (!countsWork) skipped("how work grows with the input, up to a limit and past it", "only xsnap counts its work");

test.run();
