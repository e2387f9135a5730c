/** The functions of C's library that core/base/host.h declares. */
export const LIBM = Object.freeze({
  ...Object.fromEntries(Object.getOwnPropertyNames(Math).map((name) => [name, Math[name as keyof Math]])),
  fabs: Math.abs,
  fmod: (value: number, divisor: number) => value % divisor,
  // C rounds halves away from zero, and its powers of 1 are all 1, as are the infinite powers of -1.
  round: (value: number) => Math.sign(value) * Math.round(Math.abs(value)),
  pow: (base: number, power: number) =>
    base === 1 || (base === -1 && Math.abs(power) === Infinity) ? 1 : base ** power,
});
