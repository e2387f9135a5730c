// The device's side of `porthole backup`.
import type { Lease } from "../../base/memory/budget";
import type { Closable, Digest, FileReader, Ports } from "../../base/ports";
import { base64InPlace, base64Length } from "../../base/text/base64";
import { toHex } from "../../base/text/hex";
import { decodeUtf8 } from "../../base/text/utf8";
import { PIECE_BYTES, type Place } from "./place";

const PAGE_ENTRIES = 16;
/** A command that sends no data reads this many pieces, which takes a chip about one turn. */
const UNSENT_PIECES = 10;

/** A page of a folder's entries, from the `offset`th on. A folder that is not there has none. */
export function listFolder({ files, path }: Place, offset: number): object {
  const entries: object[] = [];
  let index = 0;
  for (const name of files.stat(path)?.isFolder ? files.list(path) : []) {
    if (index++ < offset) continue;
    if (entries.length === PAGE_ENTRIES) return { entries, next_offset: offset + PAGE_ENTRIES };
    const found = files.lastListed?.() ?? files.stat(path ? `${path}/${name}` : name);
    entries.push({ name, size: found?.isFolder ? undefined : (found?.size ?? 0) });
  }
  return { entries };
}

/** A value that is whole in memory, as a file. */
export function readerOf(value: Uint8Array): FileReader {
  return {
    read(into) {
      const piece = value.subarray(0, into.length);
      into.set(piece);
      value = value.subarray(piece.length);
      return piece.length;
    },
    close() {},
  };
}

/** One file or key on its way out, a piece for each command. */
export class Reading implements Closable {
  private readonly digest: Digest;

  /** Without `sendsData`, only the checksum goes out. */
  constructor(
    sha256: NonNullable<Ports["sha256"]>,
    private readonly buffer: Uint8Array,
    private readonly reader: FileReader,
    private readonly sendsData: boolean,
  ) {
    this.digest = sha256();
  }

  static bufferOn(lease: Lease): Uint8Array {
    return lease.allocate(base64Length(PIECE_BYTES));
  }

  /** The last piece has the `sha256` of all. */
  next(): { data?: string; sha256?: string } {
    const { buffer, digest, reader, sendsData } = this;
    let count = PIECE_BYTES;
    for (let left = sendsData ? 1 : UNSENT_PIECES; left && count === PIECE_BYTES; left--) {
      count = reader.read(buffer.subarray(0, PIECE_BYTES));
      digest.update(buffer.subarray(0, count));
    }
    return {
      data: sendsData ? decodeUtf8(base64InPlace(buffer, count)) : undefined,
      sha256: count < PIECE_BYTES ? toHex(digest.finish()) : undefined,
    };
  }

  close(): void {
    this.reader.close();
  }
}
