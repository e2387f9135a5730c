import type { CallContext } from "../capability/call";
import { Failure, messageOf, quote } from "../capability/failure";
import { HeapGuard } from "../capability/heap";
import type { ToolResult } from "../capability/registry";
import type { HttpRequestContext } from "../groups/cap_http_request";
import type { RequestBody } from "../http/request";
import { readerOver } from "../json/reader";
import { JsonStream, writeValue } from "../json/stream";
import type { JsonText } from "../json/values";
import type { Porthole } from "../porthole";
import type { Ports } from "../ports";
import { encodeUtf8 } from "../text/utf8";

export interface PostOptions {
  readonly url: string;
  readonly json: unknown;
  readonly headers?: Readonly<Record<string, string>>;
  /** 60 seconds unless given. */
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_REPLY_BYTES = 65_535;
/** More than `quote` shows. */
const QUOTED_BYTES = 400;

function jsonBody(value: unknown): RequestBody {
  let length = 0;
  writeValue(value, { writeText: (text) => !!(length += encodeUtf8(text).length) });
  return { length, type: "application/json", open: () => new JsonStream(value) };
}

function readReply(ports: Ports, { code, error = "", hint = "", retryable, status = 0, ...rest }: ToolResult): unknown {
  if (code) throw new Failure(code, error, hint, retryable);
  const { buffer } = rest.body as Partial<JsonText>;
  if (status > 299) {
    const said = buffer?.text(0, Math.min(buffer.length, QUOTED_BYTES)) ?? "";
    const message = `The endpoint answered with status ${status}: ${quote(said)}`;
    throw new Failure("StatusNotAccepted", message, "Check the URL, the key and the request.", status === 429);
  }
  const tooLarge = new Failure("NoSpace", "The endpoint's reply does not fit in memory.", "Ask for fewer tokens.");
  if (rest.truncated || !buffer) throw tooLarge;
  try {
    const reader = readerOver(buffer);
    const reply = new HeapGuard(ports).build(reader, reader.next());
    reader.next();
    return reply;
  } catch (fault) {
    if (fault instanceof Failure) throw tooLarge;
    const message = `The endpoint's reply is not valid JSON: ${messageOf(fault)}.`;
    throw new Failure("RequestFailed", message, "Check the URL and the request.");
  }
}

/**
 * The app's own request to its LLM: an `http_request`, under the same policy, whose body is written as it is sent.
 * `json` may be larger than a tool input, and must not change until this settles.
 * Gives the parsed reply. Rejects with a `Failure` for anything but a whole 2xx reply in JSON.
 */
export async function postJson<Context extends CallContext>(
  porthole: Porthole,
  { url, json, headers, timeoutMs = DEFAULT_TIMEOUT_MS }: PostOptions,
  context?: Context,
): Promise<unknown> {
  const input = { url, method: "POST", headers, timeout_ms: timeoutMs, max_body_bytes: MAX_REPLY_BYTES };
  const own: HttpRequestContext = { ...context, body: jsonBody(json) };
  const result = porthole.registry.callJson("http_request", input, own);
  try {
    return readReply(porthole.ports, (await result.value) as ToolResult);
  } finally {
    result.close();
  }
}
