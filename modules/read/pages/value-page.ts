import { writeValue } from "../../base/json/stream";
import { JsonBytes, JsonText } from "../../base/json/values";
import { JsonWriter } from "../../base/json/writer";
import { noMemory } from "../../base/memory/budget";
import { bufferBytes, ByteBuffer } from "../../base/memory/buffer";
import { encodeUtf8 } from "../../base/text/utf8";
import { unsupported } from "../jq/errors";
import type { Answer } from "../jq/jq";
import { MAX_NUMBER_CHARS, numberTooLong } from "../jq/values/numbers";
import { ItemPage } from "./item-page";
import { type PageResult, TextPage, type Window } from "./text-page";

/** An app that gets the answer as an object may go through it by recursion, on a small stack. */
const MAX_ANSWER_DEPTH = 24;

/** One page of a filter's answer. An array or object is cut between its items, and a string as text is. */
export class ValuePage implements Answer {
  private items: ItemPage | undefined = undefined;
  /** For the present item, unless that is on an earlier page and need not be measured. */
  private writer: JsonWriter | undefined = undefined;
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
    this.text = this.scalar = this.writer = undefined;
    this.open("array");
    if (!first) return;
    const items = this.items as ItemPage;
    items.beginItem();
    writeValue(first, items);
    first.buffer.close();
  }

  open(kind: "object" | "array"): void {
    if (!this.depth) this.items = new ItemPage(this.window, kind === "array" ? "[]" : "{}");
    else this.writerForToken()?.open(kind);
    this.isMidway = false;
    if (++this.depth > MAX_ANSWER_DEPTH)
      throw unsupported(`an answer of more than ${MAX_ANSWER_DEPTH} levels of nesting`);
  }

  end(): void {
    if (--this.depth) this.writer?.end();
    return this.endToken(false);
  }

  name(text: string, isPartial = false): void {
    this.writerForToken()?.name(text, isPartial);
    if (this.depth === 1) (this.items as ItemPage).name ??= text;
    this.isMidway = true;
  }

  string(text: string, isPartial = false): void {
    if (this.depth) this.writerForToken()?.string(text, isPartial);
    else {
      const bytes = encodeUtf8(text);
      this.textBytes += bytes.length;
      (this.text ??= new TextPage(this.window)).write(bytes);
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
    const items = this.items as ItemPage;
    if (this.depth > 1 || this.isMidway) return this.writer;
    const isWanted = items.beginItem() || items.totalBytes <= this.window.cap;
    return (this.writer = isWanted ? (this.writer ?? new JsonWriter(items)) : undefined);
  }

  private endToken(isPartial: boolean): void {
    this.isMidway = isPartial;
    if (this.depth === 1 && !isPartial) this.writer?.flush();
  }
}
