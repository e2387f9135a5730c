import { JsonReader, type Token, WINDOW_BYTES } from "../base/json/reader";
import { type Lease, noMemory } from "../base/memory/budget";
import { bufferBytes, ByteBuffer } from "../base/memory/buffer";
import type { Sink } from "../base/stage";
import { encodeUtf8 } from "../base/text/utf8";
import { FormReader } from "./form-reader";

export const MAX_ACCESS_CHARS = 4096;
/** A reply may carry an ID token too, which is passed over. */
export const MAX_REPLY_BYTES = 65536;

const TOKENS = /^(access|refresh)_token$/;
const WORDS = /^(expires_in|token_type|error)$/;
const MAX_WORD_CHARS = 64;
/** Servers label a form any way, and it opens with a name, as no JSON object does. */
const OPENS_AS_FORM = /\w/;

/** What a reply takes of its call's lease. */
export function replyBytes(): number {
  return WINDOW_BYTES + 2 * bufferBytes(MAX_ACCESS_CHARS + 1);
}

/** Reads a token endpoint's reply as it comes, so that a new refresh token is found however much is sent before it. */
export class TokenReply implements Sink {
  /** Those that came whole and are not empty, on the lease. One that is too long is cut, but still too long. */
  readonly tokens: Record<string, ByteBuffer | undefined> = {};
  readonly words: Record<string, string | undefined> = {};
  /** It has been read to its end. */
  isWhole = false;
  private readonly reader: JsonReader;
  private form?: FormReader;
  private size = 0;
  private name = "";
  private arriving?: ByteBuffer;

  constructor(
    readonly status: number,
    private readonly lease: Lease,
  ) {
    this.reader = new JsonReader({ window: lease.allocate(WINDOW_BYTES) });
  }

  write(bytes: Uint8Array): boolean {
    if (!this.size && OPENS_AS_FORM.test(String.fromCharCode(bytes[0]))) {
      this.form = new FormReader(this.takeField.bind(this));
    }
    if ((this.size += bytes.length) > MAX_REPLY_BYTES) return false;
    if (!this.form) return this.writeJson(bytes);
    this.form.write(bytes);
    return true;
  }

  end(): void {
    this.form?.end();
    if (this.form) this.isWhole = true;
  }

  close(): void {
    this.lease.free(this.reader.window);
  }

  private writeJson(bytes: Uint8Array): boolean {
    this.reader.feed(bytes);
    try {
      for (let token; (token = this.reader.next()) !== "more";) this.take(token);
      return true;
    } catch {
      // What is missing says enough.
      return false;
    }
  }

  private take(token: Token): void {
    const { reader, name } = this;
    if (token === "end" && reader.depth === 0) this.isWhole = true;
    else if (reader.depth > 1) reader.skip();
    else if (token === "name") this.name = reader.text().slice(0, MAX_WORD_CHARS);
    else if (token !== "string" && token !== "number") return;
    else if (TOKENS.test(name)) this.takeTokenPiece(name, reader.bytes(), reader.isPartial);
    else if (WORDS.test(name)) this.words[name] ??= reader.text().slice(0, MAX_WORD_CHARS);
  }

  private takeField(name: string, piece: string, isPartial: boolean): void {
    const { words } = this;
    if (TOKENS.test(name)) this.takeTokenPiece(name, encodeUtf8(piece), isPartial);
    else if (WORDS.test(name)) words[name] = ((words[name] ?? "") + piece).slice(0, MAX_WORD_CHARS);
  }

  private takeTokenPiece(name: string, piece: Uint8Array, isPartial: boolean): void {
    const { tokens } = this;
    const token = (this.arriving ??= new ByteBuffer(this.lease));
    if (!token.write(piece.subarray(0, MAX_ACCESS_CHARS + 1 - token.length))) throw noMemory("a token");
    if (isPartial) return;
    tokens[name]?.close();
    tokens[name] = token.length ? token : undefined;
    this.arriving = undefined;
  }
}
