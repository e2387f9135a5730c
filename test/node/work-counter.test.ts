import { test } from "uvu";
import * as assert from "uvu/assert";
import { countWork, readBaseline } from "../../bench/work/count";
import { whyNoXsnap } from "../../simulator/engines/xs/install";
import { skipped } from "../support/engine";

/** Room for a small change. A saving beyond it fails too, so that it is kept. */
const TOLERANCE = 0.05;
const ADVICE = "If that is meant, run: npm run bench -- work --update-baseline";

const obstacle = whyNoXsnap();
if (obstacle) skipped("XS's work counter", obstacle);
else {
  test("XS counts the same work on every run", async () => {
    assert.equal(await countWork(), await countWork());
  });

  test("each kind of call takes the work that the baseline says", async () => {
    const [counts, baseline] = [await countWork(), readBaseline()];
    assert.equal(Object.keys(counts), Object.keys(baseline), `The cases have changed. ${ADVICE}`);
    const changed = Object.keys(counts)
      .filter((name) => !(Math.abs(counts[name] / baseline[name] - 1) <= TOLERANCE))
      .map((name) => `${name} takes ${counts[name]} steps, not ${baseline[name]}.`);
    assert.equal(changed, [], `${changed.join(" ")} ${ADVICE}`);
  });
}

test.run();
