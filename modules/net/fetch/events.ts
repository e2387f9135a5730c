import { Failure, quote } from "../../base/failure";
import { EventParser } from "./event-parser";
import type { FetchResponse } from "./response";
import { findError, MAX_ERROR_BYTES, replyFailure, statusFailure } from "./status";
import { toText } from "./values";

export interface ServerSentEvent {
  /** `message` unless the server named another type. */
  readonly event: string;
  readonly data: string;
  /** The last id that the stream has given, for `Last-Event-ID`; empty before any. */
  readonly id: string;
  /** The last reconnection time that it has given, in milliseconds. */
  readonly retry?: number;
}

const EVENT_STREAM = /^text\/event-stream\s*(;|$)/i;

/** Rejects, and closes the response, unless it is a 2xx that is an event stream or has no content. */
export async function requireEventStream(response: FetchResponse): Promise<void> {
  if (!response.ok) throw await statusFailure(response);
  const type = response.headers.get("content-type") ?? "";
  if (EVENT_STREAM.test(type) || response.status === 204) return;
  const failure = await response
    .collect("The error", (buffer) => findError(buffer) && replyFailure(buffer), MAX_ERROR_BYTES)
    .catch(() => undefined);
  if (failure) throw failure;
  const message = `The reply is not an event stream: its Content-Type is ${quote(type)}.`;
  throw new Failure("RequestFailed", message, "Check the URL, and that the request asks for a stream.");
}

/**
 * The events of a `text/event-stream` response, as the WHATWG standard reads them. Leaving the loop closes the response.
 * Throws a `Failure` for another status or type, and `NoSpace` for an event that the script heap cannot take.
 */
export async function* serverSentEvents(response: FetchResponse): AsyncGenerator<ServerSentEvent, void> {
  await requireEventStream(response);
  const { budget, ports } = response.porthole;
  const lease = budget.lease();
  try {
    const parser = new EventParser(lease);
    for await (const block of response.body) {
      for (parser.feed(block); parser.next();) {
        const { type, id, retry } = parser;
        const data = toText(ports, parser.data, "An event");
        yield { event: type || "message", data, id, ...(retry !== undefined && { retry }) };
      }
    }
  } finally {
    lease.close();
  }
}

// So that the linker leaves it in flash.
Object.freeze(serverSentEvents.prototype);
