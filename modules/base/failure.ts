import { sliceAt } from "./text/utf8";

export type FailureCode =
  | "UnknownTool"
  | "InvalidInput"
  | "InvalidUrl"
  | "InvalidMethod"
  | "InvalidPort"
  | "InvalidPolicy"
  | "DomainNotAllowed"
  | "AddressNotAllowed"
  | "NotApproved"
  | "DnsResolutionFailed"
  | "ConnectionFailed"
  | "TlsFailed"
  | "ClockNotSet"
  | "Timeout"
  | "TooManyRedirects"
  | "RequestFailed"
  | "PathOutOfScope"
  | "DestinationExists"
  | "ChecksumMismatch"
  | "NoSpace"
  | "StorageFailed"
  | "DownloadFailed"
  | "StatusNotAccepted"
  | "ExtractionFailed"
  | "CodeRefused"
  | "RobotsDisallowed"
  | "SignInFailed"
  | "MalformedBundle"
  | "BundleTooLarge"
  | "WrongAlgorithm"
  | "BadSignature"
  | "StaleSerial"
  | "RateLimited"
  | "Busy"
  | "Cancelled"
  | "InternalError";

/** What a call resolves to when it fails. */
export interface FailureResult {
  error: string;
  code: FailureCode;
  retryable: boolean;
  hint: string;
  status?: number;
  /** With `StatusNotAccepted`: the start of what the server said. */
  explanation?: string;
  /** The wait that the server or a limit asks for. */
  retry_after_ms?: number;
}

/** A fault with a known cause. `message` names the cause; `hint` says what the model can do next. */
export class Failure extends Error {
  /** More members for the call's result. */
  declare details?: object;

  constructor(
    readonly code: FailureCode,
    message: string,
    readonly hint: string,
    readonly retryable = false,
  ) {
    super(message);
  }

  /** The HTTP status, if a response came. */
  get status(): number | undefined {
    return (this.details as Partial<FailureResult> | undefined)?.status;
  }

  /** The wait that the server or a limit asks for. */
  get retry_after_ms(): number | undefined {
    return (this.details as Partial<FailureResult> | undefined)?.retry_after_ms;
  }
}

const MAX_QUOTED_CHARS = 80;

/** Outside text, made short and printable for use in a message. */
export function quote(text: string, mostChars = MAX_QUOTED_CHARS): string {
  const shown = text.length > mostChars ? `${sliceAt(text, 0, mostChars)}...` : text;
  return JSON.stringify(shown).replace(/[\x7f-\x9f]/g, "?");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function cancelled(): Failure {
  return new Failure("Cancelled", "The call was cancelled.", "Do not repeat it unless you are asked to.");
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure("InternalError", `The tool broke: ${quote(messageOf(error))}.`, "Tell the device's owner.");
}

/** The failure that a call ended with. */
export function fromResult({ code, error = "", hint = "", retryable, ...details }: Partial<FailureResult>): Failure {
  return Object.assign(new Failure(code ?? "InternalError", error, hint, retryable), { details });
}

export function toResult(error: unknown): FailureResult {
  const { message, code, retryable, hint } = asFailure(error);
  return { error: message, code, retryable, hint };
}

export function invalidInput(message: string, hint = "Correct the input and call again."): Failure {
  return new Failure("InvalidInput", message, hint);
}
