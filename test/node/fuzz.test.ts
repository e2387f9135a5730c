import { test } from "uvu";
import * as assert from "uvu/assert";
import { TARGETS } from "../fuzz/all-targets";
import { TARGETS as FAULTY } from "../fuzz/faulty-targets";
import { fuzz, workerScript } from "../fuzz/fuzz";
import { FLOOD_EVERY, replayCommand, trial } from "../fuzz/trial";

const script = workerScript();
const faulty = workerScript("./faulty-targets");

for (const name of Object.keys(TARGETS)) {
  test(`the first seeds find nothing in ${name}, and some get through it`, async () => {
    const { inputs, accepted, findings } = await fuzz(script, name, { count: FLOOD_EVERY });
    assert.equal(
      findings.map(({ seed, problem }) => `${problem} (${replayCommand(name, seed)})`),
      [],
    );
    assert.ok(inputs === FLOOD_EVERY && accepted > 0);
  });
}

test("an escaped exception is found, with a seed that replays it", async () => {
  const [{ seed, problem }] = (await fuzz(faulty, "throws", { count: 500 })).findings;
  assert.match(problem, /^TypeError/);
  assert.instance(await trial(FAULTY.throws, seed).catch((error) => error), TypeError);
});

const PROBLEMS = { spins: /^No answer/, waits: /never settled/, buffers: /heap grew/, leaks: /left \d+ bytes/ };

for (const [name, problem] of Object.entries(PROBLEMS)) {
  test(`a parser that ${name} is found`, async () => {
    const { findings } = await fuzz(faulty, name, { count: 1900, hangMs: name === "spins" ? 200 : undefined });
    assert.match(findings[0]?.problem ?? "nothing", problem);
  });
}

test.run();
