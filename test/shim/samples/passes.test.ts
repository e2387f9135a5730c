import fc from "fast-check";
import { suite, test } from "uvu";
import * as assert from "uvu/assert";
import { Failure, quote } from "../../../modules/base/failure";
import { engineName, liveHeapBytes, readShared, skipped } from "../../support/engine";

test("modules/ can be imported, and is frozen in flash in mcsim alone", () => {
  assert.instance(new Failure("Busy", "", ""), Error);
  assert.is(Object.isFrozen(quote), engineName === "moddable");
});

test("fast-check finds and shrinks a counterexample", () => {
  const { counterexample } = fc.check(
    fc.property(fc.nat(), fc.fullUnicodeString(), (number) => number < 1000),
    { seed: 1 },
  );
  assert.equal(counterexample, [1000, ""]);
});

test("the live heap follows what is held", () => {
  const held = [new Uint8Array(4_000_000)];
  const before = liveHeapBytes();
  held.pop();
  assert.ok(Math.abs(before - liveHeapBytes() - 4_000_000) < 1_500_000);
});

test("reference data that is not there reads as undefined", () => assert.is(readShared("no/such/file"), undefined));

test.skip("a test that is marked");
skipped("a test that cannot run", "a reason");
test.run();

const second = suite("a second suite");
second.before(async (state) => void (state.ready = await new Promise((resolve) => setTimeout(resolve, 5, "yes"))));
second("hooks and timers run", ({ ready }) => assert.is(ready, "yes"));
second.run();
