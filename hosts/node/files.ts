import * as fs from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { Failure, quote } from "../../modules/base/failure";
import type { FileReader, Files, FileWriter } from "../../modules/base/ports";
import { TEMPORARY_PREFIX } from "../../modules/files/temporary";

function noSpace(): Failure {
  return new Failure("NoSpace", "The flash is full.", "Fetch something smaller, or ask the owner to free space.");
}

/** Node's messages hold the absolute path, which is none of the model's business. */
function guarded<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw code === "ENOSPC" || code === "EDQUOT" ? noSpace() : new Error(`${syscall} gave ${code}`);
  }
}

function closer(descriptor: number): () => void {
  let open = true;
  return () => {
    try {
      if (open) fs.closeSync(descriptor);
    } catch {
      // What matters was reported by `flush`.
    }
    open = false;
  };
}

function sizeOfTree(path: string): number {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return fs.readdirSync(path).reduce((sum, name) => sum + sizeOfTree(join(path, name)), 0);
}

/** A folder as the files root. With a `capacity`, it fills up as a flash partition would. */
export class NodeFiles implements Files {
  private readonly root: string;
  /** Counted afresh for each new file and kept up by its writes, so that files written at once share the space. */
  private used = 0;

  constructor(
    root: string,
    private readonly capacity = Infinity,
  ) {
    fs.mkdirSync(root, { recursive: true });
    this.root = fs.realpathSync.native(root);
  }

  stat(path: string): { size: number; isFolder: boolean } | undefined {
    const place = this.locate(path);
    const stats = fs.existsSync(place) ? guarded(() => fs.statSync(place)) : undefined;
    return stats && { size: stats.size, isFolder: stats.isDirectory() };
  }

  create(path: string): FileWriter {
    const descriptor = guarded(() => fs.openSync(this.locate(path), "w"));
    this.recount();
    return {
      write: (bytes) => {
        if (this.used + bytes.length > this.capacity) throw noSpace();
        this.used += bytes.length;
        for (let at = 0; at < bytes.length;) at += guarded(() => fs.writeSync(descriptor, bytes, at));
      },
      flush: () => guarded(() => fs.fsyncSync(descriptor)),
      close: closer(descriptor),
    };
  }

  open(path: string): FileReader {
    const descriptor = guarded(() => fs.openSync(this.locate(path), "r"));
    return { read: (into) => guarded(() => fs.readSync(descriptor, into)), close: closer(descriptor) };
  }

  makeFolder(path: string): void {
    guarded(() => fs.mkdirSync(this.locate(path)));
  }

  rename(from: string, to: string): void {
    guarded(() => fs.renameSync(this.locate(from), this.locate(to)));
    this.recount();
  }

  remove(path: string): void {
    const remove = this.stat(path)?.isFolder ? fs.rmdirSync : (place: string) => fs.rmSync(place, { force: true });
    guarded(() => remove(this.locate(path)));
    this.recount();
  }

  list(path: string): string[] {
    return guarded(() => fs.readdirSync(this.locate(path)));
  }

  freeBytes(): number {
    this.recount();
    const { bavail, bsize } = guarded(() => fs.statfsSync(this.root));
    return Math.max(0, Math.min(this.capacity - this.used, bavail * bsize));
  }

  private recount(): void {
    if (this.capacity < Infinity) this.used = guarded(() => sizeOfTree(this.root));
  }

  /** A desktop folder, unlike flash, can hold links that lead out of it, or to Porthole's own files. */
  private locate(path: string): string {
    const place = join(this.root, path);
    let existing = place;
    while (!fs.existsSync(existing)) existing = dirname(existing);
    const [top] = relative(this.root, fs.realpathSync.native(existing)).split(sep);
    const leadsToOurs = top.toLowerCase().startsWith(TEMPORARY_PREFIX) && !path.startsWith(TEMPORARY_PREFIX);
    if (top !== ".." && !leadsToOurs) return place;
    throw new Failure("PathOutOfScope", `The path ${quote(path)} leads out of the files root.`, "Choose another path.");
  }
}
