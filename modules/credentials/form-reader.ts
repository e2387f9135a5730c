import { decodeText } from "../base/text/decode-text";
import { replaceEach } from "../base/text/replace";

const MAX_NAME_CHARS = 64;
/** No value that is read holds a space or more than ASCII, so `+` stays: some servers do not escape it. */
const ESCAPE_OR_LINE_END = /%[0-7][\da-f]|[\r\n]/i;

function decode(text: string): string {
  return replaceEach(text, ESCAPE_OR_LINE_END, (match) => (match[0] === "%" ? decodeURIComponent(match) : ""));
}

/** Reads a token reply in form encoding as it comes, and gives each value in pieces. */
export class FormReader {
  /** Undefined until its `=` has come. */
  private name?: string;
  /** The start of a name or of an escape. */
  private held = "";

  constructor(private readonly onValue: (name: string, piece: string, isPartial: boolean) => void) {}

  write(bytes: Uint8Array): void {
    const text = decodeText(bytes);
    let at = 0;
    for (let end; (end = text.indexOf("&", at)) >= 0; at = end + 1) this.take(text.slice(at, end), false);
    this.take(text.slice(at), true);
  }

  end(): void {
    this.take("", false);
  }

  private take(piece: string, isPartial: boolean): void {
    let text = this.held + piece;
    if (this.name === undefined) {
      const equals = text.indexOf("=");
      if (equals < 0) return void (this.held = isPartial ? text.slice(0, MAX_NAME_CHARS) : "");
      this.name = text.slice(0, Math.min(equals, MAX_NAME_CHARS));
      text = text.slice(equals + 1);
    }
    const escape = isPartial ? text.indexOf("%", text.length - 2) : -1;
    this.held = escape < 0 ? "" : text.slice(escape);
    this.onValue(this.name, decode(escape < 0 ? text : text.slice(0, escape)), isPartial);
    if (!isPartial) this.name = undefined;
  }
}
