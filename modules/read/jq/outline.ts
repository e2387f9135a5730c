import { JsonError, type Token, WINDOW_BYTES } from "../../base/json/reader";
import type { Sink } from "../../base/stage";
import { encodeUtf8 } from "../../base/text/utf8";
import { sliceChars } from "../measure";
import type { TextOutput } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import type { Workspace } from "../store/workspace";
import { notJson, Tokens } from "./tokens";
import { MAX_NUMBER_CHARS } from "./values/numbers";

/** Elements differ, so the first few of each array are merged. The rest are only counted. */
const SAMPLED_ELEMENTS = 8;
const MAX_LISTED_KEYS = 100;
const MAX_SAMPLE_CHARS = 40;
const MAX_PATH_BYTES = 200;
const MAX_LEVELS = 12;
/** What is remembered of the lines under one array, so as not to repeat them. */
const MAX_SEEN_BYTES = 4096;
/** A path, a type and a line feed. */
const MAX_HEAD_BYTES = MAX_PATH_BYTES + 16;
const MAX_CHARACTER_BYTES = 4;

export const OUTLINE_BYTES = WINDOW_BYTES + MAX_SEEN_BYTES + MAX_HEAD_BYTES;

const IDENTIFIER = /^[A-Za-z_]\w*?$/;

interface Container {
  readonly isArray: boolean;
  readonly pathLength: number;
  listed: number;
}

/** Lines in one block, each between line feeds. */
class LineSet {
  private readonly lines: TextBuffer;

  constructor(block: Uint8Array) {
    this.lines = new TextBuffer(block);
    this.lines.add("\n");
  }

  get isFull(): boolean {
    return this.lines.length > MAX_SEEN_BYTES;
  }

  clear(): void {
    this.lines.length = "\n".length;
  }

  /** False if it was there already. When the block is full, it is not added. */
  add(line: string): boolean {
    if (this.lines.includes(`\n${line}\n`)) return false;
    if (!this.isFull) this.lines.add(`${line}\n`);
    return true;
  }
}

/** Whether its UTF-8 takes `most` bytes at most. Few paths are long enough to need counting. */
function fitsIn(path: string, most: number): boolean {
  return path.length * MAX_CHARACTER_BYTES <= most || encodeUtf8(path).length <= most;
}

/** Writes a document's shape, a line for each jq path: `.days[].high: number 21.5`, `.days: array of 7`. */
export class OutlineReader implements Sink {
  private readonly tokens: Tokens;
  private readonly seen: LineSet;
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
    this.seen = new LineSet(space.take(MAX_SEEN_BYTES + MAX_HEAD_BYTES));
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
      if (parent?.isArray) this.descend(parent, this.pathTo(parent, "[]"));
      if (token !== "array" && token !== "object") this.takeScalar(token);
      else open.push({ isArray: token === "array", pathLength: this.path.length, listed: 0 });
      if (token === "array") this.openArrays++;
    }
    if (open.length) this.skipIfListed();
  }

  private skipIfListed(): void {
    const { isArray, listed } = this.open[this.open.length - 1];
    const most = !isArray ? MAX_LISTED_KEYS : this.seen.isFull ? 1 : SAMPLED_ELEMENTS;
    const isTooLong = isArray && !listed && !fitsIn(this.path, MAX_PATH_BYTES - "[]".length);
    if (listed >= most || isTooLong || this.open.length > MAX_LEVELS) this.tokens.countRest();
  }

  private pathTo({ pathLength }: Container, step: string): string {
    return (this.path.slice(0, pathLength) || (step[0] === "[" ? "." : "")) + step;
  }

  private descend(parent: Container, path: string): void {
    this.path = path;
    parent.listed++;
  }

  private takeName(parent: Container): void {
    const { tokens } = this;
    const name = tokens.reader.isPartial ? undefined : tokens.reader.text();
    const isShort = name !== undefined && name.length <= MAX_PATH_BYTES;
    const step = isShort && (IDENTIFIER.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`);
    const path = step && this.pathTo(parent, step);
    if (path && fitsIn(path, MAX_PATH_BYTES)) this.descend(parent, path);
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
    const text = reader.text();
    const start = sliceChars(text, 0, MAX_SAMPLE_CHARS);
    return ` ${JSON.stringify(start)}${start === text ? "" : "..."}`;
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
