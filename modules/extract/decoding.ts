import { Failure, quote } from "../capability/failure";
import { charsetLabel, mediaKind } from "../http/media-type";
import type { Sink } from "../ports";
import { looksBinary } from "../sinks/body";
import { type Charset, charsetOf, decodeText } from "../text/charset";
import { characterBoundary, startsWithBom } from "../text/utf8";
import type { Reader } from "./reader";

const BOM_BYTES = 3;
/** As far as browsers look for a `<meta charset>`. */
const OPENING_BYTES = 1024;
/** The most that a reader gets at once. */
const PIECE_BYTES = 1024;

const HTML_TYPE = /^\s*(text\/html|application\/xhtml)/i;
const MARKUP_TYPE = /html|xml/i;
const OPENS_AS_HTML =
  /^\s*?(<\?xml[^>]*?>\s*?)?<(!doctype\s+html|!--|html|head|body|title|meta|script|style|div|table|h1|p|a)[\s>]/i;
const DECLARED_CHARSET =
  /(?:<meta\s[^>]*?charset|^<\?xml\s[^>]*?encoding)\s{0,16}=\s{0,16}["']?\s{0,16}([\w.:-]{1,40})/i;
const WIDE_CHARSET = /^(utf-?(16|32)|ucs)/;

function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function notText(what: string): Failure {
  return new Failure(
    "ExtractionFailed",
    `The body is ${what}.`,
    "Use http_request with save_path to keep it as a file.",
  );
}

/**
 * Turns a body's bytes into well-formed text for a reader. The charset is that of the byte-order mark,
 * else the header's, else the document's own, else UTF-8.
 */
export class Decoding implements Sink {
  /** The name of a charset of which only ASCII could be read. */
  foreignCharset: string | undefined = undefined;
  private charset: Charset = "utf-8";
  private reader: Reader | undefined = undefined;
  /** The opening until the reader is chosen; then the first bytes of a split character. */
  private held: Uint8Array = new Uint8Array(0);
  private readonly openingBytes: number;

  /** With `isData`, or a header that says enough, reading starts without waiting for the opening. */
  constructor(
    private readonly type: string | undefined,
    private readonly choose: (isHtml: boolean) => Reader,
    isData = false,
  ) {
    const kind = mediaKind(type);
    if (kind === "binary") throw notText(`${quote(type as string)}, which is not text`);
    const isSettled = isData || (kind === "text" && (charsetLabel(type) || !MARKUP_TYPE.test(type as string)));
    this.openingBytes = isSettled ? BOM_BYTES : OPENING_BYTES;
  }

  write(bytes: Uint8Array): boolean {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      const piece = bytes.subarray(at, at + PIECE_BYTES);
      if (!this.take(this.held.length ? joined(this.held, piece) : piece, false)) return false;
    }
    return true;
  }

  end(): void {
    if (this.take(this.held, true)) this.reader?.end();
  }

  /** Lets go of the reader, so that its memory is free for the result. */
  close(): void {
    this.reader = undefined;
  }

  private take(bytes: Uint8Array, isLast: boolean): boolean {
    if (!this.reader) {
      if (bytes.length < this.openingBytes && !isLast) {
        this.held = joined(bytes.subarray(0, 0), bytes);
        return true;
      }
      this.reader = this.open(bytes.subarray(0, this.openingBytes));
      if (startsWithBom(bytes)) bytes = bytes.subarray(BOM_BYTES);
    }
    const end = isLast || this.charset !== "utf-8" ? bytes.length : characterBoundary(bytes, bytes.length);
    if (this.held.length || end < bytes.length) this.held = new Uint8Array(bytes.subarray(end));
    return !end || this.reader.push(decodeText(bytes.subarray(0, end), this.charset));
  }

  private open(opening: Uint8Array): Reader {
    const { type = "" } = this;
    const hasBom = startsWithBom(opening);
    let label = opening[0] + opening[1] === 0xfe + 0xff ? "utf-16" : hasBom ? "utf-8" : charsetLabel(type);
    if (label && WIDE_CHARSET.test(label)) throw notText(`in the charset ${label}, which is not decoded`);
    const isText = mediaKind(type) === "text";
    if (!isText && looksBinary(opening)) throw notText("binary, not text");

    const text = decodeText(opening.subarray(hasBom ? BOM_BYTES : 0, characterBoundary(opening, opening.length)));
    const declared = DECLARED_CHARSET.exec(text)?.[1].toLowerCase();
    // A declaration that could be read as ASCII is not in a wide charset, whatever it says.
    if (declared && !WIDE_CHARSET.test(declared)) label ??= declared;
    this.charset = charsetOf(label);
    if (this.charset === "foreign") this.foreignCharset = label;
    return this.choose(isText ? HTML_TYPE.test(type) : OPENS_AS_HTML.test(text));
  }
}
