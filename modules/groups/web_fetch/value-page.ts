import { quote } from "../../capability/failure";
import type { Answer } from "../../extract/json/jq";
import { type Contents, type Key, type Kind, type Scalar, show, type Visit } from "../../extract/json/visit";
import { type JsonOutput, memberPrefix, writeJson } from "../../extract/json/writer";
import { JsonBytes } from "../../json/values";
import { noMemory } from "../../memory/budget";
import { ByteBuffer } from "../../memory/buffer";
import { encodeUtf8 } from "../../text/utf8";
import { type PageResult, TextPage, type Window } from "./text-page";

/** What a parsed value takes of the heap besides its text: its place in an array, and a string's header. */
export const VALUE_OVERHEAD_BYTES = 48;

/**
 * One page of a structured answer. It gathers as JSON text on the call's lease.
 * An array or object is cut between its items, and `offset` counts those; a string is cut as text is.
 */
export class ValuePage implements Answer, JsonOutput {
  private hasOverflowed = false;
  private string: TextPage | undefined = undefined;
  private readonly buffer: ByteBuffer;
  private room: number;
  /** The size up to the last whole item. */
  private wholeSize = 0;
  private closer = "";
  private index = -1;
  private key: Key = null;

  constructor(private readonly window: Window) {
    this.buffer = new ByteBuffer(window.lease);
    this.room = window.cap;
  }

  get isFull(): boolean {
    return this.hasOverflowed || !!this.string?.isFull;
  }

  take(kind: Kind, value?: Scalar): Contents | undefined {
    if (kind === "string") {
      const string = (this.string = new TextPage(this.window));
      return { text: (piece) => void string.write(piece) };
    }
    if (value !== undefined) return writeJson({ write: (text) => this.append(encodeUtf8(text)) }, "", kind, value);
    this.append(encodeUtf8(kind === "array" ? "[" : "{"));
    this.closer = kind === "array" ? "]" : "}";
    this.room--;
    return { child: (key) => this.nextItem(key) };
  }

  /** Makes the answer an array. The function adds an item, and returns false when no more are wanted. */
  list(): (item: unknown) => boolean {
    this.take("array");
    return (item) => {
      show(item, this.nextItem(this.index + 1));
      return !this.hasOverflowed;
    };
  }

  /** Sets some of the cap aside for what surrounds the answer, if that much is left. */
  reserve(bytes: number): boolean {
    if (this.buffer.length + bytes > this.room) return false;
    this.room -= bytes;
    return true;
  }

  count(): void {}

  name(): void {}

  write(text: string): boolean {
    const bytes = encodeUtf8(text);
    this.hasOverflowed ||= this.buffer.length + bytes.length > this.room || !this.buffer.write(bytes);
    return !this.hasOverflowed;
  }

  result(): PageResult {
    if (this.string) return this.string.result();
    const { offset } = this.window;
    if (this.hasOverflowed) this.buffer.truncate(this.wholeSize);
    this.append(encodeUtf8(this.closer));
    const result: PageResult = { body: new JsonBytes(this.buffer, offset), truncated: this.hasOverflowed };
    if (!this.hasOverflowed) return result;
    result.next_offset = this.index;
    if (this.index === offset) {
      const item = typeof this.key === "string" ? `The member ${quote(this.key)}` : `Item ${offset}`;
      result.hint = `${item} alone is too large. Ask for a part of it, raise max_body_bytes, or skip it with offset ${offset + 1}.`;
    }
    return result;
  }

  private nextItem(key: Key): Visit | undefined {
    if (this.hasOverflowed || ++this.index < this.window.offset) return undefined;
    this.settle();
    this.key = key;
    const comma = this.index > this.window.offset ? "," : "";
    const prefix = this.closer === "]" ? comma : comma + memberPrefix(this, key);
    return (kind, value) => writeJson(this, prefix, kind, value, 1);
  }

  private settle(): void {
    this.wholeSize = this.buffer.length;
  }

  private append(bytes: Uint8Array): boolean {
    if (!this.buffer.write(bytes)) throw noMemory("the answer");
    return true;
  }
}
