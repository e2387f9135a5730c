import { type CallContext, FRESH_STACK } from "../capability/call";
import { Failure, quote } from "../capability/failure";
import { parseJson } from "../capability/json";
import { jsonSlices } from "../console/json-writer";
import type { HttpRequestContext } from "../groups/cap_http_request";
import { bytesReader, type RequestBody } from "../http/request";
import type { Porthole } from "../porthole";
import type { FileReader } from "../ports";
import { encodeUtf8 } from "../text/utf8";
import { withinHeap } from "./outcome";

export interface PostOptions {
  readonly url: string;
  readonly json: unknown;
  readonly headers?: Readonly<Record<string, string>>;
  /** 60 seconds unless given. */
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_REPLY_BYTES = 65_535;
/** A reply is in the heap as text, as bytes and as values. */
const REPLY_SHARE = 1 / 4;
/** A reply holds several tool inputs, and usage figures. */
const REPLY_VALUES_PER_INPUT_VALUE = 2;

function jsonReader(value: unknown): FileReader {
  const slices = jsonSlices(value);
  let slice: FileReader | undefined;
  return {
    read(into) {
      let filled = 0;
      while (filled < into.length) {
        const count = slice?.read(into.subarray(filled));
        if (count) {
          filled += count;
          continue;
        }
        const next = slices.next();
        if (next.done) break;
        slice = bytesReader(encodeUtf8(next.value));
      }
      return filled;
    },
    close() {},
  };
}

function jsonBody(value: unknown): RequestBody {
  let length = 0;
  for (const slice of jsonSlices(value)) length += encodeUtf8(slice).length;
  return { length, type: "application/json", open: () => jsonReader(value) };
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
  await FRESH_STACK;
  const input = { url, method: "POST", headers, timeout_ms: timeoutMs, max_body_bytes: MAX_REPLY_BYTES };
  const own = withinHeap<HttpRequestContext>(porthole, REPLY_SHARE, { ...context, body: jsonBody(json) });
  const { code, error = "", hint = "", retryable, ...reply } = await porthole.registry.call("http_request", input, own);
  if (code) throw new Failure(code, error, hint, retryable);

  const { status, body, truncated } = reply as { status: number; body: string; truncated: boolean };
  if (status > 299) {
    const message = `The endpoint answered with status ${status}: ${quote(body)}`;
    throw new Failure("StatusNotAccepted", message, "Check the URL, the key and the request.", status === 429);
  }
  if (truncated) throw new Failure("NoSpace", "The endpoint's reply does not fit in memory.", "Ask for fewer tokens.");
  const inputValues = porthole.ports.limits.inputValues * REPLY_VALUES_PER_INPUT_VALUE;
  try {
    return parseJson(body, { inputBytes: MAX_REPLY_BYTES, inputValues }, "The endpoint's reply");
  } catch (fault) {
    throw new Failure("RequestFailed", (fault as Failure).message, "Check the URL and the request.");
  }
}
