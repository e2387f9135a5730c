import { invalidInput } from "../base/failure";
import { type JsonBytes, JsonPairs, type JsonText, type Pair } from "../base/json/values";
import { bufferBytes } from "../base/memory/buffer";
import type { Files } from "../base/ports";
import type { Stage } from "../base/stage";
import { formatUrl, parseUrl } from "../base/url/url";
import { CallFile } from "../files/call-file";
import { typeOfFile } from "../files/file-type";
import { scopePath } from "../files/path";
import { challengeHint } from "../net/http/challenge";
import { documentLength, type FetchOptions, type Response } from "../net/http/client";
import { type Content, readContent } from "../net/http/form";
import { isEventStream } from "../net/http/media-type";
import { findHeader, isEmptyBody, readHeaders, type Request } from "../net/http/request";
import { MAX_CHOSEN_HEADERS } from "../net/http/response-head";
import { BINARY_TYPE, fileSource } from "../net/http/source";
import type { Porthole } from "../porthole";
import { Body, bodyBytes } from "../read/body";
import { eventsBefore } from "../read/events";
import { defineTool, type BuiltInContext } from "./define-tool";
import { FILE_BYTES, HTTP_FIELDS } from "./fields";
import { SaveStage } from "./save";

/** What the decoder and gzip's framing may need of a stream beyond a page. */
const LOOKAHEAD_BYTES = 4096;

interface Input {
  url: string;
  method: string;
  headers?: Pair[];
  body?: JsonText | JsonBytes;
  body_path?: string;
  save_path?: string;
  timeout_ms: number;
  max_body_bytes: number;
  max_file_bytes?: number;
  follow_redirects: boolean;
  response_headers?: string[];
  offset?: number;
}

function checkCombination({ method, offset, save_path, max_file_bytes }: Input): void {
  if (offset && method !== "GET") throw invalidInput("offset works only with GET.");
  if (max_file_bytes && save_path === undefined) throw invalidInput("max_file_bytes needs save_path.");
  if (method === "HEAD" && save_path !== undefined) throw invalidInput("HEAD has no body for save_path to save.");
}

function contentOf({ method, headers: given, body, body_path }: Input, files: Files): Content {
  const headers = readHeaders(given);
  if (!body_path) return readContent(method, headers, body);
  if (!isEmptyBody(body)) throw invalidInput('Only one of "body" and "body_path" can be given.');
  if (method === "GET" || method === "HEAD")
    throw invalidInput(`A ${method} request cannot have a body.`, "Use POST or PUT.");
  return { headers, body: { ...fileSource(files, body_path), type: typeOfFile(body_path.trim()) ?? BINARY_TYPE } };
}

function run(input: Input, { porthole, call }: BuiltInContext): Promise<object> {
  checkCombination(input);
  const { ports, client } = porthole;
  // The functions below keep only what they name, so the input and the first URL do not stay in the heap.
  const { method, save_path, offset = 0, max_body_bytes: cap } = input;
  const url = parseUrl(input.url);
  const request = { url, method, ...contentOf(input, ports.files) };
  const saving = { limit: input.max_file_bytes, isRepeatable: method === "GET" };
  const file = save_path === undefined ? undefined : new CallFile(porthole, call, scopePath(save_path), saving);
  const range = findHeader(request.headers, "range");
  const headers = input.response_headers?.map((name) => name.trim().toLowerCase());
  let body: Body | undefined;
  let events: Response | undefined;
  let save: SaveStage | undefined;

  function receive(response: Response): Stage[] {
    const { head } = response;
    if (file && head.status < 300) return [(save = new SaveStage(call, file, response, offset, range))];
    const type = head.needed["content-type"];
    if (isEventStream(type)) events = response;
    return (body = new Body(ports, { lease: call.lease, cap, offset }, type, documentLength(response))).stages;
  }

  function finish({ head, url }: Response, saved?: object, page = body?.result()): object {
    return {
      status: head.status,
      ...(page ? body?.describe(page, challengeHint(head.needed["www-authenticate"])) : saved),
      content_type: head.needed["content-type"] ?? "",
      url: formatUrl(url),
      ...(headers && { headers: new JsonPairs(head.headers) }),
      ...(head.chosenTruncated && { headers_truncated: true }),
      duration_ms: call.elapsedMs,
    };
  }

  function finishEarly(error: unknown): object {
    if (!events) throw error;
    return finish(events, undefined, eventsBefore(error, body?.result().body));
  }

  async function fetchToFile(file: CallFile, request: Request, options: FetchOptions): Promise<object> {
    options = { ...options, file, approveSave: (laterWrites) => file.approveAhead(laterWrites) };
    let response: Response;
    do {
      save = undefined as SaveStage | undefined;
      response = await client.fetch(call, request, options);
    } while (save?.hasFile && file.passTrial());
    return finish(response, await save?.commit());
  }

  call.hintAtTimeout(() => save?.timeoutHint());
  const readerBytes = bufferBytes(Math.min(cap, HTTP_FIELDS.max_body_bytes.default));
  const spool = file ? undefined : { wear: porthole.wear, readerBytes, mostBytes: offset + cap + LOOKAHEAD_BYTES };
  const options = { followRedirects: input.follow_redirects, headers, reserve: bodyBytes(cap), spool, receive };
  if (file) return fetchToFile(file, request, options).catch(finishEarly);
  return client.fetch(call, request, options).then(finish, finishEarly);
}

const HTTP_REQUEST = defineTool<Input>({
  builtIn: true,
  name: "http_request",
  description:
    "Send an HTTP request to a host that the device's owner allows. Returns the status and body, or saves the body to a file. If truncated, call again with offset = next_offset.",
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  input: {
    type: "object",
    properties: {
      ...HTTP_FIELDS,
      body_path: { type: "string", needs: "cap_files", description: "Send this stored file as the body." },
      save_path: { type: "string", description: "Save the body to this relative path instead of returning it." },
      max_file_bytes: { ...FILE_BYTES, description: "Cut the saved file here." },
      follow_redirects: { type: "boolean", default: true },
      response_headers: {
        type: "array",
        items: { type: "string" },
        maxItems: MAX_CHOSEN_HEADERS,
        unstated: ["maxItems"],
        description: 'Names to return; ["*"] for all.',
      },
    },
    required: ["url"],
  },
  timeoutMs: (input) => input.timeout_ms,
  run,
});

export function registerHttpRequestGroup(porthole: Porthole): void {
  porthole.registry.register("cap_http_request", [HTTP_REQUEST]);
}
