import { Base64Decoder } from "../../base/text/base64";
import { decodeText } from "../../base/text/decode-text";
import { FlatText, FlatTitle, HtmlFragment } from "../text/flat-text";
import type { Field } from "./item";

export interface FieldFormat {
  readonly isHtml: boolean;
  readonly isTitle?: boolean;
  readonly isBase64?: boolean;
}

/** Turns the content of one element or member into a line in its field. */
export class FieldText {
  private readonly flat: FlatText;
  private readonly html: HtmlFragment | undefined;
  private readonly base64: Base64Decoder | undefined;

  /** `buffer` has FRAGMENT_BYTES. */
  constructor(field: Field, { isHtml, isTitle, isBase64 }: FieldFormat, buffer: Uint8Array) {
    this.flat = new (isTitle ? FlatTitle : FlatText)(field, field.limit);
    this.html = isHtml ? new HtmlFragment(this.flat, buffer) : undefined;
    this.base64 = isBase64 ? new Base64Decoder() : undefined;
  }

  get isFull(): boolean {
    return this.flat.done;
  }

  add(content: string): void {
    const text = this.base64 ? decodeText(this.base64.decode(content)) : content;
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
