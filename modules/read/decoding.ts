import type { Charset, Charsets, Sink } from "../base/ports";
import { Scan } from "../base/text/scan";
import { characterBoundary, decodeUtf8 } from "../base/text/utf8";
import { charsetLabel, mediaKind } from "../net/http/media-type";
import { toUtf8 } from "../base/text/charset";
import { DeclarationSearch, isWide } from "./charsets/declaration";
import { ASCII_ONLY, charsetLabelled, nameOf } from "./charsets/labels";
import { byteOrderMark, looksBinary, unmarkedUtf16 } from "./charsets/sniff";
import { countUtf8, UTF_8 } from "../base/text/unicode";

/** As far as browsers look for a `<meta charset>` before they start. */
const WINDOW_BYTES = 1024;
const CONVERTED_BYTES = 512;
export const DECODING_BYTES = WINDOW_BYTES + CONVERTED_BYTES;
/** The most that is passed on at once. */
const MAX_PIECE_BYTES = 2048;
const MARK_BYTES = 4;
/** So many continuation bytes do not make valid UTF-8 by chance. In Western text, not even one does. */
const CONVINCING_UTF8 = 8;

const HTML_TYPE = /^\s*(text\/html|application\/xhtml)/i;
const OPENS_AS_HTML =
  /^\s*?(<\?xml[^>]*?>\s*?)?<(!doctype\s+html|!--|html|head|body|title|meta|script|style|div|table|h1|p|a)[\s>]/i;
const OPENS_AS_JSON = /^[\s[]*?(\{\s*?("[^"]*?"\s*?:|\})|\[\s*?("|\]\s*?$|(-?\d[\d.eE+-]{0,32}|true|false|null)\s*?,))/;
/** What `é`, `’` and `д` look like when their UTF-8 was once read as windows-1252. */
const ENCODED_TWICE = /Ã[\xa1-\xbf]|â€[™œ\x9d“”]|Ð[\xb0-\xbf][ÐÑ]/;
const ENCODED_TWICE_OPENINGS = Object.freeze(["Ã", "â€", "Ð"]);

export type Content = "html" | "text" | "binary";

export interface DecodingOptions {
  /** The `Content-Type`. */
  readonly type: string | undefined;
  /** The body is expected to be JSON, so reading starts without waiting to see what else it might be. */
  readonly isData?: boolean;
  readonly charsets?: Charsets;
  /** DECODING_BYTES to work in. */
  readonly buffer: Uint8Array;
  /** Gives the sink for the body. Text comes to it as UTF-8, cut between characters; a binary body as it is. */
  open(content: Content, opening: Uint8Array): Sink;
}

/**
 * Turns a body into UTF-8. Its charset is the byte-order mark's, else the header's, else the document's own.
 * ASCII is the same in nearly all, so the choice is put off until another byte comes, and is checked against the bytes.
 */
export class Decoding implements Sink {
  /** The label of a charset that has no decoder here. */
  unknownCharset: string | undefined = undefined;
  private readonly window: Uint8Array;
  /** The window holds bytes from `start` up to `size`. */
  private start = 0;
  private size = 0;
  private next: Sink | undefined = undefined;
  private content: Content = "text";
  private label: string | undefined = undefined;
  /** Undefined while all has been ASCII. */
  private charset: Charset | undefined = undefined;
  /** Undefined when no declaration is looked for. */
  private search: DeclarationSearch | undefined = undefined;
  private doubt: string | undefined = undefined;

  constructor(private readonly options: DecodingOptions) {
    this.window = options.buffer.subarray(0, WINDOW_BYTES);
  }

  /** Why the text may not be what was meant. */
  get hint(): string | undefined {
    const { unknownCharset } = this;
    return unknownCharset ? `The charset ${unknownCharset} is not decoded, so only ASCII is readable.` : this.doubt;
  }

  /** Calls the next sink itself, which keeps this to one frame of a chip's small stack. */
  write(bytes: Uint8Array): boolean {
    for (let at = 0; at < bytes.length;) {
      const ready = this.readyPiece(bytes, at);
      if (ready) {
        at += ready.length;
        if (!(this.next as Sink).write(ready)) return false;
        continue;
      }
      at += this.fill(bytes.subarray(at));
      for (let piece; (piece = this.nextPiece(false));) if (!(this.next as Sink).write(piece)) return false;
    }
    return true;
  }

  end(): void {
    for (let piece; (piece = this.nextPiece(true));) if (!(this.next as Sink).write(piece)) return;
    this.next?.end?.();
  }

  /** Closes the next sink and lets go of it, so that what it holds is free for the result and for the next call. */
  close(): void {
    this.next?.close?.();
    this.next = undefined;
  }

  private get held(): Uint8Array {
    return this.window.subarray(this.start, this.size);
  }

  /** What stands at `at` and can be passed on from where it is, as nearly all of a body can. */
  private readyPiece(bytes: Uint8Array, at: number): Uint8Array | undefined {
    const { charset } = this;
    if (!this.next || this.start < this.size || this.search || charset?.extendsAscii === false) return undefined;
    const piece = at === 0 && bytes.length <= MAX_PIECE_BYTES ? bytes : bytes.subarray(at, at + MAX_PIECE_BYTES);
    const length = this.content === "binary" ? piece.length : this.readyLength(piece);
    if (length === piece.length) return piece;
    return length ? piece.subarray(0, length) : undefined;
  }

  /** How many of the first bytes are the same in UTF-8. The charset has to extend ASCII. */
  private readyLength(bytes: Uint8Array): number {
    const ascii = Scan.asciiEnd(bytes, 0);
    if (ascii === bytes.length || this.charset !== UTF_8) return ascii;
    const length = Scan.utf8End(bytes, ascii);
    if (!this.doubt && ENCODED_TWICE_OPENINGS.some((opening) => Scan.find(bytes, opening, ascii) >= 0)) {
      const isGarbled = ENCODED_TWICE.test(decodeUtf8(bytes.subarray(ascii, length)) as string);
      if (isGarbled) this.doubt = "Some text looks garbled: the server seems to have encoded it twice.";
    }
    return length;
  }

  /** Adds as many bytes as fit, and gives their count. */
  private fill(bytes: Uint8Array): number {
    const { window, start } = this;
    if (start < this.size) window.copyWithin(0, start, this.size);
    this.size -= start;
    this.start = 0;
    const count = Math.min(bytes.length, WINDOW_BYTES - this.size);
    window.set(count < bytes.length ? bytes.subarray(0, count) : bytes, this.size);
    this.size += count;
    return count;
  }

  /** What can be passed on of the held bytes, or undefined if that has to wait for more. */
  private nextPiece(isLast: boolean): Uint8Array | undefined {
    if (!this.next) {
      if (this.size < (this.options.isData ? MARK_BYTES : WINDOW_BYTES) && !isLast) return undefined;
      this.open();
    }
    const length = this.size - this.start;
    if (length === 0) return undefined;
    if (this.content === "binary") return this.take(length);
    if (!this.charset) {
      const ascii = this.take(Scan.asciiEnd(this.held, 0));
      if (ascii && this.search) this.findDeclaration(decodeUtf8(ascii) as string);
      if (ascii || (length < WINDOW_BYTES && !isLast)) return ascii;
    }
    if (this.search) this.findDeclaration(this.preview());
    this.charset ??= this.choose(isLast);
    return this.convert(this.charset, isLast);
  }

  private open(): void {
    const { type, isData } = this.options;
    const kind = mediaKind(type);
    const mark = byteOrderMark(this.held);
    const label = mark?.name ?? unmarkedUtf16(this.held) ?? charsetLabel(type);
    if (kind === "binary" || (!isWide(label) && looksBinary(this.held, kind === "text"))) this.content = "binary";
    else {
      this.start = mark?.length ?? 0;
      this.declare(label ?? (isData ? "utf-8" : undefined));
      const opening = this.preview(this.charset);
      const isHtml = kind === "text" ? HTML_TYPE.test(type as string) : OPENS_AS_HTML.test(opening);
      if (isHtml && !OPENS_AS_JSON.test(opening)) this.content = "html";
      if (!this.label && (this.content === "html" || opening.trimStart()[0] === "<"))
        this.search = new DeclarationSearch();
      // What is not decoded, and is not ASCII in its gaps either, is of no use as text.
      if (isWide(label) && this.unknownCharset) this.content = "binary";
    }
    this.next = this.options.open(this.content, this.held);
  }

  private declare(label: string | undefined): void {
    if (label === undefined) return;
    const charset = charsetLabelled(label, this.options.charsets);
    this.label = label;
    this.unknownCharset = charset ? undefined : label;
    // Data cannot wait for a sample, and the others are not mistaken for anything.
    if (this.options.isData || charset === UTF_8 || charset?.extendsAscii === false)
      this.charset = charset ?? ASCII_ONLY;
  }

  /** The held bytes as text that is good enough to find markup in. */
  private preview(charset: Charset = UTF_8): string {
    const { held } = this;
    const whole = charset === UTF_8 ? decodeUtf8(held.subarray(0, characterBoundary(held, held.length))) : undefined;
    if (whole !== undefined) return whole;
    const converted = this.options.buffer.subarray(WINDOW_BYTES);
    let text = "";
    for (let at = 0; at < held.length;) {
      const { read, written } = toUtf8(held.subarray(at), charset.extendsAscii ? ASCII_ONLY : charset, converted, true);
      text += decodeUtf8(converted.subarray(0, written));
      at += read;
    }
    return text;
  }

  private findDeclaration(text: string): void {
    const label = this.search?.next(text);
    if (!label) return;
    this.search = undefined;
    const guess = this.charset;
    this.declare(label);
    if (!guess) return;
    this.charset = charsetLabelled(label, this.options.charsets) ?? ASCII_ONLY;
    this.doubt =
      nameOf(label) === "windows-1252" ? undefined : `Text before the page's late ${label} declaration may be garbled.`;
  }

  /** Chooses the charset from a window that starts with the first byte outside ASCII. */
  private choose(isLast: boolean): Charset {
    const { label, held } = this;
    const sample = isLast ? held : held.subarray(0, characterBoundary(held, held.length));
    const { valid, invalid } = countUtf8(sample);
    if (label === undefined) {
      if (valid > invalid) {
        this.search = undefined;
        return UTF_8;
      }
      this.doubt = "The body names no charset and is not UTF-8. It was read as windows-1252, so it may be garbled.";
      return charsetLabelled("windows-1252") as Charset;
    }
    const isWestern = nameOf(label) === "windows-1252";
    if (invalid > 0 || valid < (isWestern ? 1 : CONVINCING_UTF8))
      return charsetLabelled(label, this.options.charsets) ?? ASCII_ONLY;
    this.doubt = `The body is labelled ${label}, but looks like UTF-8 and was read as that.`;
    this.label = "utf-8";
    this.unknownCharset = undefined;
    return UTF_8;
  }

  private convert(charset: Charset, isLast: boolean): Uint8Array | undefined {
    const { held } = this;
    if (charset.extendsAscii) {
      const length = charset === UTF_8 && !isLast ? characterBoundary(held, held.length) : held.length;
      if (this.readyLength(held) >= length) return this.take(length);
    }
    const converted = this.options.buffer.subarray(WINDOW_BYTES);
    const { read, written, replaced } = toUtf8(held, charset, converted, isLast);
    if (replaced) this.doubt ??= `Some bytes are not valid ${this.label ?? "utf-8"}, and are shown as U+FFFD.`;
    this.start += read;
    return read ? converted.subarray(0, written) : undefined;
  }

  private take(length: number): Uint8Array | undefined {
    return length ? this.window.subarray(this.start, (this.start += length)) : undefined;
  }
}
