import { decodeText } from "../text/decode-text";
import type { FileReader } from "../ports";
import { characterBoundary, encodeUtf8, sliceAt } from "../text/utf8";
import { JsonError } from "./reader";
import { JsonBytes, JsonPairs, JsonQuoted, JsonText } from "./values";
import { JsonWriter, SLICE_CHARS, type TextOutput } from "./writer";

/** With such a name and a slice of text, both escaped, a piece is still within its bound. */
const SHORT_NAME_CHARS = 32;

/** A value that is being written, and how far that has got. */
interface Open {
  readonly value: unknown;
  readonly names?: readonly string[];
  at: number;
}

/** What `JSON.stringify` would write in place of `value`; undefined for what it leaves out. */
function plain(value: unknown): unknown {
  const toJson = (value as { toJSON?: unknown } | null | undefined)?.toJSON;
  if (typeof toJson === "function") value = toJson.call(value);
  return typeof value === "function" || typeof value === "symbol" ? undefined : value;
}

/**
 * A value's JSON, in short pieces as they are asked for. The value is plain data, and may hold `JsonText`, `JsonBytes`
 * and `JsonPairs`. It keeps its own stack, and is no generator, whose frame would take a kilobyte of XS's heap.
 */
export class JsonStream implements FileReader, TextOutput {
  private readonly writer = new JsonWriter(this);
  private readonly open: Open[] = [];
  private ready = "";
  private unread?: Uint8Array;

  constructor(value: unknown) {
    this.enter(plain(value));
  }

  /** `nextText` has given the last piece. */
  get isDone(): boolean {
    return !this.open.length;
  }

  /** The next piece, of under 2,048 characters; empty at the end. Throws a `JsonError` for a value that holds itself. */
  nextText(): string {
    while (!this.ready && this.open.length) this.advance(this.open[this.open.length - 1]);
    if (!this.open.length) this.writer.flush();
    const text = this.ready;
    this.ready = "";
    return text;
  }

  /** The same as bytes. */
  read(into: Uint8Array): number {
    if (!this.unread?.length) this.unread = encodeUtf8(this.nextText());
    const piece = this.unread.subarray(0, into.length);
    into.set(piece);
    this.unread = this.unread.subarray(piece.length);
    return piece.length;
  }

  close(): void {}

  /** For its writer. */
  writeText(text: string): boolean {
    this.ready += text;
    return true;
  }

  private enter(value: unknown): void {
    const { writer, open } = this;
    const isLongText = typeof value === "string" && value.length > SLICE_CHARS;
    if (!isLongText && (typeof value !== "object" || !value)) return writer.scalar((value ?? null) as string);
    if (isLongText || value instanceof JsonText || value instanceof JsonBytes) return void open.push({ value, at: 0 });
    if (value instanceof JsonQuoted) return void open.push({ value: new JsonStream(value.value), at: 0 });
    if (open.some((it) => it.value === value)) throw new JsonError("it holds itself");
    const isList = Array.isArray(value);
    writer.open(isList ? "array" : "object");
    open.push({ value, names: isList || value instanceof JsonPairs ? undefined : Object.keys(value), at: 0 });
  }

  private advance(top: Open): void {
    const { value, names } = top;
    if (names) return top.at < names.length ? this.writeMember(value as object, names[top.at++]) : this.end();
    if (typeof value === "string") return this.writeSlice(top, value);
    if (value instanceof JsonText || value instanceof JsonBytes) return this.writeBytes(top, value);
    if (value instanceof JsonStream) return this.writeQuoted(value);
    const items = value instanceof JsonPairs ? value.pairs : (value as unknown[]);
    if (top.at === items.length) return this.end();
    const item = items[top.at++];
    if (items === value) return this.enter(plain(item));
    this.writer.name((item as string[])[0]);
    this.enter((item as string[])[1]);
  }

  private end(): void {
    this.open.pop();
    this.writer.end();
  }

  private writeMember(holder: object, name: string): void {
    const given = (holder as Record<string, unknown>)[name];
    const type = typeof given;
    const isShort =
      type === "string" ? (given as string).length <= SLICE_CHARS : type === "number" || type === "boolean";
    if (isShort && name.length <= SHORT_NAME_CHARS) return this.writer.member(name, given as string);
    const member = plain(given);
    if (member === undefined) return;
    this.writer.name(name);
    this.enter(member);
  }

  private writeSlice(top: Open, text: string): void {
    const slice = sliceAt(text, top.at, SLICE_CHARS);
    top.at += slice.length;
    this.writer.string(slice, !!slice);
    if (!slice) this.open.pop();
  }

  private writeQuoted(inner: JsonStream): void {
    const text = inner.nextText();
    this.writer.string(text, !!text);
    if (!text) this.open.pop();
  }

  private writeBytes(top: Open, value: JsonText | JsonBytes): void {
    const { buffer } = value;
    const isPartial = buffer.length - top.at > SLICE_CHARS;
    let bytes = buffer.bytes(top.at, isPartial ? top.at + SLICE_CHARS : buffer.length);
    if (isPartial) bytes = bytes.subarray(0, characterBoundary(bytes, bytes.length));
    else this.open.pop();
    top.at += bytes.length;
    if (value instanceof JsonText) this.writer.string(decodeText(bytes), isPartial);
    else this.writer.raw(decodeText(bytes), isPartial);
  }
}

/** Writes all of `value` as JSON. False if `output` filled up first. */
export function writeValue(value: unknown, output: TextOutput): boolean {
  const stream = new JsonStream(value);
  for (let text; (text = stream.nextText());) if (!output.writeText(text)) return false;
  return true;
}
