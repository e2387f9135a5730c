// A refusal by an API as a `Failure`, with the API's own words and the wait that it asks for.
import { Failure, quote } from "../../base/failure";
import { JsonSpan } from "../../base/json/span";
import type { ByteBuffer } from "../../base/memory/buffer";
import { retryAfterMs } from "../../call/retry-after";
import { isPassingStatus } from "../http/response-head";
import type { FetchResponse } from "./response";

export const MAX_ERROR_BYTES = 8192;
const MAX_MESSAGE_CHARS = 300;
const MAX_DETAILS = 16;
const CONFLICT = 409;
const PASSING_ERROR = /overloaded|rate_limit|server_error|api_error|timeout/;
const MILLISECONDS = /^\d{1,12}(\.\d+)?$/;

interface ApiError {
  readonly message: string;
  /** The API's name or number for it. */
  readonly code?: string;
  readonly retryAfterMs?: number;
}

/** The APIs' own clients try a 409 again too: it is how they report a lock that timed out. */
function isRetryable(status: number): boolean {
  return status === CONFLICT || isPassingStatus(status);
}

/** An error object of OpenAI, Anthropic or Gemini, or a bare string. */
function readApiError(error: JsonSpan): ApiError {
  const [message = error, code, type, details] = error.pick("message", "code", "type", "details");
  // Gemini gives its wait in the body, as a duration such as "34s".
  const delay = details?.items(MAX_DETAILS).flatMap((it) => it.pick("retryDelay")[0] ?? [])[0];
  return {
    message: message.short(),
    code: (code ?? type)?.short(),
    retryAfterMs: retryAfterMs(delay?.short().slice(0, -1), 0),
  };
}

/** The error that `buffer` has as JSON, if it has one with words. */
export function findError(buffer: ByteBuffer): JsonSpan | undefined {
  try {
    let root = JsonSpan.of(buffer);
    // Gemini wraps the error of a streamed request in a list.
    if (openingOf(buffer).startsWith("[")) root.forEach((first) => ((root = first), false));
    const error = root.pick("error")[0] ?? root;
    return readApiError(error).message ? error : undefined;
  } catch {
    return undefined;
  }
}

function openingOf(buffer: ByteBuffer): string {
  return buffer.text(0, Math.min(buffer.length, 2 * MAX_MESSAGE_CHARS)).trim();
}

/** Where it is not JSON, or was cut, its opening says more than that. */
function readErrorBody(buffer: ByteBuffer): ApiError {
  const error = findError(buffer);
  return error ? readApiError(error) : { message: openingOf(buffer) };
}

/** For an error that comes after the status of 200: an API's error object, or all that the server said. */
export function replyFailure(error: JsonSpan | ByteBuffer): Failure {
  const { message, code = "", retryAfterMs } = error instanceof JsonSpan ? readApiError(error) : readErrorBody(error);
  const retryable = isRetryable(Number(code)) || PASSING_ERROR.test(code);
  const hint = retryable ? "Try again later." : "Check the request.";
  const words = `The reply ended in an error: ${quote(message, MAX_MESSAGE_CHARS)}`;
  const details = retryAfterMs === undefined ? {} : { retry_after_ms: retryAfterMs };
  return Object.assign(new Failure("RequestFailed", words, hint, retryable), { details });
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
