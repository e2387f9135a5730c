import { Failure, quote } from "../../capability/failure";
import type { Answer } from "../../extract/json/jq";
import { type Contents, type Key, type Kind, type Scalar, show, type Visit } from "../../extract/json/visit";
import { type JsonOutput, memberPrefix, writeJson } from "../../extract/json/writer";
import { affordsNames } from "../../text/names";
import { decodeUtf8, encodeUtf8 } from "../../text/utf8";
import { type PageResult, TextPage, type Window } from "./text-page";

/** A page may take this many of XS's slots for each value that the host allows in an input. */
const SLOTS_PER_INPUT_VALUE = 5;
/** What a parsed value takes of the heap besides its text: its place in an array, and a string's header. */
export const VALUE_OVERHEAD_BYTES = 48;

/**
 * One page of a structured answer. It gathers as JSON text in scratch space and is parsed at the end.
 * An array or object is cut between its items, and `offset` counts those; a string is cut as text is.
 */
export class ValuePage implements Answer, JsonOutput {
  private hasOverflowed = false;
  private string: TextPage | undefined = undefined;
  private readonly buffer: Uint8Array;
  private room: number;
  private size = 0;
  private heapLeft: number;
  private slotsLeft: number;
  /** The heap that the text so far will need; then the same, and the size, up to the last whole item. */
  private heap = 0;
  private wholeHeap = 0;
  private wholeSize = 0;
  private closer = "";
  /** False once the engine has no room for a member's name. The page is then given as JSON text. */
  private mayParse = true;
  private index = -1;
  private key: Key = null;

  constructor(private readonly window: Window) {
    const { ports, cap } = window;
    // An empty array, or a lone number, is given whatever the cap.
    this.buffer = ports.allocate(Math.max(cap, 32));
    this.room = Math.min(cap, this.buffer.length);
    // The ceiling may be a little lower by the time the page is parsed.
    this.heapLeft = ports.bodyCeiling() * 0.875;
    this.slotsLeft = ports.limits.inputValues * SLOTS_PER_INPUT_VALUE;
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
    if (this.size + bytes > this.room) return false;
    this.room -= bytes;
    return true;
  }

  count(kind: Kind, isMember: boolean): void {
    this.slotsLeft -= (isMember ? 2 : 1) + (kind === "array" ? 2 : kind === "object" ? 1 : 0);
    this.heap += VALUE_OVERHEAD_BYTES;
  }

  name(name: string): void {
    this.mayParse &&= affordsNames([name], "server");
    // Looking it up makes it a property name now, so that it counts against the next one.
    if (this.mayParse) Object.hasOwn(this, name);
  }

  write(text: string): boolean {
    const bytes = encodeUtf8(text);
    // While it is parsed, the text is in the heap twice.
    this.heap += 2 * bytes.length;
    this.hasOverflowed ||= this.size + bytes.length > this.room || this.heap > this.heapLeft || this.slotsLeft < 0;
    return !this.hasOverflowed && this.append(bytes);
  }

  result(): PageResult {
    if (this.string) return this.string.result();
    const { ports, offset } = this.window;
    if (!this.hasOverflowed) this.settle();
    if (this.wholeHeap > ports.bodyCeiling()) {
      throw new Failure("Busy", "Other work took the memory that the answer needs.", "Try again.", true);
    }
    this.size = this.wholeSize;
    this.append(encodeUtf8(this.closer));
    const text = decodeUtf8(this.buffer.subarray(0, this.size)) as string;
    const result: PageResult = { body: this.mayParse ? JSON.parse(text) : text, truncated: this.hasOverflowed };
    if (!this.mayParse) result.hint = "The body is JSON text, because the device has no room for more field names.";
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
    this.wholeSize = this.size;
    this.wholeHeap = this.heap;
  }

  private append(bytes: Uint8Array): boolean {
    this.buffer.set(bytes, this.size);
    this.size += bytes.length;
    return true;
  }
}
