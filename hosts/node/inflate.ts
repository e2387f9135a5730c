// Node's zlib works in the background, and a sink has to answer at once.
import { Inflate } from "pako";
import { badGzip } from "../../modules/http/response-head";
import type { Sink } from "../../modules/ports";

/** pako decodes all that it is given, and deflate expands a thousandfold. This bounds the work done past a cap. */
const SLICE_BYTES = 1024;
const CHUNK_BYTES = 16384;
/** The largest window, and gzip framing alone. */
const GZIP_ONLY = 15 + 16;

export function inflate(next: Sink): Sink {
  let wantsMore = true;
  let ended = false;

  function openMember(): Inflate {
    const opened = new Inflate({ windowBits: GZIP_ONLY, chunkSize: CHUNK_BYTES });
    opened.onData = (bytes) => void (wantsMore &&= next.write(bytes as Uint8Array));
    opened.onEnd = (status) => {
      if (status && wantsMore) throw badGzip("is corrupt");
      ended = true;
    };
    ended = false;
    return opened;
  }

  let member = openMember();
  return {
    write(bytes) {
      for (let at = 0; wantsMore && at < bytes.length; at += SLICE_BYTES) {
        if (ended) member = openMember();
        member.push(bytes.subarray(at, at + SLICE_BYTES));
      }
      return wantsMore;
    },
    end() {
      if (!ended) throw badGzip("is cut short");
      next.end?.();
    },
    close: () => next.close?.(),
  };
}
