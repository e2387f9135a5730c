import { sliceAt } from "../text/utf8";
import type { JsonReader, Token } from "./reader";

/** A `ByteBuffer` is one. */
export interface TextOutput {
  /** Returns false when no more is wanted. */
  writeText(text: string): boolean;
}

/** Text is escaped this much at a time, which makes it six times as long at most, and passed on once there is this much. */
export const SLICE_CHARS = 256;

/** Writes compact JSON a token at a time, and puts in the commas. The caller keeps to the grammar. */
export class JsonWriter {
  /** The output has refused something, and all that followed has been dropped. */
  isFull = false;
  private pending = "";
  private separator = "";
  /** A name, string or number has begun and has more pieces. */
  private isInToken = false;
  /** The closing brackets that are due, innermost first. */
  private closers = "";

  constructor(private readonly output: TextOutput) {}

  get depth(): number {
    return this.closers.length;
  }

  open(kind: "object" | "array"): void {
    this.put(this.separator + (kind === "object" ? "{" : "["));
    this.closers = (kind === "object" ? "}" : "]") + this.closers;
    this.separator = "";
  }

  /** Closes the innermost container. */
  end(): void {
    this.put(this.closers[0]);
    this.closers = this.closers.slice(1);
    this.endValue();
  }

  /** With `isPartial`, the next call goes on with the same name. `string` and `raw` do likewise. */
  name(text: string, isPartial = false): void {
    this.string(text, isPartial);
    if (!isPartial) this.separator = ":";
  }

  string(text: string, isPartial = false): void {
    // On one short string the engine neither recurses nor keeps a name, and is many times faster than a script.
    if (text.length <= SLICE_CHARS) {
      const json = JSON.stringify(text);
      const isWhole = !this.isInToken && !isPartial;
      return this.raw(isWhole ? json : json.slice(this.isInToken ? 1 : 0, isPartial ? -1 : undefined), isPartial);
    }
    for (let at = 0, slice; (slice = sliceAt(text, at, SLICE_CHARS)); at += slice.length) {
      this.string(slice, true);
    }
    this.string("", isPartial);
  }

  /** A value that is JSON already, such as a number's own digits. */
  raw(json: string, isPartial = false): void {
    this.put(this.isInToken ? json : this.separator + json);
    this.isInToken = isPartial;
    if (!isPartial) this.endValue();
  }

  /** A number that is not finite is written as null. */
  scalar(value: string | number | bigint | boolean | null): void {
    if (typeof value === "string") this.string(value);
    else this.raw(typeof value === "number" && !Number.isFinite(value) ? "null" : String(value));
  }

  /** `name` and `scalar` in one step, for a short name and value. */
  member(name: string, value: string | number | boolean): void {
    this.put(`${this.separator}${JSON.stringify(name)}:${JSON.stringify(value)}`);
    this.separator = ",";
  }

  /** Writes the token that `reader` has just given. */
  copy(reader: JsonReader, token: Token): void {
    if (token === "object" || token === "array") this.open(token);
    else if (token === "end") this.end();
    else if (token === "name") this.name(reader.text(), reader.isPartial);
    else if (token === "string") this.string(reader.text(), reader.isPartial);
    else if (token === "number") this.raw(reader.text(), reader.isPartial);
    else if (token !== "more" && token !== "done") this.raw(token);
  }

  /** Passes on all that has been written. False once the output is full. */
  flush(): boolean {
    const { pending } = this;
    this.pending = "";
    if (pending && !this.isFull) this.isFull = !this.output.writeText(pending);
    return !this.isFull;
  }

  /** Nothing separates the values at the top: that is up to the caller. */
  private endValue(): void {
    this.separator = this.closers ? "," : "";
  }

  private put(text: string): void {
    this.pending += text;
    if (this.pending.length >= SLICE_CHARS) this.flush();
  }
}
