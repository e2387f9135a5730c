/** A long computation, which a generator yields for its driver to run. */
export type Work = () => unknown;

/**
 * `yield* later(work)` is the result of `work`, run in a turn of its own. The rest of the device goes on between two,
 * and each starts with the stack empty: XS has no room for curve arithmetic on top of a generator's frames.
 */
export function* later<Result>(work: () => Result): Generator<Work, Result, unknown> {
  return (yield work) as Result;
}

// The linker leaves a generator's prototype in RAM unless it is frozen.
Object.freeze(later.prototype);
