import { COST, type Fuel, type Need, type Pipe, type Stage } from "../../base/stage";
import { Scan } from "../../base/text/scan";
import { characterBoundary, decodeUtf8 } from "../../base/text/utf8";
import { decodeText, lengthWithin } from "../../base/text/decode-text";
import { badResponse, type HeadOptions, ResponseHead, textLimit } from "./response-head";

/** For all heads of one response together, and again for a chunk's size line and for the trailers. */
const MAX_HEAD_BYTES = 32768;
/** Likewise. A line costs far more time than its bytes do. */
const MAX_HEAD_LINES = 512;
/** As much of a line as is held: a 4 KB `Location`, with its name and some spaces. */
export const MAX_LINE_BYTES = 4128;
/** As much as is held of a line after the head, where only a chunk's size matters. */
const MAX_BODY_LINE_BYTES = 128;

const CR = 0x0d;
const STATUS_LINE = /^HTTP\/1\.([01]) +?([1-9]\d\d)([ \t]|$)/;
const CHUNK_SIZE = /^(0{0,16}[0-9a-f]{1,12})[ \t]*?(;|$)/i;

type State = "status" | "header" | "body" | "chunk-size" | "chunk-end" | "trailer" | "done";

/** Takes an HTTP/1.1 response, and gives its body without the framing, as views of the input. */
export class ResponseParser implements Stage {
  /** Bytes left of the body or chunk; infinite when the body ends with the connection. */
  private remaining = 0;
  /** How many have been passed on. */
  bodyBytes = 0;
  private state: State = "status";
  private head?: ResponseHead;
  private chunked = false;
  private lineBudget = MAX_HEAD_BYTES;
  private lines = 0;
  /** A line that spans reads. One byte more than the limit is held, to tell a line that was cut. */
  private line?: Uint8Array;
  private lineBytes: number;
  private partialLine?: Uint8Array;

  /** `onHead` gets the final head, and returns false to stop. Interim (1xx) ones are passed over. */
  constructor(
    private readonly method: string,
    private readonly options: HeadOptions,
    private readonly onHead: (head: ResponseHead) => boolean,
  ) {
    this.line = options.line;
    this.lineBytes = options.lineBytes;
  }

  get done(): boolean {
    return this.state === "done";
  }

  /** A shortcut for the middle of a long body: true if the next `length` bytes are all body, and need no step. */
  passes(length: number): boolean {
    if (length >= this.remaining) return false;
    this.remaining -= length;
    this.bodyBytes += length;
    return true;
  }

  /** Is done at the response's end, and leaves what follows that. Throws `RequestFailed`. */
  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    let wanted = true;
    if (input.bytes && this.state !== "body") wanted = this.readLines(input, input.bytes, fuel);
    if (wanted && input.bytes && this.state === "body") {
      const { length } = (output.bytes = input.take(this.remaining) as Uint8Array);
      this.bodyBytes += length;
      if ((this.remaining -= length) > 0) return "input";
      this.state = this.chunked ? "chunk-end" : "done";
    }
    return !wanted || this.done ? "done" : input.bytes ? "room" : "input";
  }

  /** The connection has closed. Returns whether the body is whole. */
  end(): boolean {
    // After the last chunk only trailers can be missing.
    if (this.state === "trailer" || (this.state === "body" && this.remaining === Infinity)) this.state = "done";
    return this.done;
  }

  /** Reads up to the next bytes of the body. False if `onHead` has stopped it. */
  private readLines(input: Pipe, bytes: Uint8Array, fuel: Fuel): boolean {
    let wanted = true;
    let at = 0;
    while (wanted && at < bytes.length && this.state !== "body" && this.state !== "done") {
      if (this.state === "header" && !this.partialLine) at = this.skipHeaders(bytes, at);
      if (at === bytes.length) break;
      const lineFeed = Scan.find(bytes, "\n", at);
      const end = lineFeed < 0 ? bytes.length : lineFeed;
      this.spend(lineFeed < 0 ? end - at : end + 1 - at, lineFeed < 0 ? 0 : 1);
      let line = bytes.subarray(at, Math.min(end, at + this.lineBytes + 1));
      if (lineFeed < 0 || this.partialLine) line = this.extendLine(line);
      this.partialLine = lineFeed < 0 ? line : undefined;
      if (lineFeed >= 0) wanted = this.readBytes(line);
      else if (this.state === "status") this.checkOpening(line);
      at = end + 1;
    }
    input.take(at);
    fuel.left -= at * COST.read;
    return wanted;
  }

  /** Most headers are of no use. Gives where the next line starts that may be, or is not whole. */
  private skipHeaders(bytes: Uint8Array, from: number): number {
    const head = this.head as ResponseHead;
    let at = from;
    let lines = 0;
    for (let end; (end = Scan.find(bytes, "\n", at)) >= 0 && head.skipsLine(bytes, at, end); lines++) at = end + 1;
    if (lines) this.spend(at - from, lines);
    return at;
  }

  private spend(bytes: number, lines: number): void {
    if ((this.lineBudget -= bytes) < 0) throw badResponse(`over ${MAX_HEAD_BYTES} bytes of headers`);
    if ((this.lines += lines) > MAX_HEAD_LINES) throw badResponse(`over ${MAX_HEAD_LINES} lines of headers`);
  }

  private extendLine(piece: Uint8Array): Uint8Array {
    const line = (this.line ??= new Uint8Array(this.lineBytes + 1));
    const held = this.partialLine?.length ?? 0;
    line.set(piece.subarray(0, line.length - held), held);
    return line.subarray(0, held + piece.length);
  }

  /** Another protocol may never send a line feed, so do not wait for one. */
  private checkOpening(line: Uint8Array): void {
    if (line[0] !== CR && !"HTTP/".startsWith(decodeText(line.subarray(0, 5)))) throw badResponse("no HTTP/1.x reply");
  }

  /** Bad UTF-8 grows as it is repaired, and the limit is on what that gives. */
  private readBytes(line: Uint8Array): boolean {
    const limit = Math.min(this.lineBytes, textLimit(this.options, line.length));
    const isLong = line.length > limit;
    const text = decodeUtf8(isLong ? line.subarray(0, characterBoundary(line, limit)) : line);
    if (text !== undefined) return this.readLine(text, isLong);
    const read = lengthWithin(line, limit);
    return this.readLine(decodeText(line.subarray(0, read)), read < line.length);
  }

  private readLine(line: string, wasCut: boolean): boolean {
    if (line.endsWith("\r")) line = line.slice(0, -1);
    switch (this.state) {
      case "status":
        if (line) this.readStatus(line);
        break;
      case "header":
        if (!line) return this.endHead(this.head as ResponseHead);
        this.head?.addLine(line, wasCut);
        break;
      case "chunk-size":
        this.readChunkSize(line);
        break;
      case "chunk-end":
        if (line) throw badResponse("a chunk longer than its size");
        this.state = "chunk-size";
        break;
      default:
        if (!line) this.state = "done";
    }
    return true;
  }

  private readStatus(line: string): void {
    const match = STATUS_LINE.exec(line);
    if (!match) throw badResponse("no HTTP/1.x reply");
    if (match[2] === "101") throw badResponse("a switch to another protocol");
    this.head = new ResponseHead(Number(match[2]), match[1] === "1", this.options);
    this.state = "header";
  }

  private readChunkSize(line: string): void {
    const match = CHUNK_SIZE.exec(line);
    if (!match) throw badResponse("a bad chunk size");
    this.remaining = parseInt(match[1], 16);
    this.state = this.remaining ? "body" : "trailer";
    this.lineBudget = MAX_HEAD_BYTES;
    this.lines = 0;
  }

  private endHead(head: ResponseHead): boolean {
    if (head.status < 200) {
      this.state = "status";
      return true;
    }
    const framing = head.frame(this.method);
    this.chunked = framing === "chunked";
    this.remaining = framing === "chunked" ? 0 : framing;
    this.state = this.chunked ? "chunk-size" : framing ? "body" : "done";
    this.lineBudget = MAX_HEAD_BYTES;
    this.lines = 0;
    this.line = undefined;
    this.lineBytes = MAX_BODY_LINE_BYTES;
    return this.onHead(head);
  }
}
