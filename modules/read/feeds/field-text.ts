import { characterBoundary } from "../../base/text/utf8";
import { decodeText } from "../charsets/decode-text";
import { FlatText, FlatTitle, HtmlFragment } from "../text/flat-text";
import type { Field } from "./item";

const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

export interface FieldFormat {
  readonly isHtml: boolean;
  readonly isTitle?: boolean;
  readonly isBase64?: boolean;
}

/** Turns the content of one element or member into a line in its field. */
export class FieldText {
  private readonly flat: FlatText;
  private readonly html: HtmlFragment | undefined;
  private readonly base64: Base64Text | undefined;

  /** `buffer` has FRAGMENT_BYTES. */
  constructor(field: Field, { isHtml, isTitle, isBase64 }: FieldFormat, buffer: Uint8Array) {
    this.flat = new (isTitle ? FlatTitle : FlatText)(field, field.limit);
    this.html = isHtml ? new HtmlFragment(this.flat, buffer) : undefined;
    this.base64 = isBase64 ? new Base64Text() : undefined;
  }

  get isFull(): boolean {
    return this.flat.done;
  }

  add(content: string): void {
    const text = this.base64?.decode(content) ?? content;
    if (this.html) this.html.add(text);
    else this.flat.line.addDecoded(text);
  }

  /** Takes an XML element inside the field. */
  addTag(tag: string): void {
    if (this.html) this.html.add(tag);
    else this.flat.line.space = true;
  }

  end(): void {
    (this.html ?? this.flat).end();
  }
}

/** Decodes base64 that arrives in pieces, and holds UTF-8. */
class Base64Text {
  private bits = 0;
  private bitCount = 0;
  /** The first bytes of a character. */
  private unfinished = new Uint8Array(0);

  decode(digits: string): string {
    const bytes = new Uint8Array(this.unfinished.length + digits.length);
    bytes.set(this.unfinished);
    let size = this.unfinished.length;
    for (const digit of digits) {
      const value = BASE64_DIGITS.indexOf(digit);
      if (value < 0) continue;
      this.bits = ((this.bits & 0xff) << 6) | value;
      this.bitCount += 6;
      if (this.bitCount >= 8) bytes[size++] = this.bits >> (this.bitCount -= 8);
    }
    const whole = characterBoundary(bytes, size);
    this.unfinished = bytes.slice(whole, size);
    return decodeText(bytes.subarray(0, whole));
  }
}
