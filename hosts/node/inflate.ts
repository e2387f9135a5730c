// Node's zlib works in the background, and a sink has to answer at once.
import { Inflate } from "pako";
import type { Sink } from "../../modules/base/ports";
import { badGzip } from "../../modules/net/http/response-head";

/** pako decodes all that it is given, and deflate expands a thousandfold. This bounds the work done past a cap. */
const SLICE_BYTES = 1024;
const CHUNK_BYTES = 16384;
// zlib's names for the largest window, in each framing.
const ZLIB = 15;
const GZIP = ZLIB + 16;
const RAW = -ZLIB;

/** `deflate` should have zlib's framing, but many servers leave that out. */
function hasZlibHeader([method, flags]: Uint8Array): boolean {
  return (method & 0x8f) === 8 && ((method << 8) | flags) % 31 === 0;
}

export function inflate(next: Sink, coding: "gzip" | "deflate" = "gzip"): Sink {
  let wantsMore = true;
  /** A gzip body may have several members, with zeros between or after them. */
  let member: Inflate | undefined;
  let hasWholeMember = false;
  let firstByte: number | undefined;

  function openMember(opening: Uint8Array): Inflate {
    const windowBits = coding === "gzip" ? GZIP : hasZlibHeader(opening) ? ZLIB : RAW;
    const opened = new Inflate({ windowBits, chunkSize: CHUNK_BYTES });
    opened.onData = (bytes) => void (wantsMore &&= next.write(bytes as Uint8Array));
    opened.onEnd = (status) => {
      if (status && wantsMore) throw badGzip("is corrupt");
      member = undefined;
      hasWholeMember = true;
    };
    return opened;
  }

  /** Returns how many bytes it used. */
  function decode(slice: Uint8Array): number {
    if (!member && hasWholeMember && slice[0] === 0) return 1;
    const current = (member ??= openMember(slice));
    current.push(slice);
    return slice.length - (member ? 0 : (current as unknown as { strm: { avail_in: number } }).strm.avail_in);
  }

  return {
    write(bytes) {
      if (firstByte !== undefined) bytes = Buffer.concat([Uint8Array.of(firstByte), bytes]);
      // The framing shows in two bytes.
      firstByte = bytes.length === 1 && !member && !hasWholeMember ? bytes[0] : undefined;
      for (let at = 0; wantsMore && firstByte === undefined && at < bytes.length;) {
        at += decode(bytes.subarray(at, at + SLICE_BYTES));
      }
      return wantsMore;
    },
    end() {
      if (member || !hasWholeMember) throw badGzip("is cut short");
      next.end?.();
    },
    close: () => next.close?.(),
  };
}
