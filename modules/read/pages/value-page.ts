import { JsonReader, type Token } from "../../base/json/reader";
import { writeValue } from "../../base/json/stream";
import { JsonBytes, type JsonText } from "../../base/json/values";
import { noMemory } from "../../base/memory/budget";
import { bufferBytes, ByteBuffer } from "../../base/memory/buffer";
import { ItemPage } from "./item-page";
import { type PageResult, TextPage, type Window } from "./text-page";

/** The name that the JSON of a member begins with, if all of it is there. */
function firstName(bytes: Uint8Array): string | undefined {
  const reader = new JsonReader({ window: new Uint8Array(bytes.length + 1) });
  reader.feed(bytes);
  return reader.next() === "string" ? reader.text() : undefined;
}

function joined(hint: string | undefined, more: string): string {
  return hint ? `${hint} ${more}` : more;
}

/** One page of a filter's answer. An array or object is cut between its items, and a string as text is. */
export class ValuePage {
  private items: ItemPage | undefined = undefined;
  private text: TextPage | undefined = undefined;
  private scalar: ByteBuffer | undefined = undefined;
  /** The size of a string's text, with what earlier pages had. */
  private textBytes = 0;
  private isList = false;
  private hint: string | undefined = undefined;
  private hasGivenUp = false;

  constructor(readonly window: Window) {}

  /** The most that it will take of the lease. */
  get bytesNeeded(): number {
    return bufferBytes(this.window.cap);
  }

  get isFull(): boolean {
    return this.hasGivenUp || !!(this.items ?? this.text)?.isFull;
  }

  /** How many more bytes of items fit. */
  get room(): number {
    return this.items?.bytesLeft ?? this.window.cap - "[]".length;
  }

  advise(hint: string): void {
    this.hint = joined(this.hint, hint);
  }

  /** Takes back all that it has been given. */
  start(isList: boolean): void {
    this.takeAnswer()?.buffer.close();
    this.textBytes = 0;
    this.isList = false;
    this.hint = undefined;
    if (isList) this.becomeList();
  }

  /** From now on it is an array of all outputs, any earlier one included. */
  becomeList(): void {
    if (this.isList) return;
    this.isList = true;
    if ((this.items?.totalBytes ?? this.textBytes) > this.window.cap) {
      // Earlier pages were of the first output alone, so `offset` counts its parts.
      this.hasGivenUp = true;
      return this.advise('More JSON documents follow. For the outputs of all, end the filter with ", empty".');
    }
    const first = this.takeAnswer();
    this.items = new ItemPage(this.window, "[]");
    if (!first) return;
    this.items.beginItem();
    writeValue(first, this.items);
    first.buffer.close();
  }

  /** Takes a stretch of core/jq/jq-answer.h. A lone number, boolean or null is given whatever the cap. */
  add(shape: Token, bytes: Uint8Array, begun: number, lastStart: number): void {
    const { window } = this;
    if (shape === "array" || shape === "object") {
      const items = (this.items ??= new ItemPage(window, shape === "array" ? "[]" : "{}"));
      if (shape === "object" && begun && items.awaitsFirst) items.firstName = firstName(bytes);
      items.addItems(bytes, begun, lastStart);
    } else if (shape === "string") {
      this.textBytes += bytes.length;
      (this.text ??= new TextPage(window)).write(bytes);
    } else if (!(this.scalar = new ByteBuffer(window.lease)).write(bytes)) throw noMemory("the answer");
  }

  result(): PageResult {
    const { scalar } = this;
    const result: PageResult =
      (this.items ?? this.text)?.result() ??
      (scalar
        ? { body: new JsonBytes(scalar), truncated: false }
        : { body: [], truncated: false, hint: "The filter gave no output." });
    if (this.hint) result.hint = joined(result.hint, this.hint);
    return result;
  }

  private takeAnswer(): JsonBytes | JsonText | undefined {
    const answer = (this.items ?? this.text ?? this.scalar) && (this.result().body as JsonBytes | JsonText);
    this.items = this.text = this.scalar = undefined;
    return answer;
  }
}
