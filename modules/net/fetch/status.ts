// A refusal by an API as a `Failure`, with the API's own words and the wait that it asks for.
import { Failure, quote } from "../../base/failure";
import { JsonSpan } from "../../base/json/span";
import type { ByteBuffer } from "../../base/memory/buffer";
import { retryAfterMs } from "../../call/retry-after";
import { isPassingStatus } from "../http/response-head";
import type { FetchResponse } from "./response";

const MAX_ERROR_BYTES = 8192;
export const MAX_MESSAGE_CHARS = 300;
const MAX_DETAILS = 16;
const CONFLICT = 409;
const MILLISECONDS = /^\d{1,12}(\.\d+)?$/;

export interface ApiError {
  readonly message: string;
  /** The API's name or number for it. */
  readonly code?: string;
  readonly retryAfterMs?: number;
}

/** The APIs' own clients try a 409 again too: it is how they report a lock that timed out. */
export function isRetryable(status: number): boolean {
  return status === CONFLICT || isPassingStatus(status);
}

/** An error object of OpenAI, Anthropic or Gemini, or a bare string. */
export function readApiError(error: JsonSpan): ApiError {
  const [message = error, code, type, details] = error.pick("message", "code", "type", "details");
  // Gemini gives its wait in the body, as a duration such as "34s".
  const delay = details?.items(MAX_DETAILS).flatMap((it) => it.pick("retryDelay")[0] ?? [])[0];
  return {
    message: message.short(),
    code: (code ?? type)?.short(),
    retryAfterMs: retryAfterMs(delay?.short().slice(0, -1), 0),
  };
}

function readErrorBody(buffer: ByteBuffer): ApiError {
  try {
    let root = JsonSpan.of(buffer);
    // Gemini wraps the error of a streamed request in a list.
    if (buffer.text(0, Math.min(1, buffer.length)) === "[") root.forEach((first) => ((root = first), false));
    const error = readApiError(root.pick("error")[0] ?? root);
    if (error.message) return error;
  } catch {
    // It is not JSON, or was cut: its opening says more than that.
  }
  return { message: buffer.text(0, Math.min(buffer.length, 2 * MAX_MESSAGE_CHARS)).trim() };
}

/** Reads and closes a response whose status is not a 2xx. */
export async function statusFailure(response: FetchResponse): Promise<Failure> {
  const { status, headers, porthole } = response;
  const error = await response
    .collect("The error", readErrorBody, MAX_ERROR_BYTES)
    .catch((): ApiError => ({ message: "" }));
  const exact = headers.get("retry-after-ms") ?? "";
  const retry_after_ms = MILLISECONDS.test(exact)
    ? Math.round(Number(exact))
    : (retryAfterMs(headers.get("retry-after") ?? undefined, porthole.ports.now()) ?? error.retryAfterMs);
  const retryable = isRetryable(status) && headers.get("x-should-retry") !== "false";
  const message = `The endpoint answered with status ${status}: ${quote(error.message, MAX_MESSAGE_CHARS)}`;
  const hint = retryable ? "Try again later." : "Check the URL, the key and the request.";
  const details = { status, ...(retry_after_ms !== undefined && { retry_after_ms }) };
  return Object.assign(new Failure("StatusNotAccepted", message, hint, retryable), { details });
}
