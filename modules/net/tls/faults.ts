// The words for what goes wrong in TLS, so that every host says the same.
import { Failure } from "../../base/failure";

export interface Fault {
  readonly cause: CertificateCause | ProtocolCause | "outOfMemory";
  /** The name of the certificate at fault, short and printable. */
  readonly subject?: string;
  /** A date, a second name or the like, by cause. */
  readonly detail?: string;
  /** Of the server's own certificate, in hex, once it has been seen. */
  readonly sha256?: string;
  /** An alert's number, or the library's code. */
  readonly number?: number;
}

export type CertificateCause =
  | "unknownRoot"
  | "wrongName"
  | "notPinned"
  | "expired"
  | "notYetValid"
  | "notSigned"
  | "notCa"
  | "pathTooLong"
  | "keyUsage"
  | "notForServers"
  | "weakHash"
  | "badKey"
  | "constrained"
  | "tooManyConstraints"
  | "tangled"
  | "otherRule";

export type ProtocolCause =
  | "notTls"
  | "badHello"
  | "badCertificate"
  | "unproved"
  | "needsTls12"
  | "outOfOrder"
  | "overBudget"
  | "alert"
  | "hungUp"
  | "damaged"
  | "broken";

const SPOKEN = "TLS 1.2 or 1.3, with ECDHE and AES-GCM";

function certificateMessage({ cause, subject, detail }: Fault, host: string, now: number): string | undefined {
  const it = `The certificate "${subject}"`;
  const clock = (): string => `the device's clock says ${showTime(now)}`;
  switch (cause) {
    case "unknownRoot": {
      const aside = detail ? ` The roots in ${detail} could not be read.` : "";
      return `The server's root is unknown: its chain ends at "${subject}", which is not a trusted root.${aside}`;
    }
    case "wrongName":
      return `The server goes by another name: its certificate is for ${detail || "no host name"}, not for ${showHost(host)}.`;
    case "notPinned":
      return `${it} is not the one that is pinned for ${showHost(host)}.`;
    case "expired":
      return `${it} expired at ${detail}; ${clock()}.`;
    case "notYetValid":
      return `${it} is not valid before ${detail}; ${clock()}.`;
    case "notSigned":
      return `${it} was not signed by "${detail}", which it names as its issuer.`;
    case "notCa":
      return `${it} is named as an issuer, but is not a CA.`;
    case "pathTooLong":
      return `${it} has more CAs below it than its path length allows.`;
    case "keyUsage":
      return `${it} has a key usage that does not allow this signature.`;
    case "notForServers":
      return `${it} is not meant for TLS servers.`;
    case "weakHash":
      return `${it} is signed with a weak hash, such as SHA-1 or MD5.`;
    case "badKey":
      return (
        `${it} has a ${detail}-bit key that is not accepted. RSA needs 2048 to 4096 bits (from 1024 if pinned) ` +
        "and a short exponent above 1; ECDSA needs P-256, P-384 or P-521."
      );
    case "constrained":
      return `${it} may not issue certificates for "${detail}".`;
    case "tooManyConstraints":
      return `${it} has too many name constraints.`;
    case "tangled":
      return "The server's certificate chain is too long or too tangled to check.";
    case "otherRule":
      return `The server's certificate chain is not valid${detail === "unspecified" ? "" : `: ${detail}`}.`;
  }
}

/** For a fault that will come again. */
function incompatibility({ cause, number }: Fault): string | undefined {
  switch (cause) {
    case "notTls":
      return "What the server sent is not TLS. It may speak plain http on this port.";
    case "badHello":
      return `The server chose a version or cipher suite that was not offered. The device speaks ${SPOKEN}.`;
    case "badCertificate":
      return (
        "The server sent no certificate, or one that cannot be read: it is malformed or too long, " +
        "or has a kind of key or a critical extension that is not supported."
      );
    case "unproved":
      return "The server did not prove that it holds its certificate's key, or sent a bad key share.";
    case "outOfOrder":
      return "The server sent a TLS message out of order.";
    case "overBudget":
      return "The server's certificates or session ticket need more memory than a TLS connection may take.";
    case "alert":
      return alertMessage(number);
  }
}

function alertMessage(alert?: number): string | undefined {
  switch (alert) {
    case 40: // handshake_failure
    case 71: // insufficient_security
      return `The server refused the TLS handshake. It may want a client certificate, to renegotiate, or other than ${SPOKEN}.`;
    case 42: // bad_certificate
    case 116: // certificate_required
      return "The server wants a client certificate, and the device has none.";
    case 70: // protocol_version
      return "The server wants TLS older than 1.2, or TLS 1.3 from a simulator whose Mbed TLS is older than 3.6.";
    case 112: // unrecognized_name
      return "The server has no certificate for this host name.";
  }
}

function interruption({ cause, detail, number }: Fault): string {
  if (cause === "hungUp") return "The server closed the connection during the TLS handshake.";
  if (cause === "damaged") return "A TLS record was damaged or altered on its way.";
  if (cause === "alert") return `The server ended the connection with TLS alert ${number}.`;
  return `The TLS connection broke: ${detail || `Mbed TLS gave ${number}`}.`;
}

export function tlsFailure(fault: Fault, host: string, now: number): Failure {
  if (fault.cause === "outOfMemory") {
    const message = "The device has too little free memory for https at the moment.";
    return new Failure("Busy", message, "Try again when other calls have finished.", true);
  }
  const untrusted = certificateMessage(fault, host, now);
  if (untrusted) {
    const hint =
      "Check the host name, or use another host. Only the device's owner can trust another root, " +
      "or check this SHA-256 on the server and pin it.";
    return new Failure("TlsFailed", `${untrusted} The SHA-256 of the server's certificate is ${fault.sha256}.`, hint);
  }
  const incompatible = incompatibility(fault);
  if (incompatible) return new Failure("TlsFailed", incompatible, "Trying again will not help. Use another host.");
  return new Failure("TlsFailed", interruption(fault), "Try again, or use another host.", true);
}

export function clockNotSet(): Failure {
  const cause = "The device's clock is not set, so the dates of a certificate cannot be checked.";
  return new Failure("ClockNotSet", cause, "Try again in a few seconds. If it lasts, tell the device's owner.", true);
}

/** Anyone on the path can forge TCP's end, so only the server's own close_notify ends a body that has no length. */
export function cutShort(): Error {
  return new Error("TLS ended without close_notify");
}

export function showTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16)}Z`;
}

function showHost(host: string): string {
  return /^[\d.]+$|:/.test(host) ? host : `"${host}"`;
}
