import type { ByteBuffer } from "../memory/buffer";
import { slicesOf } from "../text/utf8";
import { JsonError, readerOver, type Token } from "./reader";

/** Where a value lies in a buffer of JSON. Its parts are found when they are asked for, and nothing is built. */
export class JsonSpan {
  constructor(
    readonly buffer: ByteBuffer,
    readonly from: number,
    readonly to: number,
    /** The token that it begins with. */
    readonly kind: Token,
  ) {}

  /** All of `buffer`, as an object. What is no object has no members. */
  static of(buffer: ByteBuffer): JsonSpan {
    return new JsonSpan(buffer, 0, buffer.length, "object");
  }

  /** It is the string `""`. */
  get isEmpty(): boolean {
    return this.kind === "string" && this.to - this.from === 2;
  }

  /** An array's items, or an object's names and values in turn, for a reader that has to pause between them. */
  *contents(): Generator<JsonSpan> {
    const { buffer, from } = this;
    const reader = readerOver(buffer, from, this.to);
    reader.next();
    for (let token; (token = reader.next()) !== "end";) {
      const at = from + reader.tokenAt;
      reader.finishValue(token);
      yield new JsonSpan(buffer, at, from + reader.position, token);
    }
  }

  /** Visits an object's members or an array's items, until `visit` gives false. Throws a `JsonError`. */
  forEach(visit: (value: JsonSpan, name: string, nameAt: number) => boolean | void): void {
    const { buffer, from } = this;
    const reader = readerOver(buffer, from, this.to);
    let token = reader.next();
    if (token !== "object" && token !== "array") return;
    for (let name = "", nameAt = from; (token = reader.next()) !== "end";) {
      const at = from + reader.tokenAt;
      if (token === "name") {
        name = reader.isPartial ? "" : reader.text();
        nameAt = at;
      }
      reader.finishValue(token);
      if (token === "name") continue;
      if (visit(new JsonSpan(buffer, at, from + reader.position, token), name, nameAt) === false) return;
    }
    reader.next();
  }

  /** The members of these names, in one pass. One that is null counts as absent. */
  pick(...names: string[]): (JsonSpan | undefined)[] {
    const found: (JsonSpan | undefined)[] = [];
    if (this.kind !== "object") return found;
    this.forEach((value, name) => {
      const index = names.indexOf(name);
      if (index >= 0 && value.kind !== "null") found[index] = value;
    });
    return found;
  }

  /** An array's items. Throws a `JsonError` if there are over `limit`. */
  items(limit: number): JsonSpan[] {
    const items: JsonSpan[] = [];
    if (this.kind !== "array") return items;
    this.forEach((item) => {
      if (items.push(item) > limit) throw new JsonError(`a list in it has over ${limit} items`);
    });
    return items;
  }

  /** The first 1,024 bytes or so of a string, a number's digits, or a boolean's name. Empty for anything else. */
  short(): string {
    if (this.kind === "true" || this.kind === "false") return this.kind;
    if (this.kind !== "string" && this.kind !== "number") return "";
    const reader = readerOver(this.buffer, this.from, this.to);
    reader.next();
    return reader.text();
  }

  /** All the text of a name, string, number or boolean, in short pieces. */
  *texts(): Generator<string> {
    if (this.kind === "true" || this.kind === "false") return yield this.kind;
    const reader = readerOver(this.buffer, this.from, this.to);
    do {
      reader.next();
      yield* slicesOf(reader.text());
    } while (reader.isPartial);
  }
}

// So that the linker leaves them in flash.
Object.freeze(JsonSpan.prototype.contents.prototype);
Object.freeze(JsonSpan.prototype.texts.prototype);
