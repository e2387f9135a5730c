// A tool call's input, which servers send in pieces of a string, as an object, twice over, or cut short.
import { readerOver } from "../../base/json/reader";
import { JsonSpan } from "../../base/json/span";
import { writeValue } from "../../base/json/stream";
import { JsonBytes, JsonText } from "../../base/json/values";
import { ByteBuffer } from "../../base/memory/buffer";
import type { Draft } from "./draft";

const EMPTY = /^\s*\{\s*\}\s*$/;
const OPENS = /^\s*\{/;

function isJsonObject(buffer: ByteBuffer): boolean {
  try {
    const reader = readerOver(buffer);
    const token = reader.next();
    reader.finishValue(token);
    return token === "object" && reader.next() === "done";
  } catch {
    return false;
  }
}

export class CallInput {
  /** The outermost brace has been closed. */
  isWhole = false;
  /** The input's JSON: at once if it came as a value, and after `finish` if it came in a string. */
  readonly json: ByteBuffer;
  /** The string so far, as it was written, because a piece may end between the halves of a character. */
  private text?: ByteBuffer;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  constructor(
    private readonly draft: Draft<unknown>,
    first?: JsonSpan,
  ) {
    this.json = new ByteBuffer(draft.lease);
    this.add(first);
  }

  get isEmpty(): boolean {
    return !this.text && !this.json.length;
  }

  /** An object that follows a whole one takes its place, unless it is `{}`. */
  add(piece: JsonSpan | undefined): void {
    if (!piece || piece.isEmpty) return;
    const isText = piece.kind === "string";
    if (this.isWhole || !isText) {
      const start = isText ? piece.short() : piece.buffer.text(piece.from, Math.min(piece.to, piece.from + 8));
      if (!this.isEmpty && (EMPTY.test(start) || !start.trim())) return;
      if (!isText || OPENS.test(start)) this.clear();
    }
    this.isWhole = !isText;
    if (!isText) return this.draft.write(this.json, piece);
    this.text = this.draft.extend(this.text, piece);
    for (const text of piece.texts()) this.followBraces(text);
  }

  /** For the tool. One with no fields may have been given nothing. */
  finish(): JsonBytes {
    const { draft, json, text } = this;
    if (text) {
      draft.write(text, '"');
      for (const piece of new JsonSpan(text, 0, text.length, "string").texts()) draft.write(json, piece);
      text.close();
      this.text = undefined;
    }
    if (!json.length) draft.write(json, "{}");
    return new JsonBytes(json);
  }

  /**
   * After `finish`, adds it to the messages. A broken input would make every later request invalid, so it goes back
   * as `{}`. The call keeps it, so the model is told what was wrong.
   */
  writeAs(form: "object" | "string"): void {
    const { draft, json } = this;
    const { messages } = draft;
    if (!isJsonObject(json)) draft.write(messages, form === "object" ? "{}" : '"{}"');
    else if (form === "object") draft.write(messages, JsonSpan.of(json));
    else writeValue(new JsonText(json), { writeText: (text) => (draft.write(messages, text), true) });
  }

  private clear(): void {
    this.text?.close();
    this.text = undefined;
    this.json.close();
    this.depth = 0;
    this.isInString = this.isEscaped = false;
  }

  private followBraces(text: string): void {
    const marks = /\\[^]?|["{}]/g;
    marks.lastIndex = this.isEscaped ? 1 : 0;
    this.isEscaped = false;
    for (let mark; (mark = marks.exec(text)?.[0]);) {
      if (mark[0] === "\\") this.isEscaped = mark.length === 1;
      else if (mark === '"') this.isInString = !this.isInString;
      else if (!this.isInString) this.isWhole = !(this.depth += mark === "{" ? 1 : -1);
    }
  }
}
