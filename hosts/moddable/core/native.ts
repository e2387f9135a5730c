// Stands in for modules/base/core/native.ts. xsc compiles each `native("name")` to that C function, so only the name is needed.
export const native = undefined;
