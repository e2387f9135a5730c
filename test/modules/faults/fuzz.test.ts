// XS has its own strings and regular expressions, so a slice of `npm run fuzz` runs on every engine.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PORTABLE_TARGETS } from "../../fuzz/targets";
import { replayCommand, trial } from "../../fuzz/trial";

const SEEDS = 150;

for (const [name, target] of Object.entries(PORTABLE_TARGETS)) {
  test(`mutated input is read or refused by name: ${name}`, async () => {
    let accepted = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const fail = (error) => assert.unreachable(`${error} (${replayCommand(name, seed)})`);
      if (await trial(target, seed).catch(fail)) accepted++;
    }
    assert.ok(accepted > 0, "no input got through the parser");
  });
}

test.run();
