import { incompatible, interrupted } from "../faults";

const WARNING = 1;
const CLOSE_NOTIFY = 0;

export function closeNotify(): Uint8Array {
  return Uint8Array.of(WARNING, CLOSE_NOTIFY);
}

/** True when the server says that it has no more to send, false for a mere warning. Throws a fatal alert's cause. */
export function readAlert(alert: Uint8Array): boolean {
  if (alert.length !== 2) throw incompatible("The server sent a malformed TLS alert.");
  const [level, code] = alert;
  if (code === CLOSE_NOTIFY) return true;
  if (level === WARNING) return false;
  switch (code) {
    case 40: // handshake_failure
    case 71: // insufficient_security
      throw incompatible(
        "The server refused the TLS handshake. It may want TLS 1.3, a client certificate, " +
          "or a cipher other than ECDHE with AES-GCM on P-256 or P-384.",
      );
    case 42: // bad_certificate
    case 116: // certificate_required
      throw incompatible("The server wants a client certificate, and the device has none.");
    case 70: // protocol_version
      throw incompatible("The server wants TLS 1.3, or another version than TLS 1.2, the only one the device speaks.");
    case 112: // unrecognized_name
      throw incompatible("The server has no certificate for this host name.");
    default:
      throw interrupted(`The server ended the connection with TLS alert ${code}.`);
  }
}
