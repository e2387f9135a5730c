/** A P-256 key's DER ends with its point. */
const POINT_BYTES = 65;

/** Mbed TLS's, through portholeEs256.c. */
export default function verifyEs256(key: Uint8Array, message: readonly Uint8Array[], signature: Uint8Array): boolean {
  const point = key.subarray(-POINT_BYTES);
  return native("xs_porthole_verify_es256").call(undefined, point, signature, message, message.length);
}
