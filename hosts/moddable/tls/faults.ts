import { Failure } from "porthole/capability/failure";

/** The server and this client cannot agree, or the server breaks the protocol. */
export function incompatible(cause: string): Failure {
  return new Failure("TlsFailed", cause, "Trying again will not help. Use another host.");
}

export function untrusted(cause: string): Failure {
  const hint = "Check the host name, or use another host. Only the device's owner can change what the device trusts.";
  return new Failure("TlsFailed", cause, hint);
}

/** The connection broke in a way that may not happen twice. */
export function interrupted(cause: string): Failure {
  return new Failure("TlsFailed", cause, "Try again, or use another host.", true);
}

export function clockNotSet(): Failure {
  const cause = "The device's clock is not set, so the dates of a certificate cannot be checked.";
  return new Failure("ClockNotSet", cause, "Try again in a few seconds. If it lasts, tell the device's owner.", true);
}
