import { Digest as SdkDigest } from "crypt";
import type { Digest } from "porthole/base/ports";

/** The SDK's, since a desktop may have no Mbed TLS. */
export default function sha256(): Digest {
  const digest = new SdkDigest("SHA256");
  // It takes any buffer, whatever its typings say.
  return {
    update: (bytes) => digest.write(bytes as unknown as ArrayBuffer),
    finish: () => new Uint8Array(digest.close()),
  };
}
