import type { ByteBuffer } from "../memory/buffer";
import { JsonError, readerOver, type Token } from "./reader";
import type { TextOutput } from "./writer";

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

  /** The first 1,024 bytes or so of a string, or a number's digits. Empty for anything else. */
  short(): string {
    if (this.kind !== "string" && this.kind !== "number") return "";
    const reader = readerOver(this.buffer, this.from, this.to);
    reader.next();
    return reader.text();
  }

  /** Writes a string's text in pieces, and nothing for any other value. False if `output` filled up. */
  writeText(output: TextOutput): boolean {
    if (this.kind !== "string") return true;
    const reader = readerOver(this.buffer, this.from, this.to);
    do {
      reader.next();
      const text = reader.text();
      if (text && !output.writeText(text)) return false;
    } while (reader.isPartial);
    return true;
  }
}
