import { Failure, quote } from "../../base/failure";
import type { Sink } from "../../base/ports";
import { through } from "../../base/through";
import type { Call } from "../../call/call";
import { mediaKind } from "../../net/http/media-type";
import type { Porthole } from "../../porthole";
import { isGzip } from "../../read/charsets/sniff";
import { type Content, Decoding, DECODING_BYTES } from "../../read/decoding";
import type { Reading, Resolve } from "../../read/reading";
import { Workspace } from "../../read/store/workspace";
import type { CodeRule } from "./code";
import type { Hints } from "./hints";

export const DOCUMENT_BYTES = DECODING_BYTES;

export interface DocumentOptions {
  /** The `Content-Type`. */
  readonly type: string | undefined;
  /** It is expected to be JSON. */
  readonly isData?: boolean;
  /** A gzip file is read as what it holds. That takes stack, which only a shallow reader has to spare. */
  readonly unpacks?: boolean;
  readonly resolve: Resolve;
  readonly hints: Hints;
  readonly codeRule?: CodeRule;
  /** What to throw for a binary document, where it is not a reply. */
  notText?(): Failure;
  /** Gives the reader of the document's UTF-8. */
  reader(reading: Reading, isHtml: boolean): Sink;
}

/** Takes a body to its reader: unpacked if it is a gzip file, and decoded. Closing it frees the reader's memory. */
export class Document implements Sink {
  readonly isSlow = true;
  private readonly space: Workspace;
  private readonly body: Decoding;
  /** The decoding that leads to the reader: the body's own, unless that is a gzip file. */
  private text: Decoding;

  constructor(
    private readonly porthole: Porthole,
    private readonly call: Call,
    private readonly options: DocumentOptions,
  ) {
    this.space = new Workspace(call.lease);
    this.text = this.body = this.decoding(options.type);
  }

  /** The label of a charset of which only ASCII could be read. */
  get unknownCharset(): string | undefined {
    return this.text.unknownCharset;
  }

  write(bytes: Uint8Array): boolean {
    return this.body.write(bytes);
  }

  end(): void {
    this.body.end();
  }

  close(): void {
    this.options.hints.add(this.text.hint);
    this.body.close();
    this.text.close();
    this.space.close();
  }

  private decoding(type: string | undefined): Decoding {
    return new Decoding({
      type,
      isData: this.options.isData,
      charsets: this.porthole.ports.charsets,
      buffer: this.space.take(DECODING_BYTES),
      open: (content, opening) => this.open(content, opening, type),
    });
  }

  private open(content: Content, opening: Uint8Array, type: string | undefined): Sink {
    const { resolve, hints, codeRule } = this.options;
    codeRule?.checkBody(content, opening);
    if (content !== "binary") {
      const reading = { space: this.space, resolve, hint: (sentence: string) => hints.add(sentence) };
      return this.options.reader(reading, content === "html");
    }
    const { client, ports } = this.porthole;
    if (!this.options.unpacks || this.text !== this.body || !ports.inflate || !isGzip(opening))
      throw this.options.notText?.() ?? notText(type, this.unknownCharset);
    this.text = this.decoding(undefined);
    return client.inflate(this.call, through(client.authenticator?.mask(this.call)?.stage(), this.text));
  }
}

function notText(type: string | undefined, charset: string | undefined): Failure {
  let what = "binary, not text";
  if (mediaKind(type) === "binary") what = `${quote(type as string)}, which is not text`;
  else if (charset) what = `in the charset ${charset}, which is not decoded`;
  const hint = "Use http_request with save_path to keep it as a file.";
  return new Failure("ExtractionFailed", `The body is ${what}.`, hint);
}
