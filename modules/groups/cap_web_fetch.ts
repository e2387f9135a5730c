import { invalidInput } from "../base/failure";
import { deepFreeze } from "../base/freeze";
import type { Pair } from "../base/json/values";
import { parseUrl } from "../base/url/url";
import { FetchResponse } from "../net/fetch/response";
import { readHeaders } from "../net/http/request";
import type { Porthole } from "../porthole";
import { JQ_DESCRIPTION } from "../read/jq/errors";
import { chooseExtractor, type ModeInput, MODES } from "../read/modes";
import { type BuiltInDefinition, defineTool, type BuiltInContext } from "./define-tool";
import { HTTP_FIELDS, OFFSET } from "./fields";
import { CODE_EXTENSIONS, CodeRule } from "./web_fetch/code";
import { Crawl, MAX_PAGES } from "./web_fetch/crawl";
import { filterResponse } from "./web_fetch/filter-response";
import { type BodyInput, MAX_PARTS, readAnyBody } from "./web_fetch/forms";
import { PageFetch } from "./web_fetch/page-fetch";
import { MAX_ACCEPTED, readAccepted } from "./web_fetch/status";

export { CODE_EXTENSIONS, type WebFetchContext } from "./web_fetch/code";

export interface WebFetchOptions {
  /** The extensions that are refused as code, in place of `CODE_EXTENSIONS`. */
  readonly codeExtensions?: readonly string[];
}

interface Input extends BodyInput, ModeInput {
  url: string;
  headers?: Pair[];
  response?: { accept?: number[] };
  traverse?: { max_pages: number; respect_robots: boolean };
  timeout_ms: number;
  max_body_bytes: number;
  offset?: number;
}

function checkCombination({ method, offset, traverse, mode = "text", jq, selector, find }: Input): void {
  if (offset && method !== "GET") throw invalidInput("offset works only with GET.");
  if (!traverse) return;
  if (method !== "GET") throw invalidInput("traverse works only with GET.");
  if (offset || jq || selector || find || (mode !== "text" && mode !== "markdown")) {
    throw invalidInput("traverse gives a summary of each page, and takes no mode, jq, selector, find or offset.");
  }
}

function run(
  input: Input,
  { porthole, call }: BuiltInContext,
  codeExtensions: readonly string[] = CODE_EXTENSIONS,
): Promise<object> {
  checkCombination(input);
  const { ports } = porthole;
  const { method, traverse, max_body_bytes: cap, offset = 0 } = input;
  const extractor = chooseExtractor(input);
  const headers = readHeaders(input.headers);
  const request = { url: parseUrl(input.url), method, ...readAnyBody(input, headers, ports.files) };
  const accepted = input.response?.accept;
  const codeRule = (): CodeRule => new CodeRule(porthole, codeExtensions, call, method);
  if (!traverse) {
    return new PageFetch(porthole, call, { extractor, cap, offset, accepted, codeRule: codeRule() }).run(request);
  }
  const { max_pages: maxPages, respect_robots: respectRobots } = traverse;
  return new Crawl(porthole, call, request, { maxPages, respectRobots, cap, accepted, codeRule }).run();
}

const TEXT = deepFreeze({ type: "string" } as const);
const FILE_TEXT = deepFreeze({ type: "string", needs: "cap_files" } as const);

const DEFINITION: BuiltInDefinition<Input> = deepFreeze({
  builtIn: true,
  name: "web_fetch",
  description:
    "Read a web page, JSON, CSV or feed of any size from a host that the device's owner allows, and get only the part you need. For unknown JSON use mode outline, then jq. If truncated, call again with offset = next_offset.",
  permission: "notify",
  // It can send a form, and can POST, PUT, PATCH or DELETE.
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  readsDocuments: true,
  input: {
    type: "object",
    properties: {
      ...HTTP_FIELDS,
      offset: { ...OFFSET, description: "GET only." },
      mode: {
        type: "string",
        enum: MODES,
        description: "Default markdown. article: main content only. outline: the jq paths of a JSON document.",
      },
      selector: { type: "string", description: "CSS: tag, .class, #id, [attr], descendant, >, comma." },
      jq: { type: "string", description: JQ_DESCRIPTION },
      find: {
        type: "string",
        description: 'Words or "a phrase", any case: get only the passages with them. Not with jq.',
      },
      form: { type: "object", additionalProperties: TEXT, as: "json", description: "Fields to send URL-encoded." },
      multipart: {
        type: "array",
        maxItems: MAX_PARTS,
        unstated: ["maxItems"],
        as: "json",
        description: "Parts to send as multipart/form-data.",
        items: {
          type: "object",
          properties: {
            name: TEXT,
            value: TEXT,
            path: { ...FILE_TEXT, description: "Send this stored file in place of value." },
            filename: FILE_TEXT,
            content_type: FILE_TEXT,
          },
          required: ["name"],
        },
      },
      response: {
        type: "object",
        properties: {
          accept: {
            type: "array",
            items: { type: "integer" },
            maxItems: MAX_ACCEPTED,
            unstated: ["maxItems"],
            description: "The statuses that are results; default 2xx.",
            as: "bytes",
            read: readAccepted,
          },
        },
      },
      traverse: {
        type: "object",
        description: "Give max_pages to crawl the site and summarise each page.",
        properties: {
          max_pages: { type: "integer", minimum: 1, maximum: MAX_PAGES, default: 5 },
          respect_robots: { type: "boolean", default: true },
        },
      },
    },
    required: ["url"],
  },
  timeoutMs: (input) => input.timeout_ms,
  run,
});

const WEB_FETCH = defineTool(DEFINITION);

FetchResponse.filter = filterResponse;

export function registerWebFetchGroup(porthole: Porthole, options: WebFetchOptions = {}): void {
  const codeExtensions = options.codeExtensions?.map((it) => `${it[0] === "." ? "" : "."}${it.toLowerCase()}`);
  const tool = codeExtensions
    ? defineTool<Input>({ ...DEFINITION, run: (input, context) => run(input, context, codeExtensions) })
    : WEB_FETCH;
  porthole.registry.register("cap_web_fetch", [tool]);
}
