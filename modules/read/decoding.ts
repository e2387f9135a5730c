import type { Charset, Charsets } from "../base/ports";
import { COST, type Fuel, type Need, type Pipe, type Stage, wholeCharacters } from "../base/stage";
import { Scan } from "../base/text/scan";
import { characterBoundary, decodeUtf8 } from "../base/text/utf8";
import { charsetLabel, mediaKind } from "../net/http/media-type";
import { toUtf8 } from "../base/text/charset";
import { DeclarationSearch, isWide } from "./charsets/declaration";
import { ASCII_ONLY, charsetLabelled, nameOf } from "./charsets/labels";
import { byteOrderMark, looksBinary, unmarkedUtf16 } from "./charsets/sniff";
import { type Language, languageOf } from "./language";
import { countUtf8, UTF_8 } from "../base/text/unicode";

/** As far as browsers look for a `<meta charset>` before they start. */
const WINDOW_BYTES = 1024;
const CONVERTED_BYTES = 512;
export const DECODING_BYTES = WINDOW_BYTES + CONVERTED_BYTES;
/** The most that is passed on at once. */
const MAX_PIECE_BYTES = 2048;
/** Fuel for a byte that is looked up in the East Asian tables, and for one that script has to decode. */
const TABLE_COST = COST.read / 2;
const SCRIPT_COST = 6 * COST.read;
/** Script decodes no more than this in one step, so that the turn can end. */
const SCRIPT_BYTES = 128;
const MARK_BYTES = 4;
const SPACE = 0x20;
const LESS_THAN = 0x3c;
/** So many continuation bytes do not make valid UTF-8 by chance. In Western text, not even one does. */
const CONVINCING_UTF8 = 8;

const HTML_TYPE = /^\s*(text\/html|application\/xhtml)/i;
const OPENS_AS_HTML =
  /^\s*?(<\?xml[^>]*?>\s*?)?<(!doctype\s+html|!--|html|head|body|title|meta|script|style|div|table|h1|p|a)[\s>]/i;
const OPENS_AS_JSON = /^[\s[]*?(\{\s*?("[^"]*?"\s*?:|\})|\[\s*?("|\]\s*?$|(-?\d[\d.eE+-]{0,32}|true|false|null)\s*?,))/;

export type Content = "html" | "text" | "binary";

export interface DecodingOptions {
  /** The body is expected to be JSON, so reading starts without waiting to see what else it might be. */
  readonly isData?: boolean;
  /** Bytes can be given as they are, so under a type that is not text, only flawless or marked text counts as text. */
  readonly keepsBytes?: boolean;
  readonly charsets?: Charsets;
  /** DECODING_BYTES to work in. */
  readonly buffer: Uint8Array;
  /** Called once, before any output. Text is given as UTF-8, cut between characters; a binary body as it is. */
  onOpen(content: Content, opening: Uint8Array): void;
}

/**
 * Turns a body into UTF-8. Its charset is the byte-order mark's, else the header's, else the document's own.
 * ASCII is the same in nearly all, so the choice is put off until another byte comes, and is checked against the bytes.
 */
export class Decoding implements Stage {
  /** The label of a charset that has no decoder here. */
  unknownCharset: string | undefined = undefined;
  /** For a reader of markup. It is known once the body has been opened. */
  language: Language = "html";
  /** The length of the byte-order mark, which is not passed on. */
  markBytes = 0;
  private readonly window: Uint8Array;
  /** The window holds bytes from `start` up to `size`. */
  private start = 0;
  private size = 0;
  /** Undefined until enough has come to tell. */
  private content: Content | undefined = undefined;
  private label: string | undefined = undefined;
  /** Undefined while all has been ASCII. */
  private charset: Charset | undefined = undefined;
  /** Fuel for each byte of the present piece. */
  private cost: number = COST.copy;
  /** Undefined when no declaration is looked for. */
  private search: DeclarationSearch | undefined = undefined;
  private doubt: string | undefined = undefined;

  constructor(
    /** The `Content-Type`. It may be changed before the first step. */
    public type: string | undefined,
    private readonly options: DecodingOptions,
  ) {
    this.window = options.buffer.subarray(0, WINDOW_BYTES);
  }

  /** Why the text may not be what was meant. */
  get hint(): string | undefined {
    const { unknownCharset } = this;
    return unknownCharset ? `The charset ${unknownCharset} is not decoded, so only ASCII is readable.` : this.doubt;
  }

  /** As far as can be told, the text has as many bytes as the body after its mark. */
  get keepsLength(): boolean {
    return !this.hint && (this.charset ? this.charset === UTF_8 : this.label === undefined);
  }

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    while (!(output.bytes = this.readyPiece(input) ?? this.nextPiece(input.isEnded && !input.bytes))) {
      if (!input.bytes) return "input";
      this.fill(input);
    }
    fuel.left -= output.bytes.length * this.cost;
    this.cost = COST.copy;
    return input.bytes || this.start < this.size ? "room" : "input";
  }

  private get held(): Uint8Array {
    return this.window.subarray(this.start, this.size);
  }

  /** Takes what need not pass through the window, as nearly all of a body need not. */
  private readyPiece(input: Pipe): Uint8Array | undefined {
    const { bytes } = input;
    const { content, charset } = this;
    if (!bytes || !content || this.start < this.size || charset?.extendsAscii === false) return undefined;
    // A guess holds only until a declaration comes, which the window looks ahead for.
    if (charset && this.search) return undefined;
    const piece = bytes.length <= MAX_PIECE_BYTES ? bytes : bytes.subarray(0, MAX_PIECE_BYTES);
    let length = content === "binary" ? piece.length : this.readyLength(piece);
    let converted: Uint8Array | undefined;
    if (length < piece.length && charset && isNative(charset))
      [length, converted] = this.convertInto(this.options.buffer, piece);
    if (!length) return undefined;
    const taken = input.take(length) as Uint8Array;
    if (this.search) this.findDeclaration(taken);
    return converted ?? taken;
  }

  /** How many of the first bytes are the same in UTF-8. The charset has to extend ASCII. */
  private readyLength(bytes: Uint8Array): number {
    if (this.charset !== UTF_8) return Scan.asciiEnd(bytes, 0);
    const sound = Scan.soundEnd(bytes, 0);
    const length = sound < bytes.length ? Scan.utf8End(bytes, sound) : sound;
    if (length > sound) this.doubt ??= "Some text looks garbled: the server seems to have encoded it twice.";
    return length;
  }

  /** Adds as many bytes as fit. To a character of UTF-8 that a read has split, it adds only the rest. */
  private fill(input: Pipe): void {
    const { window } = this;
    const held = Scan.copy(window, this.start, this.size - this.start, window, 0);
    const isSplit = held > 0 && this.charset === UTF_8;
    const bytes = input.take(
      isSplit ? wholeCharacters(input.bytes as Uint8Array, 1) : WINDOW_BYTES - held,
    ) as Uint8Array;
    this.start = 0;
    this.size = held + Scan.copy(bytes, 0, bytes.length, window, held);
    if (this.search) this.findDeclaration(bytes);
  }

  /** What can be passed on of the held bytes, or undefined if that has to wait for more. */
  private nextPiece(isLast: boolean): Uint8Array | undefined {
    if (!this.content) {
      if (this.size < (this.options.isData ? MARK_BYTES : WINDOW_BYTES) && !isLast) return undefined;
      this.open(isLast);
    }
    const length = this.size - this.start;
    if (length === 0) return undefined;
    if (this.content === "binary") return this.take(length);
    if (!this.charset) {
      const ascii = this.take(Scan.asciiEnd(this.held, 0));
      if (ascii || (length < WINDOW_BYTES && !isLast)) return ascii;
    }
    this.charset ??= this.choose(isLast);
    return this.convert(this.charset, isLast);
  }

  private open(isLast: boolean): void {
    const { type, held } = this;
    const { isData, keepsBytes } = this.options;
    const kind = mediaKind(type);
    const mark = byteOrderMark(held);
    const label = mark?.name ?? unmarkedUtf16(held) ?? charsetLabel(type);
    // A mark with nothing after it is just two bytes.
    const isDoubtful = keepsBytes && type && kind === "unknown" && !charsetLabel(type) && !(mark && held.length > 2);
    const isBinary = isDoubtful
      ? looksBinary(held, false) ||
        Scan.utf8End(held, 0) < (isLast ? held.length : characterBoundary(held, held.length))
      : !isWide(label) && looksBinary(held, kind === "text");
    this.content = kind === "binary" || isBinary ? "binary" : "text";
    if (this.content === "text") {
      this.start = this.markBytes = mark?.length ?? 0;
      this.declare(label ?? (isData ? "utf-8" : undefined));
      const isLabelledHtml = kind === "text" && HTML_TYPE.test(type as string);
      const first = held[this.start];
      const mayBeMarkup = kind !== "text" || isLabelledHtml || first === LESS_THAN || first <= SPACE;
      const opening = mayBeMarkup ? this.preview(this.charset) : "";
      const isHtml = kind === "text" ? isLabelledHtml : OPENS_AS_HTML.test(opening);
      if (isHtml && !OPENS_AS_JSON.test(opening)) this.content = "html";
      this.language = languageOf(type, opening);
      if (!this.label && (this.content === "html" || opening.trimStart()[0] === "<")) {
        this.search = new DeclarationSearch();
        this.findDeclaration(this.held);
      }
      // What is not decoded, and is not ASCII in its gaps either, is of no use as text.
      if (isWide(label) && this.unknownCharset) this.content = "binary";
    }
    this.options.onOpen(this.content, this.start ? this.held : held);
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
    const held = charset.extendsAscii ? this.held : this.held.subarray(0, 2 * SCRIPT_BYTES);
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

  private findDeclaration(bytes: Uint8Array): void {
    const label = this.search?.next(bytes);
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
    const [read, converted] = this.convertInto(this.options.buffer.subarray(WINDOW_BYTES), held, isLast);
    this.start += read;
    return read ? converted : undefined;
  }

  /** Gives how much of `source` it read, and that as UTF-8. */
  private convertInto(target: Uint8Array, source: Uint8Array, isLast = false): [number, Uint8Array] {
    const charset = this.charset as Charset;
    if (!isNative(charset)) target = target.subarray(0, SCRIPT_BYTES);
    const { read, written, replaced } = toUtf8(source, charset, target, isLast);
    if (replaced) this.doubt ??= `Some bytes are not valid ${this.label ?? "utf-8"}, and are shown as U+FFFD.`;
    if (read && !charset.upperHalf) this.cost = charset.convert ? TABLE_COST : SCRIPT_COST;
    return [read, target.subarray(0, written)];
  }

  private take(length: number): Uint8Array | undefined {
    return length ? this.window.subarray(this.start, (this.start += length)) : undefined;
  }
}

function isNative(charset: Charset): boolean {
  return !!(charset.upperHalf ?? charset.convert);
}
