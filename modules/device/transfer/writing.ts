// The device's side of `porthole restore`.
import { Failure } from "../../base/failure";
import type { Closable, Digest, RawKey, RawSettings } from "../../base/ports";
import { decodeBase64 } from "../../base/text/base64";
import { toHex } from "../../base/text/hex";

/** What takes the place of a file or key in one step, as `PendingFile` does. */
export interface Pending extends Closable {
  write(bytes: Uint8Array): unknown;
  commit(): void;
}

/** `value` has room for the key's bytes. */
export function pendingKey(raw: RawSettings, key: RawKey, value: Uint8Array): Pending {
  let size = 0;
  return {
    write(bytes) {
      value.set(bytes, size);
      size += bytes.length;
    },
    commit: () => raw.write(key, value),
    close() {},
  };
}

/** One file or key on its way in. Nothing is replaced until all of it has come, and its checksum holds. */
export class Writing implements Closable {
  constructor(
    private readonly digest: Digest,
    private readonly pending: Pending,
    private left: number,
  ) {}

  add(base64: string): void {
    const bytes = decodeBase64(base64);
    if ((this.left -= bytes.length) < 0) throw garbled();
    this.digest.update(bytes);
    this.pending.write(bytes);
  }

  commit(sha256: unknown): void {
    if (this.left || toHex(this.digest.finish()) !== sha256) throw garbled();
    this.pending.commit();
  }

  close(): void {
    this.pending.close();
  }
}

function garbled(): Failure {
  return new Failure("ChecksumMismatch", "The data was damaged on its way to the device.", "Check the cable.", true);
}
