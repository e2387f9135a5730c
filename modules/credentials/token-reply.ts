import { JsonReader, type Token, WINDOW_BYTES } from "../json/reader";
import type { Lease } from "../memory/budget";
import type { Sink } from "../ports";
import { isToken } from "./credential";

export const MAX_ACCESS_CHARS = 4096;
/** A reply may carry an ID token too, which is passed over. */
export const MAX_REPLY_BYTES = 65536;

const MEMBERS = /^(access_token|refresh_token|expires_in|token_type|error)$/;
const MAX_WORD_CHARS = 64;

/** Reads a token endpoint's reply as it comes, so that a new refresh token is found however much is sent before it. */
export class TokenReply implements Sink {
  /** Those of `MEMBERS` that came whole, as text or numbers. One that is too long is cut, but still too long. */
  readonly members: Record<string, string | undefined> = {};
  /** The JSON has been read to its end. */
  isWhole = false;
  private readonly reader: JsonReader;
  private size = 0;
  private name?: string;
  private text?: string;

  constructor(
    readonly status: number,
    private readonly lease: Lease,
  ) {
    this.reader = new JsonReader({ window: lease.allocate(WINDOW_BYTES) });
  }

  write(bytes: Uint8Array): boolean {
    if ((this.size += bytes.length) > MAX_REPLY_BYTES) return false;
    this.reader.feed(bytes);
    try {
      for (let token; (token = this.reader.next()) !== "more";) this.take(token);
      return true;
    } catch {
      // What is missing says enough.
      return false;
    }
  }

  close(): void {
    this.lease.free(this.reader.window);
  }

  private take(token: Token): void {
    const { reader, name } = this;
    if (token === "end" && reader.depth === 0) this.isWhole = true;
    if (reader.depth > 1) return reader.skip();
    if (token !== "name" && !(name && (token === "string" || token === "number"))) return;
    const most = token !== "name" && name?.endsWith("_token") ? MAX_ACCESS_CHARS : MAX_WORD_CHARS;
    let { text } = this;
    if (!text || isToken(text, most)) text = ((text ?? "") + reader.text()).slice(0, most + 1);
    this.text = reader.isPartial ? text : undefined;
    if (reader.isPartial) return;
    if (token === "name") this.name = MEMBERS.test(text) ? text : undefined;
    else this.members[name as string] = text;
  }
}
