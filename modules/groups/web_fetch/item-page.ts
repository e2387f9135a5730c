import { quote } from "../../capability/failure";
import { writeValue } from "../../json/stream";
import { JsonBytes } from "../../json/values";
import { noMemory } from "../../memory/budget";
import { ByteBuffer } from "../../memory/buffer";
import type { PageResult, Window } from "./text-page";

/** One page of an answer that is an array or an object. It is cut between its items, and `offset` counts those. */
export class ItemPage {
  private readonly buffer: ByteBuffer;
  private room: number;
  private index = 0;
  private isFull = false;
  private refusedName: string | undefined = undefined;

  constructor(
    private readonly window: Window,
    private readonly brackets: "[]" | "{}",
  ) {
    this.buffer = new ByteBuffer(window.lease);
    this.room = window.cap;
    if (!this.buffer.writeText(brackets)) throw noMemory("the answer");
  }

  /** Adds plain data; to an object, under a name of ours. Returns false when no more is wanted. */
  add(item: unknown, name?: string): boolean {
    const { buffer, brackets } = this;
    const { offset } = this.window;
    if (this.isFull) return false;
    if (this.index < offset) return ++this.index > 0;
    // The closing bracket is always there, so that a full lease cannot leave the page without it.
    const end = buffer.length - 1;
    buffer.truncate(end);
    const prefix = (this.index > offset ? "," : "") + (name === undefined ? "" : `"${name}":`);
    const fits = buffer.writeText(prefix) && writeValue(item, buffer) && buffer.writeText(brackets[1]);
    if (fits && buffer.length <= this.room) return ++this.index > 0;
    buffer.truncate(end);
    buffer.writeText(brackets[1]);
    this.isFull = true;
    this.refusedName = name;
    return false;
  }

  /** Sets some of the cap aside for what surrounds the answer, if that much is left. */
  reserve(bytes: number): boolean {
    if (this.buffer.length + bytes > this.room) return false;
    this.room -= bytes;
    return true;
  }

  result(): PageResult {
    const { offset } = this.window;
    const result: PageResult = { body: new JsonBytes(this.buffer, offset), truncated: this.isFull };
    if (!this.isFull) return result;
    result.next_offset = this.index;
    if (this.index === offset) {
      const item = this.refusedName === undefined ? `Item ${offset}` : `The member ${quote(this.refusedName)}`;
      result.hint = `${item} alone is too large. Raise max_body_bytes, or skip it with offset ${offset + 1}.`;
    }
    return result;
  }
}
