import type { Digest } from "porthole/base/ports";

/** The SDK's, through portholeSha256.c, since a desktop may have no Mbed TLS. */
class Sha256 extends Native("xs_porthole_sha256_destructor") implements Digest {
  constructor() {
    super();
    native("xs_porthole_sha256").call(this);
  }

  update(bytes: Uint8Array): void {
    native("xs_porthole_sha256_update").call(this, bytes);
  }

  finish(): Uint8Array {
    return new Uint8Array(native("xs_porthole_sha256_finish").call(this));
  }
}

export default function sha256(): Digest {
  return new Sha256();
}
