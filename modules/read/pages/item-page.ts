import { quote } from "../../base/failure";
import { writeValue } from "../../base/json/stream";
import { JsonBytes } from "../../base/json/values";
import type { TextOutput } from "../../base/json/writer";
import { noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import { encodeUtf8 } from "../../base/text/utf8";
import type { PageResult, Window } from "./text-page";

/** One page of an answer that is an array or an object. It is cut between its items, and `offset` counts those. */
export class ItemPage implements TextOutput {
  isFull = false;
  /** Of the page's first item, if it is a member. */
  firstName: string | undefined = undefined;
  /** The size of all that was written, with what belongs to earlier pages. */
  totalBytes = 2;
  private readonly buffer: ByteBuffer;
  private room: number;
  private index = -1;
  /** Where the present item begins, with its comma. */
  private itemStart = 1;

  constructor(
    private readonly window: Window,
    private readonly brackets: "[]" | "{}",
  ) {
    this.buffer = new ByteBuffer(window.lease);
    this.room = window.cap;
    if (!this.buffer.writeText(brackets)) throw noMemory("the answer");
  }

  get bytesLeft(): number {
    return this.room - this.buffer.length;
  }

  /** The next item is the page's first. */
  get awaitsFirst(): boolean {
    return this.index + 1 === this.window.offset;
  }

  /** Adds plain data; to an object, under a name of ours. Returns false when no more is wanted. */
  add(item: unknown, name?: string): boolean {
    if (this.beginItem(name) && (name === undefined || this.writeText(`"${name}":`))) writeValue(item, this);
    return !this.isFull;
  }

  /** The item's JSON then comes through `writeText`. False if it is not on this page. */
  beginItem(name?: string): boolean {
    const { offset } = this.window;
    if (this.isFull) return false;
    if (this.awaitsFirst) this.firstName = name;
    this.itemStart = this.buffer.length - 1;
    if (++this.index > offset) return this.writeText(",");
    if (this.index) this.totalBytes++;
    return this.index === offset;
  }

  writeText(text: string): boolean {
    return this.write(encodeUtf8(text));
  }

  /**
   * Takes JSON that goes on with the present item and begins `count` more, the last at `lastStart`. Each has its comma,
   * but for the page's first item, which has to be at the start.
   */
  addItems(json: Uint8Array, count: number, lastStart: number): void {
    if (!count) return void this.write(json);
    const { index, window } = this;
    if (this.awaitsFirst && window.offset) this.totalBytes++;
    this.index += count - 1;
    if (!this.write(json.subarray(0, lastStart))) return void (this.index = Math.max(index, window.offset));
    this.index++;
    this.itemStart = this.buffer.length - 1;
    this.write(json.subarray(lastStart));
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
      const { firstName } = this;
      const item = firstName === undefined ? `Item ${offset}` : `The member ${quote(firstName)}`;
      result.hint = `${item} alone is too large. Ask for less, raise max_body_bytes, or skip it with offset ${offset + 1}.`;
    }
    return result;
  }

  /** The closing bracket is always there, so that a full lease cannot leave the page without it. */
  private write(json: Uint8Array): boolean {
    const { buffer, brackets } = this;
    if (this.isFull) return false;
    this.totalBytes += json.length;
    if (this.index < this.window.offset) return true;
    const fits = json.length <= this.bytesLeft;
    buffer.truncate(buffer.length - 1);
    if (fits && buffer.write(json) && buffer.writeText(brackets[1])) return true;
    buffer.truncate(this.itemStart);
    buffer.writeText(brackets[1]);
    this.isFull = true;
    return false;
  }
}
