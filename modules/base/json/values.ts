// Outside data as a part of an input or a result. It stays as it is until it is written out.
import type { ByteBuffer } from "../memory/buffer";

export type Pair = readonly [name: string, value: string];

/** A string, as well-formed UTF-8. */
export class JsonText {
  /** With `offset`, it is the page of a longer text that starts there, and may be cut shorter between characters. */
  constructor(
    readonly buffer: ByteBuffer,
    readonly offset?: number,
  ) {}
}

/** Any value, as its JSON. In a result it has to be compact, as `JsonWriter` makes it. */
export class JsonBytes {
  /** With `offset`, it is an array or object whose first item has that index, and may be cut shorter between items. */
  constructor(
    readonly buffer: ByteBuffer,
    readonly offset?: number,
  ) {}
}

/** A string that holds the JSON of `value`, which is how most APIs take a tool's result. */
export class JsonQuoted {
  constructor(readonly value: unknown) {}
}

/** An object of strings whose names come from outside. */
export class JsonPairs {
  constructor(readonly pairs: readonly Pair[]) {}
}
