// Many servers label a stored `.gz` file as `Content-Encoding: gzip`. Its checksum is that of the bytes as sent.
import { invalidInput } from "../../base/failure";
import { type Lease, noMemory } from "../../base/memory/budget";
import { BLOCK_BYTES, ByteBuffer } from "../../base/memory/buffer";
import type { Need, Pipe, Stage } from "../../base/stage";
import type { Url } from "../../base/url/url";
import { badResponse, type ResponseHead } from "./response-head";

/** Of a header, of padding, or of what the mask has yet to pass: bytes that wait for the decoder's next output. */
const MAX_WAITING_BYTES = 65536;
const FIRST_BYTE = 0x1f;
const SECOND_BYTE = 0x8b;
const GZIP_NAME = /\.(gz|gzip|tgz|taz|svgz|emz|wmz)\s*$/i;
const GZIP_TYPE = /^application\/(x-)?(gzip|gunzip|tgz|gtar|compressed-tar)/i;

/** By as much of the mark as has come. */
export function opensAsGzip(opening: Uint8Array): boolean {
  return opening[0] === FIRST_BYTE && (opening[1] ?? SECOND_BYTE) === SECOND_BYTE;
}

/** Whether a gzipped reply that is saved to `path` is meant to be a gzip file. */
export function isGzipFile(path: string, url: Url, head: ResponseHead): boolean {
  if (head.status >= 300 || !head.coding.endsWith("gzip")) return false;
  return GZIP_NAME.test(path) || GZIP_NAME.test(url.path) || GZIP_TYPE.test(head.needed["content-type"] ?? "");
}

/** Stands before the decoder, and keeps a copy of what passes. */
class Recorder implements Stage {
  /** Undefined once no copy is wanted. */
  copy: ByteBuffer | undefined;

  constructor(lease: Lease) {
    this.copy = new ByteBuffer(lease);
  }

  step(input: Pipe, output: Pipe): Need {
    const { copy } = this;
    const bytes = (output.bytes = input.take(BLOCK_BYTES));
    if (bytes && copy) {
      if (copy.length > MAX_WAITING_BYTES) throw badResponse(`over ${MAX_WAITING_BYTES} bytes of gzip with no content`);
      if (!copy.write(bytes)) throw noMemory("gzip");
    }
    return input.bytes ? "room" : "input";
  }

  close(): void {
    this.copy?.close();
    this.copy = undefined;
  }
}

/**
 * Stands after the decoder, and gives the bytes as they were sent in place of the decoded ones, which serve to check
 * the CRC and to look for secrets. If those are gzip too, the server compressed the file again, and they are the file.
 */
export class GzipFile implements Stage {
  readonly recorder: Recorder;
  private hasOpened = false;
  /** Of the recorder's copy. */
  private given = 0;

  /** `room` is where the file would be cut, if that must not happen: a secret that is cut is not recognised. */
  constructor(
    lease: Lease,
    private room = Infinity,
  ) {
    this.recorder = new Recorder(lease);
  }

  step(input: Pipe, output: Pipe): Need {
    if (!input.bytes && !input.isEnded) return "input";
    if (!this.hasOpened && input.bytes && opensAsGzip(input.bytes)) this.recorder.close();
    this.hasOpened = true;
    const { copy } = this.recorder;
    if (copy && this.given < copy.length) {
      const { length } = (output.bytes = copy.piece(this.given));
      this.given += length;
      if ((this.room -= length) >= 0) return "room";
      throw invalidInput(
        "The gzip file is over max_file_bytes, and a part cannot be checked for secrets.",
        "Raise it.",
      );
    }
    const decoded = input.take();
    if (copy) copy.truncate((this.given = 0));
    else output.bytes = decoded;
    return "input";
  }
}
