import { JsonError, type Token, WINDOW_BYTES } from "../../json/reader";
import { JsonWriter } from "../../json/writer";
import type { Sink } from "../../ports";
import { decodeUtf8, encodeUtf8 } from "../../text/utf8";
import type { TextOutput } from "../reading";
import type { Workspace } from "../store/workspace";
import { notJson, Tokens } from "./tokens";
import { MAX_NUMBER_CHARS } from "./values/numbers";
import { skipChars } from "./values/strings";

/** Elements differ, so the first few of each array are merged. The rest are only counted. */
const SAMPLED_ELEMENTS = 8;
const MAX_LISTED_KEYS = 100;
const MAX_SAMPLE_CHARS = 40;
const MAX_PATH_BYTES = 200;
const MAX_LEVELS = 12;
/** What is remembered of the lines under one array, so as not to repeat them. */
const MAX_SEEN_BYTES = 4096;
/** A path, a type and a byte for their length. */
const MAX_HEAD_BYTES = MAX_PATH_BYTES + 16;
const QUICK_TEXTS = 8;

export const OUTLINE_BYTES = WINDOW_BYTES + MAX_SEEN_BYTES + MAX_HEAD_BYTES;

const IDENTIFIER = /^[A-Za-z_]\w*?$/;

interface Container {
  readonly isArray: boolean;
  readonly pathLength: number;
  listed: number;
}

function quoted(text: string): string {
  let json = "";
  const writer = new JsonWriter({ writeText: (piece) => !!(json += piece) });
  writer.string(text);
  writer.flush();
  return json;
}

/** Short texts in one block, each after a byte for its length. */
class TextSet {
  size = 0;
  /** The first few again, where the engine compares them much faster. Most elements have few paths. */
  private readonly first: string[] = [];

  constructor(private readonly block: Uint8Array) {}

  clear(): void {
    this.size = this.first.length = 0;
  }

  /** False if it was there already. When the block is full, it is not added. */
  add(text: string): boolean {
    const { block, first } = this;
    if (first.includes(text)) return false;
    if (first.length < QUICK_TEXTS) first.push(text);
    const bytes = encodeUtf8(text);
    for (let at = 0; at < this.size; at += 1 + block[at]) {
      let unchecked = block[at] === bytes.length ? bytes.length : -1;
      while (unchecked > 0 && block[at + unchecked] === bytes[unchecked - 1]) unchecked--;
      if (!unchecked) return false;
    }
    if (this.size >= MAX_SEEN_BYTES) return true;
    block[this.size] = bytes.length;
    block.set(bytes, this.size + 1);
    this.size += 1 + bytes.length;
    return true;
  }
}

/** Writes a document's shape, a line for each jq path: `.days[].high: number 21.5`, `.days: array of 7`. */
export class OutlineReader implements Sink {
  private readonly tokens: Tokens;
  private readonly seen: TextSet;
  private readonly open: Container[] = [];
  private openArrays = 0;
  /** The path of the value that comes next. */
  private path = "";
  private documents = 0;
  private isFull = false;

  constructor(
    space: Workspace,
    private readonly output: Pick<TextOutput, "writeBytes">,
  ) {
    this.tokens = new Tokens(space.take(WINDOW_BYTES));
    this.seen = new TextSet(space.take(MAX_SEEN_BYTES + MAX_HEAD_BYTES));
  }

  write(bytes: Uint8Array): boolean {
    this.tokens.reader.feed(bytes);
    return this.read();
  }

  end(): void {
    this.tokens.reader.finish();
    if (!this.read() || this.documents === 1) return;
    if (!this.documents) throw notJson(new JsonError("it is empty"));
    this.line(`That is the first of ${this.documents} documents. A filter runs on each.`);
  }

  private read(): boolean {
    try {
      for (let token; !this.isFull && (token = this.tokens.next()) !== "more" && token !== "done";) this.take(token);
      return !this.isFull;
    } catch (error) {
      throw error instanceof JsonError ? notJson(error) : error;
    }
  }

  private take(token: Token): void {
    const { open, tokens } = this;
    const parent: Container | undefined = open[open.length - 1];
    if (token === "name") return this.takeName(parent);
    if (token === "end") this.endContainer();
    else if (!parent && this.documents++) return tokens.dropValue(token);
    else {
      if (parent?.isArray) this.descend(parent, "[]");
      if (token !== "array" && token !== "object") this.takeScalar(token);
      else open.push({ isArray: token === "array", pathLength: this.path.length, listed: 0 });
      if (token === "array") this.openArrays++;
    }
    if (open.length) this.skipIfListed();
  }

  private skipIfListed(): void {
    const { isArray, listed, pathLength } = this.open[this.open.length - 1];
    const most = !isArray ? MAX_LISTED_KEYS : this.seen.size < MAX_SEEN_BYTES ? SAMPLED_ELEMENTS : 1;
    const isTooLong = isArray && !listed && encodeUtf8(this.path.slice(0, pathLength)).length + 2 > MAX_PATH_BYTES;
    if (listed >= most || isTooLong || this.open.length > MAX_LEVELS) this.tokens.countRest();
  }

  private pathTo({ pathLength }: Container, step: string): string {
    return (this.path.slice(0, pathLength) || (step[0] === "[" ? "." : "")) + step;
  }

  private descend(parent: Container, step: string): void {
    this.path = this.pathTo(parent, step);
    parent.listed++;
  }

  private takeName(parent: Container): void {
    const { tokens } = this;
    const name = tokens.reader.isPartial ? undefined : tokens.reader.text();
    const isShort = name !== undefined && name.length <= MAX_PATH_BYTES;
    const step = isShort && (IDENTIFIER.test(name) ? `.${name}` : `[${quoted(name)}]`);
    if (step && encodeUtf8(this.pathTo(parent, step)).length <= MAX_PATH_BYTES) this.descend(parent, step);
    else tokens.dropMember();
  }

  private takeScalar(token: Token): void {
    const { tokens } = this;
    const head = this.newHead(token === "true" || token === "false" ? "boolean" : token);
    if (head) this.line(head + this.sample(token));
    tokens.dropValue(token);
  }

  private sample(token: Token): string {
    const { reader } = this.tokens;
    if (token === "number") return reader.end - reader.start > MAX_NUMBER_CHARS ? "" : ` ${reader.text()}`;
    if (token !== "string") return token === "null" ? "" : ` ${token}`;
    const bytes = this.tokens.bytes();
    const end = skipChars(bytes, 0, bytes.length, MAX_SAMPLE_CHARS);
    return ` ${quoted(decodeUtf8(bytes.subarray(0, end)) as string)}${end < bytes.length ? "..." : ""}`;
  }

  private endContainer(): void {
    const { isArray, listed, pathLength } = this.open.pop() as Container;
    const { count } = this.tokens.reader;
    this.path = this.path.slice(0, pathLength);
    if (isArray && --this.openArrays === 0) this.seen.clear();
    const head = (isArray || !count || count > listed) && this.newHead(isArray ? "array" : "object");
    if (head) this.line(`${head} of ${count}${isArray ? "" : count ? ` keys, ${listed} listed` : " keys"}`);
  }

  /** The start of the line for a value of this type at the path, unless that line has been written. */
  private newHead(type: string): string | false {
    const head = `${this.path || "."}: ${type}`;
    return (!this.openArrays || this.seen.add(head)) && head;
  }

  private line(text: string): void {
    this.isFull = !this.output.writeBytes(encodeUtf8(`${text}\n`));
  }
}
