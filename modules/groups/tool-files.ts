import { ByteBuffer } from "../base/memory/buffer";
import type { FileReader, Ports } from "../base/ports";
import type { Call } from "../call/call";
import { type BodyPiece, requireSource } from "../net/fetch/body";
import { outOfRoom, toText } from "../net/fetch/values";
import type { ByteSource } from "../net/http/source";
import type { Porthole } from "../porthole";
import { CallFile } from "../files/call-file";
import { recordChange, spendRemoval } from "../files/file-change";
import { scopePath } from "../files/path";

const COPY_BYTES = 1024;
const MAX_SCRATCH_FILES = 16;

/** Reads all of `source` without a pause. */
export function copySource(call: Call, source: ByteSource, write: (bytes: Uint8Array) => void): void {
  const reader = source.open();
  const block = new Uint8Array(COPY_BYTES);
  try {
    for (let count; (count = reader.read(block)); call.check()) write(block.subarray(0, count));
  } finally {
    reader.close();
  }
}

/** The files root for one call. Any path may be a model's: one that leads outside throws `PathOutOfScope`. */
export class ToolFiles {
  private readonly ports: Ports;
  /** The latest files that this call made. Nothing of the owner's is lost with them. */
  private readonly scratch: string[] = [];

  /** @internal With `writes`, the call has been approved and counted as a whole. */
  constructor(
    private readonly porthole: Porthole,
    private readonly call: Call,
    private readonly writes: boolean,
  ) {
    this.ports = porthole.ports;
  }

  /** Undefined if there is nothing at `path`. */
  stat(path: string): { readonly size: number; readonly isFolder: boolean } | undefined {
    return this.ports.files.stat(this.scope(path));
  }

  /** For a file of any size. It is closed when the call ends. */
  open(path: string): FileReader {
    return this.call.hold(requireSource({ file: this.scope(path) }, this.ports.files).open());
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

  /**
   * Replaces the file in one step, and makes its folders. A failure or a power cut leaves the old one.
   * In a tool without `writes`, replacing a file is a write of its own, which `approve` is asked about.
   */
  async write(path: string, content: BodyPiece | Iterable<BodyPiece> | AsyncIterable<BodyPiece>): Promise<number> {
    path = this.scope(path);
    const file = new CallFile(this.porthole, this.call, path, { isApproved: this.isApproved(path) });
    const isOnePiece = typeof content === "string" || ArrayBuffer.isView(content);
    const isMany = !isOnePiece && (Symbol.iterator in Object(content) || Symbol.asyncIterator in Object(content));
    try {
      await file.approveAhead();
      const whole = isMany ? undefined : requireSource(content, this.ports.files);
      file.open(whole?.length);
      for await (const piece of (whole ? [whole] : content) as Iterable<BodyPiece>) {
        this.copy(piece, (bytes) => file.write(bytes));
      }
      const hasReplaced = await file.save();
      if (!hasReplaced && this.scratch.push(path) > MAX_SCRATCH_FILES) this.scratch.shift();
      return file.size;
    } finally {
      file.close();
    }
  }

  /**
   * Removes a file or an empty folder, if it is there. It cannot wait for `approve`, so where the app has one, a tool
   * without `writes` may remove only files that this call made.
   */
  remove(path: string): void {
    const { files } = this.ports;
    path = this.scope(path);
    const isFile = files.stat(path)?.isFolder === false;
    if (isFile && !this.isApproved(path)) spendRemoval(this.porthole.oversight, this.call, path);
    files.remove(path);
    if (isFile) recordChange(this.porthole.oversight, this.call, path);
  }

  private isApproved(path: string): boolean {
    return this.writes || this.scratch.includes(path);
  }

  private copy(piece: BodyPiece, write: (bytes: Uint8Array) => void): void {
    this.call.check();
    copySource(this.call, requireSource(piece, this.ports.files), write);
  }

  /** A tool that has outlived its call may do nothing more. */
  private scope(path: string): string {
    this.call.check();
    return scopePath(String(path));
  }
}
