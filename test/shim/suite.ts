// Runs one file's uvu suites on any engine, and prints the lines that runner/verdict.ts reads.
/* eslint-disable @typescript-eslint/no-require-imports -- uvu reads UVU_DEFER as it loads, and its exports are replaced. */

/** `load` declares the suites. Resolves once the closing line is out. */
export async function runSuites(load) {
  globalThis.UVU_DEFER = 1;
  const queue = [];
  globalThis.UVU_QUEUE = [queue];
  const uvu = require("uvu");
  const { suite } = uvu;
  uvu.suite = (name, state) => announcing(suite(name, state));
  announcing(uvu.test);

  let passed = 0;
  let failed = 0;
  try {
    load();
    for (const run of queue) {
      const [errors, passes, , total] = await run();
      if (errors !== true) console.log(`\n${errors}`);
      passed += passes;
      failed += total - passes;
      // uvu swallows what a `before` hook throws.
      if (errors === true && passes < total) console.log("\nA hook threw, and the rest of its suite did not run.");
    }
  } catch (error) {
    console.log(`\n${error?.stack ?? error}`);
    failed++;
  }
  console.log(`\nsuite: ${passed} passed, ${failed} failed`);
}

/** Has a suite name each test as it starts, so that a hang or an abort can be placed. */
function announcing(test) {
  const { run } = test;
  test.run = () => {
    test.before.each((state) => console.log(`\ntest: ${state.__test__}`));
    run();
  };
  test.skip = (name) => console.log(`skipped: ${name} (marked as skipped)`);
  test.only = () => {
    throw new Error("A test is marked `only`, which hides the others.");
  };
  return test;
}
