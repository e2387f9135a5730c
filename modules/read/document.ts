import { Failure, quote } from "../base/failure";
import { JsonText } from "../base/json/values";
import type { Lease } from "../base/memory/budget";
import { bufferBytes } from "../base/memory/buffer";
import type { Ports } from "../base/ports";
import {
  Branch,
  type Fuel,
  type Need,
  type Pipe,
  type Sink,
  SinkStage,
  type Stage,
  wholeCharacters,
} from "../base/stage";
import { opensAsGzip } from "../net/http/gzip-file";
import { Inflation } from "../net/http/inflation";
import { isEventStream, mediaKind } from "../net/http/media-type";
import { type Content, Decoding, DECODING_BYTES } from "./decoding";
import { Hints } from "./hints";
import { BytePage } from "./pages/byte-page";
import type { PageResult } from "./pages/text-page";
import type { Reading, Resolve } from "./reading";
import { Workspace } from "./store/workspace";

/** What a document takes of its lease, with a reader of `workBytes` and a page of `cap` bytes. */
export function documentBytes(workBytes: number, cap: number): number {
  return DECODING_BYTES + workBytes + bufferBytes(cap);
}

export interface DocumentOptions {
  /** The `Content-Type`. */
  readonly type: string | undefined;
  /** The size of the whole body, if that is known. */
  readonly length?: number;
  /** It is expected to be JSON. */
  readonly isData?: boolean;
  /** A gzip file is read as what it holds. */
  readonly unpacks?: boolean;
  /** Fuel for a sink's work on a byte, if that is not `COST.read`. */
  readonly cost?: number;
  /** It is read as if it ended after so many bytes. */
  readonly mostBytes?: number;
  readonly resolve?: Resolve;
  /** For several documents that share theirs. */
  readonly hints?: Hints;
  /** Throws to refuse the document by its start. */
  readonly check?: (content: Content, opening: Uint8Array) => void;
  /** Gives the reader of a binary document, or throws. Without it, such a reply is refused. */
  readonly binaryReader?: () => Sink;
  /** Gives the reader of the document's UTF-8. */
  readonly reader: (reading: Reading, isHtml: boolean) => Sink | Stage;
}

/** The last stage of a body that is read, which feeds the reader. Closing it frees the reader's memory. */
export class Document implements Stage {
  /** All that the body has to pass, this stage included. */
  readonly stages: Stage[];
  private reader: Stage | undefined = undefined;
  private bytesLeft: number;
  private length: number | undefined;
  /** The page has the document's own bytes. */
  private isVerbatim = false;
  private readonly hints: Hints;
  private readonly space: Workspace;
  private readonly decoding: Decoding;

  constructor(
    ports: Ports,
    lease: Lease,
    private readonly options: DocumentOptions,
  ) {
    this.bytesLeft = options.mostBytes ?? Infinity;
    this.length = options.length;
    this.hints = options.hints ?? new Hints();
    this.space = new Workspace(lease);
    this.decoding = new Decoding(options.type, {
      isData: options.isData || isEventStream(options.type),
      keepsBytes: !!options.binaryReader,
      charsets: ports.charsets,
      buffer: this.space.take(DECODING_BYTES),
      onOpen: (content, opening) => this.open(content, opening),
    });
    this.stages = [this.decoding, this];
    if (!options.unpacks || !ports.inflate) return;
    const unpack = (opening: Uint8Array): Stage | undefined => {
      if (!opensAsGzip(opening)) return undefined;
      // The type and the length are those of the wrapping.
      this.decoding.type = this.length = undefined;
      return new Inflation(ports, lease, "gzip");
    };
    this.stages.unshift(new Branch(unpack));
  }

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if (input.bytes && input.bytes.length >= this.bytesLeft) {
      input.bytes = input.take(wholeCharacters(input.bytes, this.bytesLeft));
      this.bytesLeft = Infinity;
      input.isEnded = true;
    }
    const offered = input.bytes?.length ?? 0;
    const need = this.reader?.step(input, output, fuel) ?? "input";
    this.bytesLeft -= offered - (input.bytes?.length ?? 0);
    return need;
  }

  /** Lets go of the reader too, so that what it holds of the heap is free for the result. */
  close(): void {
    this.reader?.close?.();
    this.reader = undefined;
    this.hints.add(this.decoding.hint);
    this.space.close();
  }

  /** A page's fields, with what the reading has to say about them. `advice` stands where the page has no hint. */
  describe({ hint, ...page }: PageResult, advice?: string): object {
    const charset = this.decoding.unknownCharset;
    if (page.truncated) this.addTotal(page);
    return { ...(charset && { charset }), ...page, ...this.hints.member(hint ?? advice) };
  }

  /** A model compares the total with a text's offsets, so it is left out where those count other bytes. */
  private addTotal(page: Omit<PageResult, "hint">): void {
    const { length, decoding } = this;
    if (length === undefined) return;
    if (!(page.body instanceof JsonText)) page.total_bytes = length;
    else if (this.isVerbatim && decoding.keepsLength) page.total_bytes = length - decoding.markBytes;
  }

  private open(content: Content, opening: Uint8Array): void {
    const { options, hints, space, decoding } = this;
    options.check?.(content, opening);
    let reader: Sink | Stage;
    if (content !== "binary") {
      const { resolve = () => undefined } = options;
      const { language } = decoding;
      reader = options.reader(
        { space, language, resolve, hint: (sentence) => hints.add(sentence) },
        content === "html" && language !== "xml",
      );
    } else if (options.binaryReader) reader = options.binaryReader();
    else throw notText(decoding.type, decoding.unknownCharset);
    this.isVerbatim = reader instanceof BytePage;
    this.reader = "write" in reader ? new SinkStage(reader, options.cost) : reader;
  }
}

function notText(type: string | undefined, charset: string | undefined): Failure {
  let what = "binary, not text";
  if (mediaKind(type) === "binary") what = `${quote(type as string)}, which is not text`;
  else if (charset) what = `in the charset ${charset}, which is not decoded`;
  const hint = "Use http_request with save_path to keep it as a file.";
  return new Failure("ExtractionFailed", `The body is ${what}.`, hint);
}
