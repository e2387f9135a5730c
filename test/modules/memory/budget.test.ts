import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Budget, PLAIN_MEMORY } from "../../../modules/base/memory/budget";
import { ByteBuffer } from "../../../modules/base/memory/buffer";
import { patternBytes, sameBytes } from "../../support/bytes";

function budgetOf(bytes, host?) {
  const live = new Set();
  const allocate = (size) => [...live.add(new Uint8Array(size))].pop();
  const free = (block) => assert.ok(live.delete(block), "freed twice");
  return Object.assign(new Budget({ ...PLAIN_MEMORY, bytes, allocate, free, ...host }), { live });
}

function reserving(budget, bytes, granted = []) {
  const lease = budget.lease();
  lease.reserve(bytes, () => granted.push(bytes));
  return lease;
}

test("a lease draws on its reservation, then on what nobody has, and gives all back", () => {
  const budget = budgetOf(20_000);
  const [first, second] = [reserving(budget, 8000), reserving(budget, 8000)];
  assert.equal([first.charge(12_001), first.charge(12_000), second.room], [false, true, 8000]);
  second.allocate(8000);
  assert.throws(() => second.allocate(1), /too little free memory/);
  for (const lease of [first, second, second]) lease.close();
  assert.equal([budget.used, budget.free, budget.peak, budget.live.size], [0, 20_000, 20_000, 0]);
  assert.is(first.tryAllocate(1), undefined);
});

test("a reservation waits for room, and a small one passes a large one", () => {
  const [budget, granted] = [budgetOf(20_000), []];
  const [first, , small] = [10_000, 12_000, 3000].map((bytes) => reserving(budget, bytes, granted));
  assert.equal(granted, [10_000, 3000]);
  small.close();
  assert.equal(granted, [10_000, 3000]);
  first.finish();
  assert.equal(granted, [10_000, 3000, 12_000]);
});

test("a reservation that nothing can make room for gets what there is, so none waits for ever", () => {
  const [budget, granted] = [budgetOf(20_000), []];
  const [first, second] = [reserving(budget, 8000), reserving(budget, 8000)];
  first.reserve(50_000, () => granted.push("first"));
  assert.equal(granted, []);
  second.reserve(50_000, () => granted.push("second"));
  assert.equal([granted, budget.free], [["first"], 2048]);
  first.close();
  assert.equal(granted, ["first", "second"]);
});

test("a loan lasts until its memory is really used, or the system has no block", () => {
  let recalled = 0;
  const budget = budgetOf(20_000);
  budget.lend(10_000, () => recalled++);
  const lease = reserving(budget, 15_000);
  lease.charge(10_000);
  assert.is(recalled, 0);
  lease.charge(1);
  assert.is(recalled, 1);

  const fragmented = budgetOf(20_000, { allocate: (size) => (recalled === 2 ? new Uint8Array(size) : undefined) });
  assert.equal([fragmented.lease().tryAllocate(100), fragmented.used], [undefined, 0]);
  fragmented.lend(1, () => recalled++);
  assert.is(fragmented.lease().allocate(100).length, 100);
});

test("a buffer reads back what was written, however that was split", () => {
  const property = fc.property(fc.array(fc.nat(3000), { maxLength: 6 }), fc.nat(9000), (sizes, from) => {
    const budget = budgetOf(40_000);
    const buffer = new ByteBuffer(budget.lease());
    const all = patternBytes(sizes.reduce((sum, size) => sum + size, 0));
    for (const size of sizes) assert.ok(buffer.write(all.subarray(buffer.length, buffer.length + size)));
    from = Math.min(from, all.length);
    buffer.discardBefore(from);
    assert.ok(sameBytes(buffer.bytes(from), all.subarray(from)));
    if (from < all.length) assert.is(buffer.at(from), all[from]);
    buffer.close();
    assert.equal([budget.used, budget.live.size], [0, 0]);
  });
  fc.assert(property, { seed: 3, numRuns: 30 });
});

test("a buffer takes what fits in its limit and its lease, and says when that is not all", () => {
  const limited = new ByteBuffer(budgetOf(40_000).lease(), 5);
  assert.equal([limited.writeText("abc"), limited.writeText("def"), limited.text()], [true, false, "abcde"]);
  const crowded = new ByteBuffer(budgetOf(5000).lease());
  assert.equal([crowded.write(patternBytes(6000)), crowded.length], [false, 4096]);
  crowded.truncate(1);
  assert.equal([crowded.length, crowded.lease.used], [1, 2048]);
});

test("long text is written without splitting a character", () => {
  const text = `a${"😀".repeat(700)}`;
  const buffer = new ByteBuffer(budgetOf(40_000).lease());
  buffer.writeText(text);
  assert.is(buffer.text(), text);
});

test("what a lease claims cannot be promised to another", () => {
  const budget = budgetOf(40_000);
  const [first, second] = [budget.lease(), budget.lease()];
  first.allocate(30_000);
  first.claim(6000);
  assert.equal([first.room, second.room], [10_000, 4000]);
  first.claim(50_000);
  assert.equal([first.room, second.room], [10_000, 0]);
});

test.run();
