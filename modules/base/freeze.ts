/** Freezes constant data all the way down, so that the linker leaves it in flash. */
export function deepFreeze<T>(value: T): Readonly<T> {
  if (typeof value === "object" && value) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
