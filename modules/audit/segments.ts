// Lines in flash, in files of one block each. A file is named for the serial number of its first line, and is only
// ever replaced whole, so a power cut leaves it as it was or as it was to be.
import type { Files, Ports } from "../base/ports";
import { Scan } from "../base/text/scan";
import { PendingFile } from "../files/pending-file";
import { decodeText } from "../base/text/decode-text";

const SEGMENT_BYTES = 4096;
const COPY_BYTES = 256;
const SERIAL = /^\d{1,15}$/;

function countLines(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; (at = Scan.find(bytes, "\n", at) + 1);) count++;
  return count;
}

function readBlocks(files: Files, path: string, take: (block: Uint8Array) => boolean): void {
  const reader = files.open(path);
  const block = new Uint8Array(COPY_BYTES);
  try {
    for (let count; (count = reader.read(block)) && take(block.subarray(0, count)););
  } finally {
    reader.close();
  }
}

export class Segments {
  constructor(
    private readonly ports: Pick<Ports, "files" | "instance">,
    private readonly folder: string,
  ) {}

  /** Oldest first. */
  list(): number[] {
    const { files } = this.ports;
    const serials: number[] = [];
    if (files.stat(this.folder))
      for (const name of files.list(this.folder)) if (SERIAL.test(name)) serials.push(Number(name));
    return serials.sort((a, b) => a - b);
  }

  /** Adds whole lines, and then drops the files that the latest `kept` lines do not need. */
  append(lines: Uint8Array, kept: number): void {
    const { files } = this.ports;
    const serials = this.list();
    const last = serials.at(-1);
    const next = this.end(last);
    const isContinued =
      last !== undefined && (files.stat(this.pathOf(last))?.size ?? 0) + lines.length <= SEGMENT_BYTES;
    const file = new PendingFile(this.ports, this.pathOf(isContinued ? last : next));
    try {
      file.open();
      if (isContinued) readBlocks(files, this.pathOf(last), (block) => file.write(block));
      file.write(lines);
      file.commit();
    } finally {
      file.close();
    }
    const oldest = next + countLines(lines) - kept;
    try {
      for (let at = 0; serials[at + 1] <= oldest; at++) files.remove(this.pathOf(serials[at]));
    } catch {
      // The lines are stored, and the next batch tries again.
    }
  }

  /** False if only the latest file is left. */
  dropOldest(): boolean {
    const serials = this.list();
    if (serials.length > 1) this.ports.files.remove(this.pathOf(serials[0]));
    return serials.length > 1;
  }

  /** The serial number that the next line gets. */
  end(last = this.list().at(-1)): number {
    let next = last ?? 0;
    if (last !== undefined)
      readBlocks(this.ports.files, this.pathOf(last), (block) => (next += countLines(block)) >= 0);
    return next;
  }

  /** Visits the lines from `from` on, or from the oldest that is kept, until `visit` gives false. */
  read(from: number, visit: (line: string, serial: number) => boolean): void {
    const serials = this.list();
    let going = true;
    for (let at = 0; going && at < serials.length; at++) {
      if (serials[at + 1] <= from) continue;
      let serial = serials[at];
      let rest = new Uint8Array(0);
      readBlocks(this.ports.files, this.pathOf(serial), (block) => {
        const bytes = new Uint8Array(rest.length + block.length);
        bytes.set(rest);
        bytes.set(block, rest.length);
        let start = 0;
        for (let end; going && (end = Scan.find(bytes, "\n", start)) >= 0; start = end + 1, serial++) {
          if (serial >= from) going = visit(decodeText(bytes.subarray(start, end)), serial);
        }
        rest = bytes.subarray(start, start + SEGMENT_BYTES);
        return going;
      });
    }
  }

  private pathOf(serial: number): string {
    return `${this.folder}/${serial}`;
  }
}
