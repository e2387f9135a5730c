import type { Call } from "../capability/call";
import { ByteBuffer } from "../memory/buffer";
import type { FileReader, Ports } from "../ports";
import { PendingFile } from "../sinks/file";
import { scopePath } from "../sinks/path";
import { type BodyPiece, fileBody, requireSource } from "./body";
import { outOfRoom, toText } from "./values";

const COPY_BYTES = 1024;

/** The files root for one call. Any path may be a model's: one that leads outside throws `PathOutOfScope`. */
export class ToolFiles {
  /** @internal */
  constructor(
    private readonly ports: Ports,
    private readonly call: Call,
  ) {}

  /** Undefined if there is nothing at `path`. */
  stat(path: string): { readonly size: number; readonly isFolder: boolean } | undefined {
    return this.ports.files.stat(this.scope(path));
  }

  /** For a file of any size. It is closed when the call ends. */
  open(path: string): FileReader {
    return this.call.hold(fileBody(this.ports.files, this.scope(path)).open());
  }

  /** A whole file as UTF-8 text. Throws `NoSpace` if the script heap cannot take it. */
  readText(path: string): string {
    const { lease } = this.call;
    const buffer = new ByteBuffer(lease);
    try {
      this.copy({ file: this.scope(path) }, (bytes) => {
        if (!buffer.write(bytes)) throw outOfRoom(lease, "The file");
      });
      return toText(this.ports, buffer, "The file");
    } finally {
      buffer.close();
    }
  }

  /** Replaces the file in one step, and makes its folders. A failure or a power cut leaves the old one. */
  async write(path: string, content: BodyPiece | Iterable<BodyPiece> | AsyncIterable<BodyPiece>): Promise<number> {
    const file = this.call.hold(new PendingFile(this.ports, this.scope(path)));
    const isOnePiece = typeof content === "string" || ArrayBuffer.isView(content);
    const isMany = !isOnePiece && (Symbol.iterator in Object(content) || Symbol.asyncIterator in Object(content));
    try {
      file.open();
      for await (const piece of (isMany ? content : [content]) as Iterable<BodyPiece>) {
        this.copy(piece, (bytes) => file.write(bytes));
      }
      this.call.check();
      file.commit();
      return file.size;
    } finally {
      file.close();
    }
  }

  /** Removes a file or an empty folder, if it is there. */
  remove(path: string): void {
    this.ports.files.remove(this.scope(path));
  }

  private copy(piece: BodyPiece, write: (bytes: Uint8Array) => void): void {
    this.call.check();
    const reader = requireSource(piece, this.ports.files).open();
    const block = new Uint8Array(COPY_BYTES);
    try {
      for (let count; (count = reader.read(block)); this.call.check()) write(block.subarray(0, count));
    } finally {
      reader.close();
    }
  }

  /** A tool that has outlived its call may do nothing more. */
  private scope(path: string): string {
    this.call.check();
    return scopePath(String(path));
  }
}
