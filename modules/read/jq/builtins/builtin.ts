import type { Heap, Ref } from "../values/heap";

/** A function of values that gives one value, or NONE for no output. It may be run again after a collection. */
export type Native = (heap: Heap, first: Ref, second: Ref, third: Ref) => Ref;

/** Built-ins by name, such as `ltrimstr/1`. A name without a count is for the parser alone. */
export type Natives = Readonly<Record<string, Native>>;
