import { readerOver } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import type { ByteBuffer } from "../base/memory/buffer";
import { HeapGuard } from "../base/memory/heap";
import type { Ports } from "../base/ports";
import type { CallContext } from "../call/call";
import { fetchAs } from "../net/fetch/fetch";
import { statusFailure } from "../net/fetch/status";
import { toValue, unreadable } from "../net/fetch/values";
import type { Porthole } from "../porthole";

export interface PostOptions {
  readonly url: string;
  readonly json: unknown;
  readonly headers?: Readonly<Record<string, string>>;
  /** 60 seconds unless given. */
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 60_000;
const WHAT = "The endpoint's reply";

/** A Responses reply repeats the request's tools and instructions. A small heap gets the request's own in their place. */
function readWithoutEcho(ports: Ports, buffer: ByteBuffer, request: Record<string, unknown>): object {
  const reply = {};
  const guard = new HeapGuard(ports);
  const reader = readerOver(buffer);
  reader.next();
  while (reader.next() === "name") {
    const name = guard.build(reader, "string") as string;
    const sent = name === "tools" || name === "instructions" ? request[name] : undefined;
    const token = reader.next();
    if (sent) reader.finishValue(token);
    guard.define(reply, name, sent || guard.build(reader, token));
  }
  return reply;
}

function readReply(ports: Ports, buffer: ByteBuffer, json: unknown): unknown {
  const request = Object(json);
  const mayEcho = ports.heap && (request.tools || request.instructions) && request.input;
  try {
    if (mayEcho && JsonSpan.of(buffer).pick("object")[0]?.short() === "response") {
      return readWithoutEcho(ports, buffer, request);
    }
  } catch (error) {
    throw unreadable(WHAT, error);
  }
  return toValue(ports, buffer, WHAT);
}

/**
 * The app's own request to its LLM, for a reply that is not streamed. `json` is written as it is sent, and must not change
 * until this settles. Gives the parsed reply. Rejects with a `Failure` for anything but a whole 2xx reply in JSON.
 */
export async function postJson<Context extends CallContext>(
  porthole: Porthole,
  { url, json, headers, timeoutMs = DEFAULT_TIMEOUT_MS }: PostOptions,
  context?: Context,
): Promise<unknown> {
  const sender = { name: "fetch", isAnnounced: true, context: { caller: "app", ...context } } as const;
  const init = { method: "POST", headers, body: { json }, timeoutMs, idleTimeoutMs: timeoutMs };
  const response = await fetchAs(porthole, sender, url, init);
  if (!response.ok) throw await statusFailure(response);
  return response.collect(WHAT, (buffer) => readReply(porthole.ports, buffer, json));
}
