import { Failure } from "../base/failure";
import type { Lease } from "../base/memory/budget";
import { BLOCK_BYTES, ByteBuffer } from "../base/memory/buffer";
import type { FileWriter, Ports } from "../base/ports";
import { COST, type Fuel, type Need, type Pipe, type Stage } from "../base/stage";
import { FileStage } from "./file-stage";
import { storageFailure } from "./pending-file";
import { restoreSpare } from "./spare";
import { discard, temporaryName } from "./temporary";
import type { Wear } from "./wear";

/** Gzip of this size holds a megabyte of HTML or more. */
export const MAX_SPOOL_BYTES = 262144;
/** So much stays in memory however short that is, so that a small body needs no flash. */
const LEAST_HELD_BYTES = 4096;
const READ_BYTES = 512;
/** What a spool takes of its lease where that has nothing to spare. */
export const LEAST_SPOOL_BYTES = LEAST_HELD_BYTES + READ_BYTES;

export interface SpoolOptions {
  readonly wear: Wear;
  /** What the stages after it have yet to take of the lease, at least. */
  readonly readerBytes: number;
  /** They will not want more of the stream than this. */
  readonly mostBytes?: number;
}

/**
 * Takes a whole stream before it gives any, so that the stages before and after it need not be in memory together.
 * The start is held in memory, and the rest in a temporary file. If not all can be kept, it gives what it has and then
 * fails, since a page may be full by then.
 */
export class Spool implements Stage {
  private readonly held: ByteBuffer;
  private size = 0;
  /** How many of the held bytes it has given. Undefined while it takes. */
  private given: number | undefined = undefined;
  /** Why the stream's end is missing. */
  private failure: Failure | undefined = undefined;
  private path: string | undefined = undefined;
  private writer: FileWriter | undefined = undefined;
  private file: FileStage | undefined = undefined;
  private block: Uint8Array | undefined = undefined;

  /** `onTaken` frees the memory of the stages before it. */
  constructor(
    private readonly ports: Ports,
    private readonly options: SpoolOptions,
    private readonly lease: Lease,
    heldBytes: number,
    private readonly onTaken: () => void,
  ) {
    this.held = new ByteBuffer(lease, Math.max(heldBytes - (heldBytes % BLOCK_BYTES), LEAST_HELD_BYTES));
  }

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if (this.given === undefined) {
      fuel.left -= (input.bytes?.length ?? 0) * COST.scan;
      this.keep(input.take(), input.isEnded);
      if (!input.isEnded && !this.failure) return "input";
      this.onTaken();
      this.given = 0;
    }
    const { held, path } = this;
    held.discardBefore(this.given);
    if (this.given < held.length) {
      this.given += (output.bytes = held.piece(this.given)).length;
      return "room";
    }
    // A file that still has its writer could not be finished.
    if (path && !this.writer) {
      this.block ??= this.lease.allocate(READ_BYTES);
      try {
        this.file ??= new FileStage(this.ports.files.open(path), this.block);
        if (this.file.step(input, output, fuel) === "room") return "room";
      } catch (error) {
        this.failure ??= storageFailure(error);
      }
    }
    if (this.failure) throw this.failure;
    return "done";
  }

  close(): void {
    this.held.close();
    this.writer?.close();
    this.file?.close();
    if (this.block) this.lease.free(this.block);
    if (!this.path) return;
    discard(this.ports.files, this.path);
    // A flash that had no room has had every free sector erased.
    if (this.writer && this.failure) this.options.wear.addFailure();
    else this.options.wear.addScratch(this.size - this.held.limit);
  }

  private keep(bytes: Uint8Array | undefined, isLast: boolean): void {
    const { held } = this;
    const { mostBytes = Infinity } = this.options;
    try {
      const before = held.length;
      if (bytes && (this.writer || !held.write(bytes))) {
        (this.writer ??= this.create()).write(bytes.subarray(held.length - before));
      }
      this.size += bytes?.length ?? 0;
      if (!isLast && this.size < Math.min(mostBytes, MAX_SPOOL_BYTES)) return;
      if (!isLast)
        this.failure = cannotKeep(
          new Failure("NoSpace", `It is over ${this.size} bytes.`, "Save it, and read the file."),
        );
      this.writer?.flush();
      this.writer?.close();
      this.writer = undefined;
    } catch (error) {
      this.failure = cannotKeep(storageFailure(error));
    }
  }

  private create(): FileWriter {
    const { ports } = this;
    this.options.wear.admitScratch();
    restoreSpare(ports.files);
    this.path = temporaryName(ports);
    return ports.files.create(this.path);
  }
}

function cannotKeep({ code, message, hint, retryable, details }: Failure): Failure {
  const failure = new Failure(
    code,
    `The gzipped reply has to go through a temporary file. ${message}`,
    hint,
    retryable,
  );
  failure.details = details;
  return failure;
}
