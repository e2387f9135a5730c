// A conversation's finished turns. Each is a file of messages, so a new one rewrites nothing and an old one goes in one step.
import { JsonError } from "../../base/json/reader";
import type { Files } from "../../base/ports";
import type { ByteSource } from "../../net/http/source";
import { condense } from "./condense";
import { opening, replaceFile } from "./files";

/** A file takes a block of flash however short it is. */
const MAX_TURNS = 64;
const NUMBERED = /^\d{1,15}$/;
const DRAFT = "draft";

export class Turns {
  /** They are numbered from `first` up to before `next`. */
  first = 0;
  next = 0;
  /** The turns before this have no long result left. */
  private shortened = 0;
  private hasCondensed = false;
  /** By the turn's number, in a ring; 0 if not known. littlefs takes a million instructions to find a file. */
  private readonly sizes = new Uint32Array(MAX_TURNS + 2);

  constructor(
    private readonly files: Files,
    private readonly folder: string,
    private readonly partsName: string | undefined,
    private readonly maxBytes: number,
  ) {
    const names = folder.split("/");
    for (let count = 1; count <= names.length; count++) {
      const path = names.slice(0, count).join("/");
      if (!files.stat(path)) files.makeFolder(path);
    }
    let first = Infinity;
    for (const name of files.list(folder)) {
      if (!NUMBERED.test(name)) continue;
      first = Math.min(first, Number(name));
      this.next = Math.max(this.next, Number(name) + 1);
    }
    this.first = Math.max(Math.min(first, this.next), this.next - MAX_TURNS - 1);
  }

  sizeOf(turn: number): number {
    return (this.sizes[turn % this.sizes.length] ||= this.files.stat(this.path(turn))?.size ?? 0);
  }

  source(turn: number, size = this.sizeOf(turn)): ByteSource {
    return opening(size, () => this.files.open(this.path(turn)));
  }

  /** The first of the newest turns that fit beside `bytes` more. */
  oldestFitting(bytes: number): number {
    let from = this.next;
    for (; from > Math.max(this.first, this.next - MAX_TURNS); from--) {
      if ((bytes += this.sizeOf(from - 1)) > this.maxBytes) break;
    }
    return from;
  }

  /**
   * Shortens results, oldest first, until `bytes` more fit, and gives the bytes that are still too many. All of a turn's
   * results go at once, so that a stored turn is shortened only once.
   */
  makeRoom(bytes: number): number {
    // Version 0.2.0 stored turns with their thinking.
    if (!this.hasCondensed) for (let turn = this.first; turn < this.next; turn++) this.rewrite(turn, 0);
    this.hasCondensed = true;
    let excess = bytes - this.maxBytes;
    for (let turn = this.first; turn < this.next; turn++) excess += this.sizeOf(turn);
    this.shortened = Math.max(this.shortened, this.first);
    for (; excess > 0 && this.shortened < this.next; this.shortened++) excess -= this.rewrite(this.shortened, Infinity);
    return excess;
  }

  /** Adds the turn in the file at `path`, which is moved if it can stay as it is, and removes those that no longer fit. */
  add(path: string, turn: ByteSource): void {
    const size = condense(turn, this.partsName, 0);
    const excess = this.makeRoom(size);
    const finalSize = excess > 0 ? condense(turn, this.partsName, excess) : size;
    if (finalSize === turn.length && finalSize === this.files.stat(path)?.size)
      this.files.rename(path, this.path(this.next));
    else this.write(this.next, turn, excess);
    this.forgetSize(this.next++);
    this.files.remove(path);
    this.removeBefore(Math.min(this.oldestFitting(0), this.next - 1));
  }

  /** False if there is none. */
  removeOldest(): boolean {
    if (this.first === this.next) return false;
    this.removeBefore(this.first + 1);
    return true;
  }

  removeBefore(turn: number): void {
    for (; this.first < turn; this.first++) this.files.remove(this.path(this.first));
  }

  /** Gives the bytes that it saved. A turn with nothing to lose is not written. */
  private rewrite(turn: number, excess: number): number {
    const source = this.source(turn);
    try {
      const saved = source.length && source.length - condense(source, this.partsName, excess);
      if (saved) this.write(turn, source, excess);
      return saved;
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      this.forgetSize(turn);
      // Every request with a damaged turn in it would be refused, so the turn would never grow old.
      this.files.remove(this.path(turn));
      return source.length;
    }
  }

  private write(turn: number, source: ByteSource, excess: number): void {
    this.forgetSize(turn);
    replaceFile(this.files, this.path(turn), this.path(DRAFT), (write) =>
      condense(source, this.partsName, excess, write),
    );
  }

  private forgetSize(turn: number): void {
    this.sizes[turn % this.sizes.length] = 0;
  }

  private path(name: string | number): string {
    return `${this.folder}/${name}`;
  }
}
