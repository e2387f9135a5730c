import type { Sink } from "../ports";

/** Passes on all but the first `count` bytes. */
export function skip(count: number, next: Sink): Sink {
  if (!count) return next;
  return {
    write(bytes) {
      const skipped = Math.min(count, bytes.length);
      count -= skipped;
      return skipped === bytes.length || next.write(bytes.subarray(skipped));
    },
    end: () => next.end?.(),
    close: () => next.close?.(),
  };
}
