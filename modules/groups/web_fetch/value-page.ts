import { quote } from "../../capability/failure";
import { unsupported } from "../../extract/json/errors";
import type { Answer } from "../../extract/json/jq";
import { MAX_NUMBER_CHARS, numberTooLong } from "../../extract/json/values/numbers";
import { writeValue } from "../../json/stream";
import { JsonBytes, JsonText } from "../../json/values";
import { JsonWriter, type TextOutput } from "../../json/writer";
import { noMemory } from "../../memory/budget";
import { bufferBytes, ByteBuffer } from "../../memory/buffer";
import { encodeUtf8 } from "../../text/utf8";
import { type PageResult, TextPage, type Window } from "./text-page";

/** An app that gets the answer as an object may go through it by recursion, on a small stack. */
const MAX_ANSWER_DEPTH = 24;

/** One page of an array or object. It is cut between items, and `offset` counts those. */
class ItemsPage implements TextOutput {
  isFull = false;
  /** For the present item, unless that is on an earlier page and need not be measured. */
  writer: JsonWriter | undefined = undefined;
  name: string | undefined = undefined;
  /** The size of all items so far, those of earlier pages included. It is counted until it passes the cap. */
  totalBytes = 2;
  private readonly buffer: ByteBuffer;
  private index = -1;
  /** The size of the page up to the last whole item. */
  private wholeSize = 0;

  constructor(
    private readonly window: Window,
    private readonly brackets: "[]" | "{}",
  ) {
    this.buffer = new ByteBuffer(window.lease);
    if (!this.buffer.writeText(brackets[0])) throw noMemory("the answer");
  }

  beginItem(): void {
    const { offset, cap } = this.window;
    if (this.isFull) return;
    this.wholeSize = this.buffer.length;
    this.name = undefined;
    this.writer = ++this.index >= offset || this.totalBytes <= cap ? (this.writer ?? new JsonWriter(this)) : undefined;
    if (this.index > offset) this.writeText(",");
    else if (this.index) this.totalBytes++;
  }

  endItem(): void {
    this.writer?.flush();
  }

  writeText(text: string): boolean {
    const { buffer, window } = this;
    const bytes = encodeUtf8(text);
    this.totalBytes += bytes.length;
    if (this.index < window.offset) return true;
    // The last byte is written now and taken back, so that there is memory for the closing bracket.
    this.isFull ||= buffer.length + bytes.length >= window.cap || !buffer.write(bytes) || !buffer.writeText(" ");
    if (!this.isFull) buffer.truncate(buffer.length - 1);
    return !this.isFull;
  }

  result(): PageResult {
    const { buffer, index } = this;
    const { offset } = this.window;
    if (this.isFull) buffer.truncate(this.wholeSize);
    buffer.writeText(this.brackets[1]);
    const result: PageResult = { body: new JsonBytes(buffer, offset), truncated: this.isFull };
    if (this.isFull) result.next_offset = index;
    if (this.isFull && index === offset) {
      const item = this.name === undefined ? `Item ${offset}` : `The member ${quote(this.name)}`;
      result.hint = `${item} alone is too large. Ask for a part of it, raise max_body_bytes, or skip it with offset ${offset + 1}.`;
    }
    return result;
  }
}

/** One page of a filter's answer. An array or object is cut between its items, and a string as text is. */
export class ValuePage implements Answer {
  private items: ItemsPage | undefined = undefined;
  private text: TextPage | undefined = undefined;
  private scalar: ByteBuffer | undefined = undefined;
  /** The size of a string's text, with what earlier pages had. */
  private textBytes = 0;
  private depth = 0;
  /** A token has more pieces to come, or a name waits for its value. */
  private isMidway = false;
  private hint: string | undefined = undefined;
  private hasGivenUp = false;

  constructor(private readonly window: Window) {}

  get bytesNeeded(): number {
    return bufferBytes(this.window.cap);
  }

  get isFull(): boolean {
    return this.hasGivenUp || !!(this.items ?? this.text)?.isFull;
  }

  advise(hint: string): void {
    this.hint = hint;
  }

  becomeList(): void {
    if (this.depth) return;
    const hasOutput = this.items || this.text || this.scalar;
    if ((this.items?.totalBytes ?? this.textBytes) > this.window.cap && !this.scalar) {
      // Earlier pages were of the first output alone, so `offset` counts its parts.
      this.hasGivenUp = true;
      return this.advise('More JSON documents follow. For the outputs of all, end the filter with ", empty".');
    }
    const first = hasOutput && (this.result().body as JsonBytes | JsonText);
    this.text = this.scalar = undefined;
    this.open("array");
    if (!first) return;
    const items = this.items as ItemsPage;
    items.beginItem();
    writeValue(first, items);
    first.buffer.close();
  }

  open(kind: "object" | "array"): void {
    if (!this.depth) this.items = new ItemsPage(this.window, kind === "array" ? "[]" : "{}");
    else this.writerForToken()?.open(kind);
    this.isMidway = false;
    if (++this.depth > MAX_ANSWER_DEPTH)
      throw unsupported(`an answer of more than ${MAX_ANSWER_DEPTH} levels of nesting`);
  }

  end(): void {
    if (--this.depth) this.items?.writer?.end();
    return this.endToken(false);
  }

  name(text: string, isPartial = false): void {
    this.writerForToken()?.name(text, isPartial);
    if (this.depth === 1) (this.items as ItemsPage).name ??= text;
    this.isMidway = true;
  }

  string(text: string, isPartial = false): void {
    if (this.depth) this.writerForToken()?.string(text, isPartial);
    else {
      if (this.textBytes <= this.window.cap) this.textBytes += encodeUtf8(text).length;
      (this.text ??= new TextPage(this.window)).write(text);
    }
    return this.endToken(isPartial);
  }

  /** A lone number, boolean or null is given whatever the cap. */
  raw(json: string, isPartial = false): void {
    if (this.depth) this.writerForToken()?.raw(json, isPartial);
    else if (json.length > MAX_NUMBER_CHARS) throw numberTooLong();
    else if (!(this.scalar = new ByteBuffer(this.window.lease)).writeText(json)) throw noMemory("the answer");
    return this.endToken(isPartial);
  }

  result(): PageResult {
    const page = this.items ?? this.text;
    if (!page && !this.scalar) return { body: [], truncated: false, hint: "The filter gave no output." };
    const result = page?.result() ?? { body: new JsonBytes(this.scalar as ByteBuffer), truncated: false };
    if (this.hint) result.hint ??= this.hint;
    return result;
  }

  private writerForToken(): JsonWriter | undefined {
    const items = this.items as ItemsPage;
    if (this.depth === 1 && !this.isMidway) items.beginItem();
    return items.writer;
  }

  private endToken(isPartial: boolean): void {
    this.isMidway = isPartial;
    if (this.depth === 1 && !isPartial) this.items?.endItem();
  }
}
